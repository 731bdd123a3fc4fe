// Run as a process of its own, because only its end stops the threads that it leaves spinning.
import { DEFAULT_LIMITS } from "../../src/base/limits.ts";
import { ParserPool } from "../../src/index/parsing/pool.ts";

const limits = { ...DEFAULT_LIMITS, parse_ms: 1, index_workers: 1 };
const pool = new ParserPool(
  { config: { limits } },
  () => new Worker(new URL("./unruly.worker.ts", import.meta.url).href),
);
const outcomes = [];
for (const path of ["hang in wasm", "hang in wasm", "hang in wasm", "a"]) {
  outcomes.push((await pool.run({ path, bytes: new Uint8Array(1) })).failure ?? "parsed");
}
console.log(JSON.stringify({ outcomes, stuck: pool.stuckCount }));
process.exit(0);
