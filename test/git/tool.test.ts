import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { barePatch, blamePair, logPair, treeAfter } from "../../scripts/verify/git-oracle.ts";
import { git, makeRepo } from "../support/git.ts";
import { connect, lens } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { commit, hasReftable, makeHistory, numbered, run, subjectAt, vcsOf } from "./support.ts";

const root = scratchDir({ "old/.svn/": "" });
const project = join(root, "app");
const subject = subjectAt(root, project);
let server;
beforeAll(async () => {
  makeHistory(project);
  server = await connect(root, { era: "2026-07-28" });
});
afterAll(() => server.close());

const text = (args) => server.text("git", { project, ...args });
const error = (args) => server.error("git", { project, ...args });

describe("revisions", () => {
  test.each(hasReftable ? ["files", "reftable"] : ["files"])(
    "each spelling names the commit that git says (%s)",
    async (refs) => {
      const dir = makeHistory(join(root, refs), refs === "reftable" ? ["--ref-format=reftable"] : []);
      writeFiles(dir, { "a.txt": "stashed" });
      run(dir, "stash -q", "branch -q -u topic");
      const spellings = `HEAD @ main refs/heads/topic heads/topic v1 v1^{} v1^0 light^ light^2 HEAD~3 HEAD^^2~ @~ @{u} main@{UPSTREAM}~1
      @{-1} HEAD@{2} main@{1} @{1} stash stash@{0} ${run(dir, "rev-parse --short=5 topic").toUpperCase()} ${run(dir, "describe")}`;
      for (const revision of spellings.split(/\s+/)) {
        const shown = await text({ project: dir, action: "show", revision, limit: 1 });
        expect(`${revision} ${shown.split("\n")[0]}`).toBe(
          `${revision} commit ${run(dir, `rev-parse ${revision}^{commit}`)}`,
        );
      }
    },
  );

  test.each([
    ["topci", 'Unknown revision "topci": no branch, tag or commit has that name. Closest matches: topic.'],
    ["master", "Closest matches: main."],
    ["HEAD~99", "has 0 parents"],
    ["HEAD^3", "has 1 parent"],
    ["@{upstream}", "no upstream"],
    ["--output=f", "Unknown revision"],
    ["refs/../../config", "Unknown revision"],
    ["v1..main", "is a range"],
  ])("%s is refused by name", async (revision, message) => {
    expect(await error({ action: "show", revision })).toContain(message);
  });

  test("an ambiguous name or hash lists its candidates", async () => {
    const dir = makeRepo(join(root, "twins"), { a: "" });
    const stdin = Array.from(
      { length: 900 },
      (_, n) => `commit refs/heads/x\ncommitter A <a@a> ${n} +0000\ndata 0\n`,
    ).join("");
    git(dir, ["fast-import", "--quiet"], { stdin });
    const twins = [...Map.groupBy(run(dir, "rev-list x").split("\n"), (sha) => sha.slice(0, 4)).values()].find(
      (group) => group.length > 1,
    );
    const message = await error({ project: dir, action: "log", revision: twins[0].slice(0, 4) });
    for (const sha of twins) expect(message).toContain(sha.slice(0, 12));
    run(dir, "tag x main");
    expect(await error({ project: dir, action: "log", revision: "x" })).toContain(
      "is ambiguous; use one of: refs/tags/x, refs/heads/x",
    );
  });
});

describe("log", () => {
  test.each(
    [
      ["v1..main"],
      ["topic..."],
      ["topic...light^"],
      ["..topic"],
      ["topic..main", "a.txt"],
      ["main", "src"],
      ["main", "src/old.txt"],
    ].map(([revision, path = ""]) => [revision, path]),
  )("%s %s is git's", async (revision, path) => {
    const [ours, theirs] = await logPair(subject, revision, path);
    expect(ours).toEqual(theirs);
  });

  test("pages join up, and a cursor dies with its history", async () => {
    const dir = makeHistory(join(root, "paged"));
    const { ask } = subjectAt(root, dir);
    const first = ask({ action: "log", limit: 3 });
    const second = ask({ action: "log", limit: 3, cursor: first.next_cursor });
    expect([first.total, first.truncated, second.truncated]).toEqual([5, true, false]);
    expect([...first.rows, ...second.rows].map(([sha]) => sha)).toEqual(run(dir, "rev-list HEAD").split("\n"));
    expect(await text({ project: dir, action: "log", limit: 1 })).toContain("1 of 5");
    commit(dir, {}, "Newer");
    expect(await text({ project: dir, action: "log", limit: 1 })).toMatch(/Newer\n\[1 of 6/);
    expect(await error({ project: dir, action: "log", cursor: first.next_cursor })).toContain("cursor");
  });

  test("since takes a date or an age, and a message keeps its encoding and zone", () => {
    const dir = join(root, "dated");
    run(root, "init -q dated");
    const commitAt = (date, stdin) =>
      git(dir, ["-c", "i18n.commitEncoding=ISO-8859-2", "commit", "--allow-empty", "-F-"], {
        stdin,
        env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
      });
    commitAt("2020-01-01T12:00:00-03:30", Buffer.from("\xa3\xf3d\xbc", "latin1"));
    commitAt(`${Math.floor(Date.now() / 1000) - 3 * 86_400} +0000`, "Recent");
    const { ask } = subjectAt(root, dir);
    expect(
      ["2d", "7d", "1 week ago", "2020-01-03", "2019-12-30T00:00Z"].map((since) => ask({ action: "log", since }).total),
    ).toEqual([0, 1, 1, 1, 2]);
    expect(ask({ action: "log", offset: 2 }).rows[0].slice(1)).toEqual(["2020-01-01T12:00:00-03:30", "Ada", "Łódź"]);
    for (const since of ["soon", "2020-02-31"]) expect(() => ask({ action: "log", since })).toThrow('Invalid "since"');
  });
});

describe("diff and show", () => {
  test("every kind of change is git's patch, and gives git's tree", async () => {
    const before = {
      'q"uo\tte': "1\n",
      "with space": "1\n",
      "crlf.txt": "a\r\nb\r\n",
      "bom.txt": "\ufeffa\n",
      tool: "x",
      link: "x",
      bin: "\0a",
      gone: "",
      moved: numbered(9),
    };
    const dir = makeRepo(join(root, "kinds"), before);
    for (const name of ["link", "gone", "moved"]) rmSync(join(dir, name));
    symlinkSync("tool", join(dir, "link"));
    chmodSync(join(dir, "tool"), 0o755);
    commit(
      dir,
      {
        'q"uo\tte': "2",
        "with space": "2\n",
        "crlf.txt": "a\r\nc\r\n",
        "bom.txt": "\ufeffb\n",
        bin: "\0b",
        "né/moved": numbered(10),
      },
      "Quote\n\n--- a/x\n+++ b/x\n@@ -1 +1 @@",
    );
    const kinds = subjectAt(root, dir);
    const shown = await text({ project: dir, action: "show" });
    expect(shown).toContain(
      "9 files changed\nM bin (binary)\nM bom.txt +1 -1\nM crlf.txt +1 -1\nD gone +0 -0\nT link +1 -1\nR moved -> né/moved +1 -0\n",
    );
    expect(barePatch(shown)).toBe(barePatch(kinds.git(["diff", "HEAD~", "HEAD"])));
    expect(treeAfter(kinds, "HEAD~", shown)).toBe(run(dir, "rev-parse HEAD^{tree}"));
    expect(await error({ project: dir, action: "show", relative_path: "bin" })).toContain("binary file");
  });

  test.each([
    [{ revision: "v1..main", context_lines: 0 }, "diff -U0 v1..main"],
    [{ revision: "light^...topic" }, "diff light^...topic"],
    [{ revision: "v1 main", relative_path: "src" }, "diff v1 main -- src"],
    [{ revision: "v1", staged: true }, "diff --staged v1"],
  ])("%j is git %s", async (args, command) => {
    expect(barePatch(await text({ action: "diff", ...args }))).toBe(barePatch(git(project, command.split(" "))));
  });

  test("Latin-1 is shown as text with a note, and other bytes that are not UTF-8 as binary", async () => {
    const dir = makeRepo(join(root, "bytes"), { old: Buffer.from("caf\xe9\n", "latin1"), packed: Buffer.of(1, 0xff) });
    const shown = await text({ project: dir, action: "show" });
    expect(shown).toContain("+café\n");
    expect(shown).toContain('partial: "old" is not UTF-8');
    expect(shown).toContain("Binary files /dev/null and b/packed differ");
  });

  test("pages stay in budget, join to the exact text, and are bound to it", async () => {
    const dir = makeRepo(join(root, "long"), { a: "", b: "" });
    writeFiles(dir, { a: numbered(700), b: `${"😀".repeat(3000)}\n` });
    const { ask } = subjectAt(root, dir);
    const pages = [ask({ action: "diff" })];
    while (pages.at(-1).truncated) pages.push(ask({ action: "diff", cursor: pages.at(-1).next_cursor }));
    expect(pages.length).toBeGreaterThan(2);
    expect(Math.max(...pages.map((page) => countTokens(page.text)))).toBeLessThan(2000);
    expect(pages.map((page) => page.text).join("")).toBe(ask({ action: "diff", max_tokens: 1e6 }).text);
    writeFiles(dir, { a: numbered(700, "lane") });
    expect(await error({ project: dir, action: "diff", cursor: pages[0].next_cursor })).toContain("cursor");
  });

  test("show gives a file that is gone, by lines, and says when it is not there", async () => {
    expect(subject.ask({ action: "show", revision: "v1:src/old.txt", offset: 2, limit: 2 }).text).toBe(
      "old 2\nold 3\n",
    );
    expect(await error({ action: "show", relative_path: "src/old.txt" })).toContain("does not exist in commit");
    expect(await error({ action: "show", relative_path: "../old/x" })).toContain("escapes the project root");
  });
});

describe("blame", () => {
  test("follows renames and merges, for a range of lines or a revision", async () => {
    for (const [ours, theirs] of [await blamePair(subject, "a.txt"), await blamePair(subject, "src/new.txt", "light")])
      expect(ours).toEqual(theirs);
    const [first, onBranch] = ["v1^{}", "topic"].map((name) => run(project, `rev-parse ${name}`));
    const { rows } = subject.ask({ action: "blame", relative_path: "a.txt", offset: 4, limit: 4 });
    expect(rows.map((row) => row.slice(0, 3))).toEqual([
      [4, 4, first],
      [5, 5, onBranch],
      [6, 7, first],
    ]);
    expect(await text({ action: "blame", relative_path: "a.txt", limit: 7 })).toMatch(
      /^# (\w{10}) [\d-]{10} Ada: First commit\n1 line 1\n.*\n5 five\n# \1\n6 line 6\n7 line 7$/s,
    );
    expect(await error({ action: "blame", relative_path: "a.txt", offset: 43 })).toContain("has 42 lines");
    expect(await error({ action: "blame" })).toContain("relative_path");
  });
});

describe("the gate", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const keyBlock = (middle) =>
    [
      "-----BEGIN RSA PRIVATE KEY-----",
      ...Array(9).fill("MIIE".repeat(16)),
      middle.repeat(16),
      ...Array(9).fill("MIIE".repeat(16)),
      "-----END RSA PRIVATE KEY-----\n",
    ].join("\n");

  test("secret files are counted but never named or shown, and tokens are masked", async () => {
    const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.c2lnbmF0dXJl";
    const dir = makeRepo(join(root, "secrets"), {
      ".env": numbered(9, "hunter2"),
      "conf.txt": `${jwt}\n`,
      "key.txt": keyBlock("AAAA"),
    });
    commit(dir, { ".env": "hunter2\n", "conf.txt": `${token}\n`, "key.txt": keyBlock("BBBB") }, `Use ${token}`);
    writeFiles(dir, { ".env": "hunter2 again\n", id_rsa: "hunter2" });
    const replies = [];
    for (const args of [
      { action: "status" },
      { action: "diff" },
      { action: "show" },
      { action: "show", revision: "HEAD~" },
      { action: "log" },
      { action: "show", relative_path: "conf.txt" },
    ]) {
      replies.push(await text({ project: dir, ...args }));
    }
    expect(replies.join("\n")).not.toMatch(/hunter2|\.env|id_rsa|ghp_|eyJ|MIIE|AAAA|BBBB/);
    expect(replies[4]).toContain("masked on 1 line");
    expect(replies[0]).toContain("2 secret or excluded files");
    expect(replies[2]).toContain(`Tokens are masked on ${replies[2].match(/REDACTED/g).length} lines`);
    expect((await vcsOf(server, dir)).is_clean).toBe(false);
    for (const action of ["show", "blame", "log", "diff"]) {
      expect(await error({ project: dir, action, relative_path: ".env" })).toContain(
        "Refusing to read a secret-pattern file",
      );
    }
    expect(await error({ project: dir, action: "show", revision: "HEAD:.env" })).toContain("secret-pattern");
    expect(await error({ project: dir, action: "show", revision: run(dir, "rev-parse HEAD:.env") })).toContain(
      "not a commit",
    );
    rmSync(join(dir, ".env"));
    writeFiles(dir, { ".env/": "" });
    expect(await error({ project: dir, action: "show", relative_path: ".env" })).toContain("secret-pattern");
  });

  test("excluded folders are hidden too", () => {
    const { text, partial } = subjectAt(root, project, { config: { exclude: ["app/src"] } }).ask({
      action: "show",
      revision: "v1",
    });
    expect(text).toContain("a.txt");
    expect(text).not.toContain("src/");
    expect(partial).toHaveLength(1);
  });
});

describe("incomplete histories", () => {
  test("svn has none", async () => {
    expect(await error({ project: "old", action: "log" })).toContain("svn project, so it has no history here");
  });

  test("a shallow clone says where it ends", async () => {
    run(root, `clone -q --depth=1 file://${project} shallow`);
    expect(await text({ project: "shallow", action: "log" })).toMatch(/^.*Add b\npartial: This is a shallow clone/);
    expect(await error({ project: "shallow", action: "show", revision: "HEAD~" })).toContain(
      "where this shallow clone ends",
    );
  });

  test("a partial clone names the object that it lacks", async () => {
    run(project, "config uploadpack.allowFilter true");
    run(root, `clone -q --filter=blob:none file://${project} partial`);
    const message = await error({ project: "partial", action: "show", revision: "v1", relative_path: "a.txt" });
    expect(message).toContain(`${run(project, "rev-parse v1:a.txt")} is not in this partial clone`);
    expect(await text({ project: "partial", action: "log", relative_path: "a.txt" })).toContain("First commit");
  });
});

const command = (line, cwd = project) => lens(["git", "--root", root, ...line.split(" ")], { cwd });

test.each(["diff v1 main", "diff v1 main src", "diff v1 -- src/old.txt"])("the command %s is git's", (line) => {
  expect(barePatch(command(line).stdout)).toBe(barePatch(git(project, line.split(" "))));
});

test("the command finds a path that is gone, and drops no word", () => {
  const shas = (line, cwd) => command(line, cwd).stdout.match(/^\w{40}/gm);
  const expected = run(project, "rev-list HEAD -- src/old.txt").split("\n");
  expect(shas("log -- src/old.txt")).toEqual(expected);
  expect(shas("log main old.txt", join(project, "src"))).toEqual(expected);
  expect(command("blame v1:src/old.txt").stdout).toStartWith(`1\t30\t${expected[1]}`);
  for (const line of ["log v1 main", "log main a.txt b.txt"])
    expect(command(line).stderr).toContain("Unexpected argument");
});

test("the command takes its words as git users type them, and exits as grep does", () => {
  expect(command("log topic -n 1").stdout).toMatch(/^\w{40}\t\S+\tAda\tEdit on a branch\n$/);
  expect(command("app show v1 src/old.txt", root).stdout).toBe(numbered(30, "old"));
  expect(command("show v1 src/old.txt").stdout).toBe(numbered(30, "old"));
  expect(command("blame b.txt").stdout).toStartWith(`1\t1\t${run(project, "rev-parse HEAD")}\t`);
  expect(["refs", "diff", "log nope"].map((line) => command(line).code)).toEqual([0, 1, 2]);
});
