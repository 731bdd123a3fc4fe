import { expect, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { git } from "../support/git.ts";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const filled = (paths) => Object.fromEntries(paths.map((path) => [path, "x\n"]));

test("list_files sorts by code point, and narrows and folds", () => {
  const paths = ["B.txt", "a-b", "a.txt", "a/b/c.ts", "a/b/d.md", "a/e.ts", "\uff21", "😀"];
  const root = makeWorkspace({ app: filled([...paths, ".github/ci.yml"]) });
  const list = (args) => call(root, "list_files", { project: "app", ...args });
  expect(JSON.stringify(list())).toBe(JSON.stringify({ project: "app", count: 8, truncated: false, files: paths }));
  expect(list({ hidden: true }).files).toEqual([".github/ci.yml", ...paths]);
  expect(list({ glob: "*.ts" }).files).toEqual(["a/b/c.ts", "a/e.ts"]);
  expect(list({ depth: 1, glob: "a*/**" }).files).toEqual(["a/ (3)"]);
  expect(list({ depth: 1, path_prefix: "a" }).files).toEqual(["a/b/ (2)", "a/e.ts"]);
  expect(() => list({ glob: "[a" })).toThrow("Invalid glob");
});

test("list_files pages by 500, with a cursor bound to its arguments and the files", () => {
  const root = makeWorkspace({ app: filled(Array.from({ length: 501 }, (_, n) => `f${n}`)) });
  const first = call(root, "list_files", { project: "app" });
  expect(first).toMatchObject({ count: 500, truncated: true, total: 501 });
  const next = (args) => call(root, "list_files", { project: "app", cursor: first.next_cursor, ...args });
  expect(next()).toEqual({ project: "app", count: 1, truncated: false, files: ["f99"] });
  expect(() => next({ glob: "f*" })).toThrow("cursor");
  writeFiles(root, { "app/a": "" });
  expect(next).toThrow("cursor");
});

test("git's rules decide what is ignored, and the user's override them both ways", async () => {
  const root = makeWorkspace({
    app: filled(["build/tracked.js", "src/deploy/a.js", "obj/a.js", "fixture.json", "snap.txt"]),
  });
  const app = join(root, "app");
  const home = scratchDir({ ".config/git/ignore": "*.global" });
  writeFiles(app, {
    ...filled(["build/made.js", "a.global", "a.local", "gen/wanted.js", "a.log"]),
    ".gitignore": "build/\r\ngen/\r\n*.log\r\n",
    ".git/info/exclude": "*.local",
    ".ignore": "!gen/\n!a.log",
    ".rgignore": "a.log",
    ".ai/.indexignore": "snap.txt",
  });
  await using server = await connect(root, { env: { HOME: home } });
  const visible = async () => {
    const { files } = await server.json("list_files", { project: "app" });
    expect((await server.json("search", { query: "x", project: "app" })).results.map(({ file }) => file)).toEqual(
      files,
    );
    return files;
  };
  expect(await visible()).toEqual(["build/tracked.js", "fixture.json", "gen/wanted.js", "obj/a.js", "src/deploy/a.js"]);
  writeFiles(app, { ".indexignore": "*.js*" });
  expect(await visible()).toEqual(["snap.txt"]);
});

test("after random edits, a running server lists what git lists", async () => {
  const root = makeWorkspace({ app: {} });
  const app = join(root, "app");
  await using server = await connect(root);
  const folder = fc.constantFrom("", "a/", "b/", "a/b/");
  const file = fc.tuple(folder, fc.constantFrom("x.js", "y.log", "z")).map((parts) => parts.join(""));
  const rules = fc.array(fc.constantFrom("*.log", "!*.log", "b/", "!b/", "/z", "a/**", "!x.js", "**/b/x.js", "*"), {
    maxLength: 3,
  });
  const edit = fc.oneof(
    { weight: 3, arbitrary: file.map((path) => () => writeFiles(app, { [path]: "" })) },
    file.map((path) => () => rmSync(join(app, path), { force: true })),
    file.map((path) => () => git(app, ["add", "--force", path], { mayFail: true })),
    file.map((path) => () => git(app, ["rm", "--cached", "--force", path], { mayFail: true })),
    fc.tuple(folder, rules).map(
      ([where, lines]) =>
        () =>
          writeFiles(app, { [`${where}.gitignore`]: lines.join("\n") }),
    ),
    rules.map((lines) => () => writeFiles(app, { ".git/info/exclude": lines.join("\n") })),
  );
  for (const [step, apply] of (await fc.sample(edit, { seed: 7, numRuns: 150 })).entries()) {
    apply();
    // Old stamps are trusted and fresh ones are not; both must give the same answer.
    if (step % 5 === 0) await Bun.sleep(55);
    const listed = (...flags) => git(app, ["ls-files", ...flags]).split("\n");
    const deleted = listed("--deleted");
    const expected = listed("--cached", "--others", "--exclude-standard").filter((path) => !deleted.includes(path));
    expect((await server.json("list_files", { project: "app", hidden: true })).files).toEqual(expected.sort());
  }
});

test.if(process.platform === "linux")(
  "a name that is not UTF-8 is reported, not listed as a file that cannot be read",
  () => {
    const root = makeWorkspace({ app: filled(["true\ufffd.py"]) });
    const latin1 = (name) => Buffer.concat([Buffer.from(`${root}/app/`), Buffer.from(name, "latin1")]);
    writeFileSync(latin1("café.py"), "def brew(): pass\n");
    writeFileSync(latin1("café.pem"), "");
    mkdirSync(latin1("thé"));
    const note = "app: skipped 2 names that are not UTF-8: caf\ufffd.py, th\ufffd.";
    expect(call(root, "list_files", { project: "app" })).toMatchObject({ files: ["true\ufffd.py"], partial: [note] });
    expect(call(root, "find_symbol", { name: "brew" }).partial).toContain(note);
  },
);

test("a worktree in a dot-folder is left out in silence", () => {
  const root = makeWorkspace({ app: filled(["a.py"]) });
  git(join(root, "app"), ["worktree", "add", "--quiet", ".claude/worktrees/one"]);
  const { files, partial } = call(root, "list_files", { project: "app", hidden: true });
  expect([files, partial]).toEqual([["a.py"], undefined]);
});
