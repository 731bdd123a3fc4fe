import { afterAll, expect, test } from "bun:test";
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { USAGE } from "../../src/index/analyses.ts";
import { Indexer } from "../../src/index/indexer.ts";
import { openIndex } from "../../src/index/open-index.ts";
import { findSymbol } from "../../src/tools/find-symbol.ts";
import { readFile } from "../../src/tools/read-file.ts";
import { status } from "../../src/tools/status.ts";
import { commitAll, git, makeRepo } from "../support/git.ts";
import { makeWorkspace, TOKENS } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { databasesIn, openWorkspace, places } from "./support.ts";

const root = scratchDir();
const shared = openWorkspace(root);
afterAll(() => shared.close());

const def = (name) => `def ${name}():\n    pass\n`;
const indexOf = async (workspace, name) => openIndex(workspace.newJob(), workspace, await workspace.project(name));
const exactly = async (name, project, workspace = shared) => {
  const data = await workspace.data(findSymbol, { name, project });
  return data.match ? [] : places(data);
};
/** Until a stamp is old enough to be trusted, its file is read on every call, which would hide a fault in the stamps. */
const settle = async (project) => {
  await Bun.sleep(70);
  await indexOf(shared, project);
};

test("the first call is right after an edit, a rename, a delete and a checkout", async () => {
  const repo = makeRepo(join(root, "edits"), { "a.py": def("first") });
  await settle("edits");
  writeFiles(repo, { "a.py": `\n\n${def("first")}` });
  expect(await exactly("first", "edits")).toEqual(["edits/a.py:3 first"]);
  expect(await shared.data(readFile, { project: "edits", relative_path: "a.py", symbol: "first" })).toBe(
    def("first").trimEnd(),
  );

  await settle("edits");
  renameSync(join(repo, "a.py"), join(repo, "b.py"));
  expect(await exactly("first", "edits")).toEqual(["edits/b.py:3 first"]);

  git(repo, ["checkout", "--quiet", "-b", "other"]);
  commitAll(repo);
  await settle("edits");
  git(repo, ["checkout", "--quiet", "main"]);
  expect(await exactly("first")).toEqual(["edits/a.py:1 first"]);

  await settle("edits");
  rmSync(join(repo, "a.py"));
  expect(await exactly("first", "edits")).toEqual([]);
});

test("a same-size edit is seen at once, even with its mtime put back", async () => {
  const file = join(makeRepo(join(root, "racy"), { "a.py": def("name0") }), "a.py");
  for (let round = 1; round < 10; round++) {
    const { atime, mtime } = statSync(file);
    if (round % 3 === 0) await settle("racy");
    writeFileSync(file, def(`name${round}`));
    utimesSync(file, atime, mtime);
    expect(await exactly(`name${round}`, "racy")).toEqual([`racy/a.py:1 name${round}`]);
  }
});

test("the same view is returned until a file's content changes", async () => {
  const repo = makeRepo(join(root, "views"), { "a.py": def("one"), "b.py": "one()\n", "c.py": "someone()\n" });
  const before = await indexOf(shared, "views");
  utimesSync(join(repo, "a.py"), 1, 1);
  expect(await indexOf(shared, "views")).toBe(before);
  writeFiles(repo, { "a.py": def("two") });
  const after = await indexOf(shared, "views");
  expect([before, after].map((index) => index.definitionsNamed("one").length)).toEqual([1, 0]);
  expect(before.filesMentioning("one").map(({ path }) => path)).toEqual(["a.py", "b.py"]);
});

test("an analysis is stored, and is never made from a file that changed since the view", async () => {
  const home = makeWorkspace({ app: { "a.py": "first()\n", "b.py": "second()\n" } });
  const first = openWorkspace(home);
  const [index, job] = [await indexOf(first, "app"), first.newJob()];
  writeFiles(home, { "app/b.py": "third()\n" });
  const results = await index.analyse(job, USAGE, ["a.py", "b.py"]);
  expect([[...results.keys()], job.partial]).toEqual([["a.py"], [expect.stringContaining("b.py was not analysed")]]);
  await indexOf(first, "app");
  await first.close();

  await using second = openWorkspace(home, { cache: first.cache });
  expect(await (await indexOf(second, "app")).analyse(second.newJob(), USAGE, ["a.py"])).toEqual(results);
  expect(second.use(Indexer).pool.threadCount).toBe(0);
});

test("worktrees share one index and each has its own answers", async () => {
  const home = makeWorkspace({ main: { "a.py": def("kept"), "b.py": def("changed") } });
  git(join(home, "main"), ["worktree", "add", "--quiet", "../side"]);
  writeFiles(home, { "side/b.py": `\n${def("changed")}` });
  await using workspace = openWorkspace(home);
  expect(await exactly("changed", undefined, workspace)).toEqual(["main/b.py:1 changed", "side/b.py:2 changed"]);
  for (const name of ["main", "side"]) await workspace.use(Indexer).build(await workspace.project(name));
  expect(databasesIn(workspace.cache)).toHaveLength(1);
});

test("deny, reveal, exclude and parse_bytes take effect whatever the cache holds", async () => {
  const home = makeWorkspace({ app: { "old/a.py": def("plain"), "credentials.py": def("guarded") } });
  const cache = scratchDir();
  const seen = async (config) => {
    await using workspace = openWorkspace(home, { cache, ...config });
    const report = await workspace.text(status, { project: "app" });
    const index = await indexOf(workspace, "app");
    for (const path of ["old/a.py", "credentials.py"]) if (!index.fileAt(path)) expect(report).not.toContain(path);
    return ["plain", "guarded"].filter((name) => index.definitionsNamed(name).length > 0);
  };
  await Bun.sleep(70);
  expect(await seen({ reveal: ["credentials.py"] })).toEqual(["plain", "guarded"]);
  expect(await seen({})).toEqual(["plain"]);
  expect(await seen({ limits: { parse_bytes: 10 } })).toEqual([]);
  expect(await seen({})).toEqual(["plain"]);
  expect(await seen({ exclude: ["app/old"] })).toEqual([]);
  expect(await seen({ deny: ["a.py"] })).toEqual([]);
});

test("the cache holds no token and no file text", async () => {
  const home = makeWorkspace({
    app: { "a.py": `def ${TOKENS.github}():\n    print("a sentence")\ndef visible(): pass\n` },
  });
  const workspace = openWorkspace(home);
  const facts = JSON.stringify((await indexOf(workspace, "app")).factsOf("a.py"));
  await workspace.close();
  const stored = readFileSync(databasesIn(workspace.cache)[0], "latin1") + facts;
  expect(["visible", TOKENS.github, "a sentence"].map((text) => stored.includes(text))).toEqual([true, false, false]);
});

test("an incremental index equals a rebuilt one", async () => {
  const path = fc.constantFrom("a.py", "b.py", "d/a.py", "d/e.py", "a.md", "a.txt");
  const text = fc.constantFrom(
    def("aa"),
    def("bb"),
    `\n${def("aa")}`,
    "# aa\n",
    "",
    "class (",
    "\0",
    "# @generated\nx = 1\n",
  );
  const step = fc.oneof(
    { arbitrary: fc.tuple(fc.constant("write"), path, text), weight: 3 },
    fc.tuple(fc.constant("rename"), path, path),
    fc.tuple(fc.constant("delete"), path),
    fc.tuple(fc.constant("write"), fc.constant(".gitignore"), fc.constantFrom("d/\n", "a.*\n", "")),
  );
  const snapshot = (index) => [...index.entries()].map(([path, { summary, facts }]) => [path, summary, facts]);
  const repo = makeRepo(join(root, "random"));
  mkdirSync(join(repo, "d"));
  await using rebuilding = openWorkspace(root);
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 4 }), async (steps) => {
    for (const [action, from, to] of steps) {
      const source = join(repo, from);
      if (action === "write") writeFileSync(source, to);
      else if (action === "delete") rmSync(source, { force: true });
      else if (statSync(source, { throwIfNoEntry: false })) renameSync(source, join(repo, to));
      await indexOf(shared, "random");
    }
    const project = await rebuilding.project("random");
    rebuilding.use(Indexer).tableOf(rebuilding.newJob(), project).store.discard();
    expect(snapshot(await indexOf(shared, "random"))).toEqual(snapshot(await indexOf(rebuilding, "random")));
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
});
