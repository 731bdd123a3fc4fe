import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { git, makeRepo } from "../support/git.ts";
import { call, connect, lens } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const root = scratchDir();
let day = 0;
const dated = () => {
  day += 2;
  const date = new Date(Date.UTC(2040, 0, day)).toISOString();
  return { env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } };
};
const app = makeRepo(join(root, "app"), { "a.txt": "a\n" });
const commit = (message) => git(app, ["commit", "--quiet", "--allow-empty", "--message", message], dated());
git(app, ["checkout", "--quiet", "-b", "side"]);
commit("Add weights");
git(app, ["checkout", "--quiet", "-"]);
commit("Add ports");
git(app, ["tag", "v1.0"]);
git(app, ["merge", "--quiet", "--no-ff", "--message", "Merge", "side"], dated());
git(app, ["tag", "--annotate", "--message", "Candidate", "v2.0-rc1"]);
git(app, ["tag", "latest"]);
commit("Polish");
git(app, ["tag", "v2.0-rc2"]);
commit("Release");
git(app, ["tag", "v2.0"]);
git(app, ["tag", "blob1", "HEAD:a.txt"]);
commit("Add hosts");
const server = await connect(root);
afterAll(() => server.close());

test("a searched log names each commit's first release, by descent and not by date", async () => {
  const text = await server.text("git", { project: "app", action: "log", query: "^Add (weights|ports|hosts)" });
  expect(text.split("\n").map((line) => line.split(": ")[1])).toEqual([
    "Add hosts [unreleased]",
    "Add ports [in v1.0]",
    "Add weights [in v2.0-rc1, v2.0]",
  ]);
  expect(call(root, "git", { project: "app", action: "log" }).released_in).toBeUndefined();
  expect(lens(["git", "app", "log", "--grep", "weights", "--root", root]).stderr).toContain("v2.0-rc1, v2.0");
});

test("show names the release in its MCP text, and its data stays git's", async () => {
  const args = { project: "app", action: "show", revision: "side" };
  expect(await server.text("git", args)).toMatch(/^Date: \S+ \[in v2.0-rc1, v2.0\]$/m);
  expect(call(root, "git", args).text).toMatch(/^Date: \S+$/m);
});

test("refs with a revision are those that git finds to contain it", async () => {
  const dir = makeRepo(join(root, "random"), { "a.txt": "a\n" });
  const oids = [git(dir, ["rev-parse", "HEAD"]).trim()];
  for (const picks of await fc.sample(fc.array(fc.nat(), { minLength: 1, maxLength: 2 }), { seed: 4, numRuns: 20 })) {
    const parents = [...new Set(picks.map((pick) => oids[pick % oids.length]))].flatMap((oid) => ["-p", oid]);
    oids.push(git(dir, ["commit-tree", "HEAD^{tree}", "-m", "Step", ...parents], dated()).trim());
    git(dir, ["tag", `t${oids.length}`, oids.at(-1)]);
  }
  for (const revision of oids.slice(0, 8)) {
    const expected = git(dir, ["for-each-ref", "--format=%(refname)", "--contains", revision]).match(/.+/g);
    expect(call(root, "git", { project: dir, action: "refs", revision }).rows.map(([name]) => name)).toEqual(expected);
  }
});

test("a search with few hits shows why, and the lines, with tokens masked", async () => {
  const key = `AKIA${"IOSFODNN7REALKEY"}`;
  const dir = makeRepo(join(root, "limits"), { "a.py": "LIMIT = 100\n\ndef f():\n    return 1\n" });
  writeFiles(dir, { "a.py": `LIMIT = 1000\n\ndef f():\n    return retry("${key}")\n` });
  git(dir, ["commit", "-qam", `Raise it\n\nLoops reach\nthe limit. ${key}\n\nSigned-off-by: A <a@b.c>`]);
  const gistOf = async (args) =>
    (await server.text("git", { project: "limits", action: "log", ...args })).split("\n").slice(1, 4);
  const why = "  Loops reach the limit. [REDACTED]";
  expect(await gistOf({ symbol: "LIMIT" })).toEqual([why, "  - LIMIT = 100", "  + LIMIT = 1000"]);
  expect(await gistOf({ changed: "retry" })).toEqual([why, "  - return 1", '  + return retry("[REDACTED]")']);
  expect(call(root, "git", { project: "limits", action: "log", changed: "retry" }).gists).toBeUndefined();
});

test("a change in several files is shown file by file, source first", async () => {
  const dir = makeRepo(join(root, "spread"), { "README.md": "Hello\n", "z.py": "a = 1\n" });
  writeFiles(dir, { "README.md": "Hello\nSet quota.\n", "z.py": "a = 1\nquota = 1\nquota += 1\nquota += 2\n" });
  git(dir, ["commit", "-qam", "Add it"]);
  const text = await server.text("git", { project: "spread", action: "log", changed: "quota" });
  expect(text.split("\n").slice(1)).toEqual([
    "  z.py",
    "  + quota = 1",
    "  + (2 more lines)",
    "  README.md",
    "  + Set quota.",
  ]);
});

test("packages that are tagged apart each have a first release", async () => {
  const mono = makeRepo(join(scratchDir(), "mono"), { "web/a.txt": "a\n" });
  const step = (message, ...tags) => {
    git(mono, ["commit", "--quiet", "--allow-empty", "--all", "--message", message], dated());
    for (const tag of tags) git(mono, ["tag", tag]);
  };
  step("Start", "mono@1.0.0", "@mono/web@0.1.0");
  writeFiles(mono, { "web/a.txt": "b\n" });
  step("Add a cart");
  step("Release", "@mono/web@0.2.0");
  step("Release", "mono@1.1.0", "@mono/new@0.1.0");
  await using own = await connect(mono);
  const ask = (args) => own.text("git", { project: "mono", action: "log", query: "cart", ...args });
  expect(await ask()).toContain("[in mono@1.1.0, @mono/web@0.2.0]");
  expect(await ask({ relative_path: "web/a.txt" })).toContain("[in @mono/web@0.2.0]");
});
