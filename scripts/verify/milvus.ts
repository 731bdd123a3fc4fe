// Runs the vector stores' suite against a real Milvus, then shares it between two users and takes it down.
//
//   bun scripts/verify/milvus.ts <milvus-lite> <checkout> <model folder>
//
// <milvus-lite> is the command that `pip install milvus-lite pymilvus` gives.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { LENS, output, startServer } from "../bench/harness.ts";
import { check } from "./retrieval/check.ts";

const [command, checkout, model] = process.argv.slice(2).map((path) => resolve(path)) as [string, string, string];
if (!model) throw new Error("Usage: milvus.ts <milvus-lite> <checkout> <model folder>");
const QUESTION = { query: "how are errors reported to the caller", project: basename(checkout), mode: "semantic" };

const scratch = mkdtempSync(join(tmpdir(), "lens-milvus-"));
const probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
const { port } = probe;
probe.stop();
const address = `127.0.0.1:${port}`;

async function startMilvus(): Promise<Bun.Subprocess> {
  const args = ["server", "--data-dir", join(scratch, "milvus"), "--host", "127.0.0.1", "--port", String(port)];
  const child = Bun.spawn([command, ...args], { env: { ...process.env, PYTHONUNBUFFERED: "1" }, stderr: "inherit" });
  const { value } = await child.stdout.getReader().read();
  if (!Buffer.from(value ?? []).includes("listening")) throw new Error("Milvus did not start");
  return child;
}

/** A user with a cache of their own. */
function userOf(vector_store: object): Record<string, string> {
  const home = mkdtempSync(join(scratch, "home"));
  const config = join(home, "config.json");
  writeFileSync(config, JSON.stringify({ roots: [checkout], embeddings: { model }, vector_store }));
  return { HOME: home, PROJECTS_MCP_CONFIG: config };
}

const embed = (env: Record<string, string>): { files: number; embedded: number } =>
  JSON.parse(output([LENS, "model", "embed", "--json"], { env }));

const placesFor = (env: Record<string, string>): string[] =>
  JSON.parse(output([LENS, "call", "query", JSON.stringify(QUESTION)], { env })).rows.map(
    ([, file, , , symbol]: string[]) => `${file} ${symbol}`,
  );

let milvus = await startMilvus();
try {
  const suite = Bun.spawnSync([process.execPath, "test", "--timeout=120000", "test/retrieval/vector-stores"], {
    cwd: join(import.meta.dir, "../.."),
    env: { ...process.env, LENS_TEST_MILVUS: address },
    stderr: "inherit",
  });
  check("both stores pass the suite", suite.success);

  const [ada, bo, alone] = [0, 1, 2].map((n) => userOf(n < 2 ? { backend: "milvus", address } : { backend: "local" }));
  const [first, second] = [embed(ada), embed(bo)];
  check(
    `one user embedded ${first.embedded} files and the next ${second.embedded}`,
    first.embedded > 0 && !second.embedded,
  );
  embed(alone);
  const [shared, local] = [placesFor(bo), placesFor(alone)];
  const agreeing = shared.filter((place) => local.includes(place)).length;
  check(`${agreeing} of ${local.length} rows are those of the local store`, agreeing >= local.length * 0.75);

  const lens = await startServer([LENS, "mcp"], bo);
  const before = await lens.call("query", QUESTION);
  check("a server answers from Milvus", before.includes("[route semantic") && !before.includes("partial"));
  milvus.kill("SIGKILL");
  await milvus.exited;
  const during = await lens.call("query", QUESTION);
  check(`with Milvus killed: ${during.split("\n").at(-1)}`, /\[route ranked: \d+ matched.*Milvus at/s.test(during));
  milvus = await startMilvus();
  check("once it is back, the same server answers as before", (await lens.call("query", QUESTION)) === before);
  await lens.close();
} finally {
  milvus.kill("SIGKILL");
  await milvus.exited;
  rmSync(scratch, { recursive: true });
}
