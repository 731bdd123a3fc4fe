import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Bench } from "./harness.ts";

const suites = readdirSync(join(import.meta.dir, "suites")).map((file) => file.replace(/\.ts$/, ""));
const { values, positionals } = parseArgs({
  options: { corpus: { type: "string" }, peers: { type: "string" }, labels: { type: "string" } },
  allowPositionals: true,
});
if (!values.corpus || positionals.some((name) => !suites.includes(name))) {
  console.error(
    `Usage: scripts/bench/run --corpus <folder of checkouts> [--peers <folder>] [--labels <folder>] [${suites.join("|")}]...`,
  );
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "lens-bench-")));
const bench = new Bench({
  corpus: realpathSync(values.corpus),
  peers: resolve(values.peers ?? join(tmpdir(), "lens-peers")),
  labels: values.labels && resolve(values.labels),
  scratch,
});
try {
  for (const suite of positionals.length > 0 ? positionals : suites) {
    console.log(`\n## ${suite}\n\n| Measure | project-lens | Peer | Ratio | Target | |\n|---|---|---|---|---|---|`);
    await (await import(`./suites/${suite}.ts`)).run(bench);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
process.exit(bench.missed > 0 ? 1 : 0);
