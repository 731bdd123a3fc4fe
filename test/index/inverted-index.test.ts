import { describe, expect, onTestFinished, spyOn, test } from "bun:test";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { Indexer } from "../../src/index/indexer.ts";
import { writeBlocks } from "../../src/index/inverted/block-file.ts";
import { findSymbol } from "../../src/tools/find-symbol.ts";
import { git } from "../support/git.ts";
import { hangingRipgrep } from "../support/hanging-rg.ts";
import { call, connect, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { builtCache, isolated, openWorkspace, places, until } from "./support.ts";

// Headings need no grammar, which keeps each new process quick.
const pages = (word, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}.md`, `# ${word}${n}x\n\nSome words.\n`]));

function invertedIndexesIn(cache) {
  const paths = readdirSync(cache, { recursive: true }).filter((path) => path.endsWith(".inverted"));
  return paths.map((path) => join(cache, path));
}

async function found(root, cache, name, config) {
  await using workspace = openWorkspace(root, { cache, ...config });
  const data = await workspace.data(findSymbol, { name });
  return [...places(data), ...(data.partial ?? [])];
}

test("wide calls on an indexed workspace search no file", async () => {
  const tax = "# Levies\n\nThe sales tax of a region is added last.\n";
  // More files than one segment holds.
  const root = makeWorkspace({ a: { ...pages("Apple", 600), "z.md": tax }, b: pages("Berry", 5) });
  await Bun.sleep(70);
  const options = isolated({ limits: { query_files: 100, call_ms: 10_000 } });
  expect(lens(["index", "--root", root], options).code).toBe(0);
  const find = (name) => {
    const reply = call(root, "find_symbol", { name }, options);
    expect([places(reply)[0], reply.partial]).toEqual(["a/p99.md:1 Apple99x", undefined]);
  };
  // After a guess, the few files that may hold the word as it was typed are searched.
  for (const name of ["apple_99x", "Appel99x"]) find(name);
  Object.assign(options.env, hangingRipgrep().env);
  find("Apple99x");
  const { rows, partial } = call(root, "query", { query: "how are regional taxes added" }, options);
  expect(rows[0].slice(0, 2)).toEqual(["a", "z.md"]);
  expect(partial).toEqual([expect.stringContaining("shortlist")]);
});

test("a name that many projects define is found in all, and none of them stays in memory", async () => {
  const root = makeWorkspace(Object.fromEntries(Array.from({ length: 34 }, (_, n) => [`p${n}`, pages("Apple", 1)])));
  await using workspace = openWorkspace(root, { cache: await builtCache(root) });
  for (const name of ["Apple0x", "apple0x"]) {
    expect(places(await workspace.data(findSymbol, { name, limit: 50 }))).toHaveLength(34);
  }
  const table = workspace.use(Indexer).tableOf(workspace.newJob(), await workspace.project("p0"));
  expect(table.recordOf("p0.md")).toBeUndefined();
});

test("a wide query sees files that changed since they were indexed", async () => {
  const root = makeWorkspace({ a: { ...pages("Apple", 5), "old.md": "# Old\n\nPrune the orchard.\n" }, b: {} });
  const options = isolated({ cache: await builtCache(root), limits: { query_files: 3 } });
  writeFiles(root, { "a/old.md": "# Old\n\nSweep the chimney.\n", "b/new.md": "# New\n\nPrune the orchard.\n" });
  const files = (query) => call(root, "query", { query, mode: "ranked" }, options).rows.map((row) => row[1]);
  expect([files("pruning orchards"), files("sweeping chimneys")]).toEqual([["new.md"], ["old.md"]]);
});

test("after any edits, the answer is that of an empty cache", async () => {
  const root = makeWorkspace({ a: pages("Apple", 6), b: pages("Apple", 6) });
  const cache = await builtCache(root);
  const page = fc.tuple(fc.constantFrom("a", "b"), fc.nat(7)).map(([project, n]) => join(root, project, `p${n}.md`));
  const name = fc.nat(7).map((n) => `Apple${n}x`);
  const edit = fc.oneof(
    fc.tuple(page, name).map(
      ([path, title]) =>
        () =>
          writeFileSync(path, `# ${title}\n\nSome words.\n`),
    ),
    page.map((path) => () => rmSync(path, { force: true })),
    fc.tuple(page, page).map(
      ([from, to]) =>
        () =>
          Bun.file(from).size > 0 && renameSync(from, to),
    ),
    fc.constant(() => builtCache(root, { cache })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { maxLength: 3 }), name, async (edits, name) => {
      for (const apply of edits) await apply();
      expect(await found(root, cache, name)).toEqual(await found(root, undefined, name));
    }),
    { seed: 10, numRuns: 15, endOnFailure: true },
  );
});

test("once time is up, no more indexes are loaded for a common name", async () => {
  const root = makeWorkspace({ a: pages("Apple", 1), b: pages("Apple", 1), c: pages("Apple", 1) });
  await using workspace = openWorkspace(root, { cache: await builtCache(root) });
  const indexer = workspace.use(Indexer);
  const viewOfFiles = indexer.viewOfFiles.bind(indexer);
  const clock = spyOn(performance, "now");
  onTestFinished(() => clock.mockRestore());
  indexer.viewOfFiles = (...args) => {
    clock.mockReturnValue(performance.now() + 60_000);
    return viewOfFiles(...args);
  };
  const data = await workspace.data(findSymbol, { name: "Apple0x" });
  expect([places(data), data.partial]).toEqual([["a/p0.md:1 Apple0x"], [expect.stringContaining("2 more projects")]]);
});

test("a file that the config has since hidden is not found", async () => {
  const root = makeWorkspace({ a: { "credentials.py": "def vault_key():\n    pass\n" }, b: {} });
  const cache = await builtCache(root, { reveal: ["credentials.py"] });
  expect(await found(root, cache, "vault_key", { reveal: ["credentials.py"] })).toEqual([
    "a/credentials.py:1 vault_key",
  ]);
  expect(await found(root, cache, "vault_key")).toEqual([expect.stringContaining("secret name")]);
});

describe("a damaged inverted index changes no answer, and is written again", () => {
  const root = makeWorkspace({ a: pages("Apple", 20), b: {} });
  const overwrite = (file, change) => writeFileSync(file, change(readFileSync(file)));
  // The table at the end is 66 rows of 8 bytes.
  const entriesOf = (bytes) => bytes.subarray(bytes.lastIndexOf("Apple") + 8, -600);
  test.each([
    ["garbage", (file) => writeFileSync(file, "no index ".repeat(99))],
    ["cut short", (file) => truncateSync(file, 900)],
    ["emptied", (file) => truncateSync(file, 0)],
    ["stamps altered", (file) => overwrite(file, (bytes) => bytes.fill(1, 40, 44))],
    ["entries wiped", (file) => overwrite(file, (bytes) => entriesOf(bytes).fill(0) && bytes)],
    ["a folder in its place", (file) => [rmSync(file), mkdirSync(file)]],
  ])("%s", async (_, damage) => {
    const cache = await builtCache(root);
    const [file] = invertedIndexesIn(cache);
    const sound = readFileSync(file);
    damage(file);
    expect(await found(root, cache, "Apple7x")).toEqual(["a/p7.md:1 Apple7x"]);
    await builtCache(root, { cache });
    expect(readFileSync(file).equals(sound)).toBe(true);
  });
});

test("a few edits leave it as it is, and many have it written again", async () => {
  const root = makeWorkspace({ a: pages("Apple", 100) });
  const cache = await builtCache(root);
  const holds = async (edits) => {
    writeFiles(join(root, "a"), pages("Cherry", edits));
    await builtCache(root, { cache });
    return readFileSync(invertedIndexesIn(cache)[0]).includes("Cherry0x");
  };
  expect([await holds(2), await holds(3)]).toEqual([false, true]);
});

test("the old one serves while it is written again, and stays if that is cut short", async () => {
  const folder = scratchDir({ file: "old" });
  const seen = [];
  async function* cutShort() {
    yield Buffer.from("new");
    seen.push(readFileSync(join(folder, "file"), "utf8"));
    throw new Error("cancelled");
  }
  await expect(writeBlocks(join(folder, "file"), 1, cutShort())).rejects.toThrow("cancelled");
  expect([...seen, readFileSync(join(folder, "file"), "utf8"), readdirSync(folder)]).toEqual(["old", "old", ["file"]]);
});

test("a server writes one for a project that its calls have indexed", async () => {
  const root = makeWorkspace({ a: pages("Apple", 5) });
  await Bun.sleep(70);
  const options = isolated();
  await using server = await connect(root, options);
  expect(await server.text("query", { query: "some words", project: "a" })).not.toContain("partial");
  await until(() => invertedIndexesIn(options.cache).length === 1);
});

test("each worktree has its own, which goes with it", async () => {
  const root = makeWorkspace({ a: pages("Apple", 3) });
  git(join(root, "a"), ["worktree", "add", "--quiet", "../b"]);
  writeFiles(root, { "b/p0.md": "# Berry\n" });
  const cache = await builtCache(root);
  expect([invertedIndexesIn(cache).length, await found(root, cache, "Berry")]).toEqual([2, ["b/p0.md:1 Berry"]]);
  rmSync(join(root, "b"), { recursive: true });
  await using workspace = openWorkspace(root, { cache });
  const { store } = workspace.use(Indexer).tableOf(workspace.newJob(), await workspace.project("a"));
  store.collectGarbage();
  store.flush();
  expect(invertedIndexesIn(cache)).toHaveLength(1);
});
