import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { cachedIndexes } from "../../src/index/cache/folder.ts";
import { pruneCache } from "../../src/index/cache/upkeep.ts";
import { Indexer } from "../../src/index/indexer.ts";
import { openIndex } from "../../src/index/open-index.ts";
import { status } from "../../src/tools/status.ts";
import { call, connect, environment, executable, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { builtCache, databasesIn, filler, isolated, openWorkspace, places, until } from "./support.ts";

// Headings need no grammar, which keeps each new process quick.
const PAGES = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`page${n}.md`, `# Title${n}\n`]));
const root = makeWorkspace({ app: PAGES });

async function titles(workspace, name = "app") {
  const index = await openIndex(workspace.newJob(), workspace, await workspace.project(name));
  return [...index.entries()].flatMap(([, { facts }]) => facts.definitions).length;
}

function inspect(file, sql) {
  using db = new Database(file);
  return db.query(sql).values().flat();
}

function expectSound(cache, files) {
  const [file] = databasesIn(cache);
  expect(inspect(file, "PRAGMA integrity_check")).toEqual(["ok"]);
  expect(inspect(file, "SELECT count(*) FROM files JOIN contents USING (hash)")).toEqual([files]);
}

describe("a damaged cache is rebuilt", () => {
  const overwrite = (file, change) => writeFileSync(file, change(readFileSync(file)));
  test.each([
    ["garbage", (file) => writeFileSync(file, "no database ".repeat(999))],
    ["cut short", (file) => truncateSync(file, 9000)],
    ["emptied", (file) => truncateSync(file, 0)],
    ["pages overwritten", (file) => overwrite(file, (bytes) => bytes.fill(0xa5, 12_000))],
    [
      "one value altered",
      (file) => overwrite(file, (bytes) => bytes.fill("X", bytes.indexOf("Title7"), bytes.indexOf("Title7") + 1)),
    ],
    ["another version", (file) => inspect(file, "PRAGMA user_version = 2")],
    ["a table missing", (file) => inspect(file, "DROP TABLE contents")],
    ["a folder in its place", (file) => [rmSync(file), mkdirSync(file)]],
  ])("%s", async (_, damage) => {
    const cache = await builtCache(root);
    damage(databasesIn(cache)[0]);
    const workspace = openWorkspace(root, { cache });
    const index = await openIndex(workspace.newJob(), workspace, await workspace.project("app"));
    expect(index.definitionsNamed("Title7")).toHaveLength(1);
    expect(await titles(workspace)).toBe(30);
    await workspace.close();
    expectSound(cache, 30);
  });

  test("deleted under a running process", async () => {
    const workspace = openWorkspace(root, { cache: await builtCache(root) });
    expect(await titles(workspace)).toBe(30);
    rmSync(workspace.cache, { recursive: true });
    expect(await titles(workspace)).toBe(30);
    await workspace.close();
    expectSound(workspace.cache, 30);
  });
});

describe("a cache that cannot be written is bypassed", () => {
  async function expectBypassed(cache) {
    await using workspace = openWorkspace(root, { cache });
    expect([await titles(workspace), await titles(workspace)]).toEqual([30, 30]);
    expect(await workspace.text(status, { project: "app" })).toContain("in memory, as the cache cannot be used");
  }

  test("a file in place of its folder", () => expectBypassed(join(scratchDir({ taken: "" }), "taken")));

  test.skipIf(process.getuid?.() === 0)("read-only", async () => {
    const cache = scratchDir();
    chmodSync(cache, 0o500);
    await expectBypassed(cache);
  });

  test("full", async () => {
    const home = makeWorkspace({ app: { "a.md": "# Small\n" } });
    await using workspace = openWorkspace(home);
    const { store } = (await workspace.use(Indexer).build(await workspace.project("app"))).view.table;
    // SQLite then fails just as it does when the disk has no room.
    store.connection.use((db) => db.run("PRAGMA max_page_count = 1"));
    writeFiles(join(home, "app"), PAGES);
    expect(await workspace.text(status, { project: "app" })).toContain("disk is full");
    expect(await titles(workspace)).toBe(31);
  });
});

test("a busy index is neither waited for nor thrown away, and gets its writes later", async () => {
  const home = makeWorkspace({ app: PAGES });
  const cache = await builtCache(home);
  using holder = new Database(databasesIn(cache)[0]);
  holder.run("BEGIN IMMEDIATE");
  writeFiles(home, { "app/new.md": "# New\n" });
  await using workspace = openWorkspace(home, { cache });
  expect(await titles(workspace)).toBe(31);
  expect((await workspace.use(Indexer).build(await workspace.project("app"))).view.table.store.flush()).toBe(false);
  holder.run("ROLLBACK");
  await until(() => holder.query("SELECT count(*) FROM files").values()[0][0] === 31);
});

test("a reader of a current index writes nothing and starts no parser", async () => {
  const cache = await builtCache(root);
  const before = readFileSync(databasesIn(cache)[0]);
  const workspace = openWorkspace(root, { cache });
  expect([await titles(workspace), workspace.use(Indexer).pool.threadCount]).toEqual([30, 0]);
  await workspace.close();
  expect(readFileSync(databasesIn(cache)[0]).equals(before)).toBe(true);
});

test("8 processes index one repository while 3 are killed", async () => {
  const count = 1500;
  const pages = Array.from({ length: count }, (_, n) => [`d${n % 20}/p${n}.md`, `# Title${n}\n`]);
  const home = scratchDir({ ...Object.fromEntries(pages), ".svn/": "" });
  const options = isolated();
  const start = () => Bun.spawn([executable(), "index", "--json", "--root", home], { env: environment(options) });
  const children = Array.from({ length: 8 }, start);
  const written = () =>
    databasesIn(options.cache).some((file) => statSync(`${file}-wal`, { throwIfNoEntry: false })?.size);
  await until(() => written() || children.every(({ exitCode }) => exitCode !== null));
  for (const victim of children.splice(0, 3)) {
    victim.kill("SIGKILL");
    await victim.exited;
    await Bun.sleep(40);
  }
  for (const child of children) {
    const { rows, partial } = await child.stdout.json();
    expect([await child.exited, rows[0][1], rows[0][4], partial]).toEqual([0, count, count, undefined]);
  }
  expectSound(options.cache, count);
});

test("a server sees what the command line rebuilds, and the other way round", async () => {
  const home = makeWorkspace({ app: filler() });
  const options = isolated();
  await using server = await connect(home, options);
  expect(await server.text("find_symbol", { name: "filler_3" })).toContain("filler/m3.py:1");
  await until(() => call(home, "status", {}, options).sections[2].rows[0][1] === "current");
  writeFiles(home, { "app/filler/m3.py": "\ndef filler_3(): pass\n" });
  expect(lens(["index", "--rebuild", "--root", home], options).stdout).toContain("12 updated");
  expect(await server.text("find_symbol", { name: "filler_3" })).toContain("filler/m3.py:2");
  expect(places(call(home, "find_symbol", { name: "filler_3" }, options))).toEqual(["app/filler/m3.py:2 filler_3"]);
});

describe("upkeep", () => {
  const names = (cache) => cachedIndexes(cache).map(({ repository }) => repository.split(/[\\/]/).at(-2));

  test("removes what is gone, what an old version left, and the least recently used", async () => {
    const home = makeWorkspace({ a: PAGES, b: PAGES, c: PAGES, d: PAGES });
    const cache = await builtCache(home);
    const [{ folder, bytes }] = cachedIndexes(cache);
    const left = join(dirname(folder), "left");
    cpSync(folder, left, { recursive: true });
    writeFiles(left, { "label.json": JSON.stringify({ repository: home, format: 2 }) });
    utimesSync(join(left, "label.json"), 1, 1);
    rmSync(join(home, "d"), { recursive: true });
    {
      await using workspace = openWorkspace(home, { cache });
      await titles(workspace, "a");
    }
    const reasons = pruneCache(cache, bytes * 2.5).map(({ reason }) => reason);
    expect(reasons).toEqual(["its repository is gone", "the cache is over its size", "another version made it"]);
    expect(names(cache)).toEqual(["a", "c"]);
  });

  test("indexing keeps the cache within its size by itself", async () => {
    const cache = await builtCache(makeWorkspace({ a: PAGES, b: PAGES }), { limits: { cache_bytes: 1000 } });
    expect(names(cache)).toEqual(["b"]);
  });

  test("old contents do not pile up", async () => {
    const home = makeWorkspace({ app: {} });
    const workspace = openWorkspace(home);
    for (let round = 0; round < 8; round++) {
      for (let n = 0; n < 150; n++) writeFileSync(join(home, `app/p${n}.md`), `# Round${round}x${n}\n`);
      expect(await titles(workspace)).toBe(150);
    }
    await workspace.close();
    expect(inspect(databasesIn(workspace.cache)[0], "SELECT count(*) FROM contents")).toEqual([650]);
  });

  test.if(process.platform === "linux")("few databases are open at once, and none when idle", async () => {
    const projects = Array.from({ length: 30 }, (_, n) => [
      [`p${n}/.svn/`, ""],
      [`p${n}/a.md`, "# A\n"],
    ]);
    await using workspace = openWorkspace(scratchDir(Object.fromEntries(projects.flat())), {
      limits: { idle_ms: 400 },
    });
    const open = () => readdirSync(workspace.cache, { recursive: true }).filter((path) => path.endsWith("-shm")).length;
    for (const project of await workspace.registry.all(workspace.newJob())) await workspace.use(Indexer).build(project);
    expect(open()).toBeWithin(1, 13);
    await until(() => open() === 0 && workspace.use(Indexer).pool.threadCount === 0);
    expect(await titles(workspace, "p0")).toBe(1);
  });
});
