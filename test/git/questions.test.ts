import { afterAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { git, makeRepo } from "../support/git.ts";
import { call, connect, lens } from "../support/lens.ts";
import { TOKENS } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const tax = (name, rate) =>
  `def ${name}(amount):\n    base = round(amount, 2)\n    extra = base * ${rate}\n    return base + extra\n`;
const OTHER = "\n\ndef other():\n    return 'untouched by the rest'\n";
const root = scratchDir();
const app = makeRepo(join(root, "team/app"), { "old.py": tax("levy", 0.1) + OTHER, "keep.py": "KEEP = 1\n" });
let day = 0;
function commit(dir, message, files, author = "Ada") {
  writeFiles(dir, files);
  git(dir, ["add", "--all"]);
  const date = `2040-01-${String(++day).padStart(2, "0")}T12:00:00Z`;
  const env = {
    GIT_AUTHOR_NAME: author,
    GIT_AUTHOR_EMAIL: `${author}@example.com`,
    GIT_AUTHOR_DATE: date,
    GIT_COMMITTER_DATE: date,
  };
  git(dir, ["commit", "--quiet", "--message", message], { env });
}
commit(app, "Raise the rate\n\nFixes BUG-7.", { "old.py": tax("levy", 0.2) + OTHER }, "Bo");
commit(app, "Touch another function", { "old.py": `${tax("levy", 0.2)}${OTHER}# note\n` });
git(app, ["mv", "old.py", "new.py"]);
commit(app, "Rename the file", {});
commit(app, "Rename the function", { "new.py": `${tax("tax", 0.2)}${OTHER}# note\n` });
commit(app, "Move it", { "new.py": OTHER, "keep.py": `KEEP = 1\n\n\n${tax("tax", 0.2)}` });
commit(app, "Add keys", { ".env": "HIDDEN_WORD=1\n", "key.txt": `${TOKENS.github}\n` });
const lib = makeRepo(join(root, "team/lib"), { "a.txt": "a\n" });
commit(lib, "Newest of all", { "a.txt": "b\n" }, "Bo");
git(app, ["worktree", "add", "--quiet", "--detach", join(root, "team/app-copy")]);
git(app, ["config", "user.email", "Bo@example.com"]);
git(app, ["tag", "v1", "HEAD~5"]);
git(app, ["tag", "a2", "HEAD~6"]);
const server = await connect(root);
afterAll(() => server.close());

const log = (args) => call(root, "git", { project: "app", action: "log", ...args });
const subjects = (args) => log(args).rows.map((row) => row.at(-1));

describe.each(["without", "with"])("%s a commit-graph", (graph) => {
  test.each([
    [{ query: "bug-\\d" }, ["-i", "-E", "--grep=bug-[0-9]"]],
    [{ author: "^bo" }, ["-i", "--author=^bo"]],
    [{ author: "me" }, ["--author=Bo@"]],
    [{ changed: "levy" }, ["-Slevy"]],
    [{ changed: "untouched" }, ["-Suntouched"]],
    [
      { since: "2040-01-02T00:00Z", until: "2040-01-03T23:00Z" },
      ["--since=2040-01-02T00:00Z", "--until=2040-01-03T23:00Z"],
    ],
    [{ relative_path: "new.py", follow: true, revision: "HEAD~2" }, ["--follow", "HEAD~2", "--", "new.py"]],
  ])("%j gives git's commits", (args, flags) => {
    if (graph === "with") git(app, ["commit-graph", "write", "--reachable", "--changed-paths"]);
    const expected = git(app, ["log", "--format=%H", ...flags]).match(/.+/g);
    expect(log(args).rows.map(([sha]) => sha)).toEqual(expected);
  });
});

test("a long history is read from its commit-graph, page by page, and is not counted", () => {
  const long = makeRepo(join(scratchDir(), "long"));
  const commits = Array.from(
    { length: 900 },
    (_, n) =>
      `commit refs/heads/long\ncommitter A <a@b.c> ${1e9 + n} +0000\ndata 1\nx\nM 644 inline d/f${n % 50}\ndata ${String(n).length}\n${n}\n`,
  );
  git(long, ["fast-import", "--quiet"], { stdin: commits.join("") });
  git(long, ["commit-graph", "write", "--reachable", "--changed-paths"]);
  const request = { project: "long", action: "log", revision: "long", relative_path: "d/f7", limit: 7 };
  const pages = [call(long, "git", request)];
  while (pages.at(-1).next_cursor) pages.push(call(long, "git", { ...request, cursor: pages.at(-1).next_cursor }));
  expect(pages.flatMap(({ rows }) => rows.map(([sha]) => sha))).toEqual(
    git(long, ["rev-list", "long", "--", "d/f7"]).match(/.+/g),
  );
  expect([pages[0].is_counted, pages.at(-1).total]).toEqual([false, 18]);
});

test("a definition is followed through renames and moves", () => {
  expect(subjects({ symbol: "tax" })).toEqual([
    "Move it",
    "Rename the function",
    "Rename the file",
    "Raise the rate",
    "First commit",
  ]);
  expect(Object.values(log({ symbol: "tax" }).came_from)).toEqual(["new.py:tax", "new.py:levy", "old.py:levy"]);
});

test("a log that ends at a rename says so", () => {
  expect(log({ relative_path: "new.py" }).partial).toEqual([expect.stringContaining('rename from "old.py"')]);
});

test("a followed file that is lost where branches meet is reported, with the way on", () => {
  const dir = makeRepo(join(scratchDir(), "forked"), { "keep.txt": "keep\n" });
  commit(dir, "Add", { "first.py": tax("levy", 0.1) });
  const fork = git(dir, ["rev-parse", "HEAD"]).trim();
  git(dir, ["checkout", "--quiet", "-b", "side"]);
  git(dir, ["rm", "--quiet", "first.py"]);
  commit(dir, "Drop", {});
  git(dir, ["checkout", "--quiet", "-"]);
  git(dir, ["mv", "first.py", "second.py"]);
  commit(dir, "Rename", {});
  const follow = (args) => call(dir, "git", { project: "forked", action: "log", follow: true, ...args });
  const subjectsOf = ({ rows }) => rows.map((row) => row.at(-1));
  const straight = follow({ relative_path: "second.py" });
  expect([subjectsOf(straight), straight.partial ?? []]).toEqual([["Rename", "Add"], []]);

  git(dir, ["merge", "--quiet", "--strategy=ours", "--no-edit", "side"]);
  const merged = follow({ relative_path: "second.py" });
  expect(subjectsOf(merged)).toEqual(["Rename"]);
  expect(merged.partial).toEqual([expect.stringContaining(`at ${fork.slice(0, 10)}; follow "first.py"`)]);
  expect(subjectsOf(follow({ relative_path: "first.py", revision: fork }))).toEqual(["Add"]);
});

test("changed matches neither in a secret file nor inside a token", () => {
  for (const changed of ["HIDDEN_WORD", TOKENS.github.slice(0, 12), "REDACTED"])
    expect(subjects({ changed })).toEqual([]);
  expect(log({ changed: "absent" }).partial).toEqual(log({ changed: "HIDDEN_WORD" }).partial);
});

test("many projects give one list, with each commit once", async () => {
  const { fields, rows } = call(root, "git", { group: "team", action: "log", since: "2040-01-06T00:00Z" });
  expect([fields[0], ...rows.map((row) => `${row[0]}: ${row[4]}`)]).toEqual([
    "project",
    "lib: Newest of all",
    "app: Add keys",
  ]);
  writeFiles(lib, { "new.txt": "" });
  expect(call(root, "git", { scope: "all", action: "status" }).rows).toEqual([["lib", "??", "new.txt"]]);
  expect(await server.error("git", { scope: "all", action: "diff" })).toContain('"project" is required');
});

test("the command takes git's spellings", () => {
  const run = (...words) => lens(["git", ...words, "--root", root]).stdout.match(/[^\t\n]+$/gm);
  expect(run("app", "log", "-Slevy", "-1")).toEqual(["Rename the function"]);
  expect(run("log", "--scope", "all", "--grep", "newest", "--author", "Bo")).toEqual(["Newest of all"]);
});

test("blame shows its lines, refs their dates, and a hunk its definition", async () => {
  const text = (args) => server.text("git", { project: "app", ...args });
  expect(await text({ action: "blame", relative_path: "old.py", revision: "v1", offset: 3, limit: 1 })).toMatch(
    /^# \w+ 2040-01-01 Bo: Raise the rate\n3 +extra = base \* 0.2$/,
  );
  expect(await text({ action: "refs", query: "^[av]\\d", sort: "date" })).toMatch(
    /^tags\/v1 \w+ 2040-01-01\ntags\/a2 /,
  );
  expect(await text({ action: "show", revision: "v1" })).toContain("@@ levy\n");
  expect(await text({ action: "show", revision: "v1", relative_path: "old.py" })).toMatch(
    /diff with revision "\w+\^\.\.\w+"/,
  );
});

test("outline and read_file take a revision, behind the gate", async () => {
  const old = { project: "app", relative_path: "old.py", revision: "v1" };
  expect(await server.text("outline", old)).toContain("levy(amount)");
  expect(await server.text("read_file", { ...old, symbol: "levy" })).toBe(tax("levy", 0.2).trimEnd());
  expect(await server.error("read_file", { ...old, relative_path: ".env", revision: "HEAD" })).toContain("secret");
});
