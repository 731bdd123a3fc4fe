import { expect, test } from "bun:test";
import { DEFAULT_LIMITS } from "../../src/base/limits.ts";
import { Indexer } from "../../src/index/indexer.ts";
import { openIndex } from "../../src/index/open-index.ts";
import { ParserPool } from "../../src/index/parsing/pool.ts";
import { makeWorkspace } from "../support/projects.ts";
import { openWorkspace, until } from "./support.ts";

function unrulyPool() {
  const counts = { started: 0 };
  const pool = new ParserPool({ config: { limits: { ...DEFAULT_LIMITS, parse_ms: 1, index_workers: 1 } } }, () => {
    counts.started++;
    return new Worker(new URL("./unruly.worker.ts", import.meta.url).href);
  });
  const run = async (path, size = 1, priority = "urgent") =>
    (await pool.run({ path, bytes: new Uint8Array(size) }, priority)).failure ?? "parsed";
  return {
    counts,
    run,
    endIdle: () => pool.endIdleThreads(),
    stuckCount: () => pool.stuckCount,
    [Symbol.dispose]: () => pool.close(),
  };
}

test("a thread that hangs is ended, and the files behind it do not wait for that", async () => {
  using pool = unrulyPool();
  const hanging = pool.run("hang");
  expect(await Promise.race([hanging, pool.run("a")])).toBe("parsed");
  expect(await hanging).toBe("too slow");
  await until(() => pool.stuckCount() === 0);
});

test("a loop inside wasm, which nothing can stop, costs a path at most two threads", async () => {
  const child = Bun.spawn([process.execPath, `${import.meta.dir}/stuck-threads.ts`]);
  expect(await child.stdout.json()).toEqual({ outcomes: ["too slow", "too slow", "too slow", "parsed"], stuck: 2 });
});

test("a crash costs only the file that caused it", async () => {
  using pool = unrulyPool();
  const outcomes = await Promise.all(["a", "throw", "b", "exit", "c"].map((path) => pool.run(path)));
  expect(outcomes).toEqual(["parsed", "parser failed", "parsed", "parser failed", "parsed"]);
});

test("a thread is replaced once it has taken much source", async () => {
  using pool = unrulyPool();
  for (let n = 0; n < 3; n++) expect(await pool.run("big", 40 * 2 ** 20)).toBe("parsed");
  expect(pool.counts.started).toBeGreaterThan(1);
});

test("ending idle threads spares one that has work", async () => {
  using pool = unrulyPool();
  const busy = pool.run("a");
  pool.endIdle();
  expect([await busy, pool.counts.started]).toEqual(["parsed", 1]);
  pool.endIdle();
  expect([await pool.run("b"), pool.counts.started]).toEqual(["parsed", 2]);
});

test("background work parses one large file at a time, and a call's file does not wait for it", async () => {
  using pool = unrulyPool();
  const finished = [];
  const files = { hang: "background", next: "background", asked: "urgent" };
  await Promise.all(
    Object.entries(files).map(([path, priority]) =>
      pool.run(path, 3 * 2 ** 20, priority).then(() => finished.push(path)),
    ),
  );
  expect(finished).toEqual(["asked", "hang", "next"]);
});

test("a file that waits behind large ones in the background goes first once a call needs it", async () => {
  const large = (mark) => `# ${mark}\n${"# a line of comment\n".repeat(60_000)}`;
  const root = makeWorkspace({ app: { "a.py": large("a"), "b.py": large("b"), "asked.py": "def asked(): pass\n" } });
  await using workspace = openWorkspace(root, { limits: { index_workers: 1 } });
  const table = workspace.use(Indexer).tableOf(workspace.newJob(), await workspace.project("app"));
  const finished = [];
  const queued = ["a.py", "b.py", "asked.py"].map((path) =>
    table.refresh(path, "background").then(() => finished.push(path)),
  );
  await Promise.all([...queued, table.refresh("asked.py", "urgent")]);
  expect(finished).toEqual(["a.py", "asked.py", "b.py"]);
});

test("a file that outlasts parse_ms is skipped, until it is given more", async () => {
  const root = makeWorkspace({ app: { "slow.py": "def f(a):\n    return [a, (a, {a: a})]\n".repeat(4000) } });
  const skippedWith = async (options) => {
    await using workspace = openWorkspace(root, options);
    const index = await openIndex(workspace.newJob(), workspace, await workspace.project("app"));
    return { cache: workspace.cache, skipped: index.fileAt("slow.py").skipped };
  };
  const { cache, skipped } = await skippedWith({ limits: { parse_ms: 1 } });
  expect(skipped).toBe("too slow");
  expect((await skippedWith({ cache, limits: { parse_ms: 40_000 } })).skipped).toBeUndefined();
});
