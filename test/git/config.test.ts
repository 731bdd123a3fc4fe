import { describe, expect, test } from "bun:test";
import { appendFileSync, existsSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import * as fc from "fast-check";
import { blamePair, statusPair } from "../../scripts/verify/git-oracle.ts";
import { findInstallation } from "../../src/git/storage/installation.ts";
import { git, makeRepo } from "../support/git.ts";
import { call, connect } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { commit, gitIsAtLeast, run, subjectAt, vcsOf } from "./support.ts";

const realGit = realpathSync(Bun.which("git"));

describe("which settings apply", () => {
  const root = scratchDir();
  const dir = writeFiles(makeRepo(join(root, "work/app"), { a: "a\n" }), { "x.log": "", "x.tmp": "" });
  const elsewhere = scratchDir({ logs: "*.log\n" });
  const link = join(elsewhere, "link");
  symlinkSync(join(root, "work"), link);
  writeFiles(elsewhere, { "logs.inc": `[core]\nexcludesFile = ${elsewhere}/logs\n` });

  const when = (condition) => `[includeIf "${condition}"]\npath = ${elsewhere}/logs.inc\n`;
  const excluding = (path) => `[core]\nexcludesFile = ${path}\n`;
  const fromEnvironment = (key, value) => ({ GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: key, GIT_CONFIG_VALUE_0: value });
  const fromPrefix = `%(prefix)/${relative(dirname(dirname(realGit)), elsewhere)}`;
  const [NO_LOGS, BY_DEFAULT] = ["?? x.tmp\0", "?? x.log\0"];

  test.each([
    ["gitdir through a link", 13, when(`gitdir:${link}/`), {}, NO_LOGS],
    ["gitdir through a link, with a wildcard", 13, when(`gitdir:${link}/a*/.git`), {}, NO_LOGS],
    ["gitdir of another folder", 13, when(`gitdir:${link}/other/`), {}, BY_DEFAULT],
    ["worktree", 56, when(`worktree:${root}/work/`), {}, NO_LOGS],
    ["worktree in any case", 56, when("worktree/i:WORK/App"), {}, NO_LOGS],
    ["worktree through a link", 56, when(`worktree:${link}/`), {}, BY_DEFAULT],
    ["an optional file", 53, excluding(`:(optional)${elsewhere}/logs`), {}, NO_LOGS],
    ["a missing optional file", 53, excluding(`${elsewhere}/logs`) + excluding(":(optional)~/no"), {}, BY_DEFAULT],
    ["a path from the prefix", 34, excluding(`${fromPrefix}/logs`), {}, NO_LOGS],
    ["an include from the prefix", 34, `[include]\npath = ${fromPrefix}/logs.inc\n`, {}, NO_LOGS],
    ["the environment", 31, excluding("/no"), fromEnvironment("Core.excludesFile", `${elsewhere}/logs`), NO_LOGS],
    ["an include in the environment", 31, "", fromEnvironment("include.path", `${elsewhere}/logs.inc`), NO_LOGS],
  ])("%s", async (_, sinceMinor, config, variables, expected) => {
    const HOME = scratchDir({ ".gitconfig": config, ".config/git/ignore": "*.tmp\n" });
    const env = { HOME, PATH: dirname(realGit), ...variables };
    const [ours] = await statusPair(subjectAt(root, dir, { env }));
    expect(ours).toBe(expected);
    const cwd = join(link, "app");
    if (gitIsAtLeast(sinceMinor))
      expect(git(cwd, ["status", "--porcelain", "-z"], { env: { ...env, PWD: cwd } })).toBe(expected);
  });

  test("a GIT_CONFIG_COUNT that promises too much is named", () => {
    const env = { GIT_CONFIG_COUNT: "1" };
    expect(() => call(root, "git", { project: dir, action: "status" }, { env })).toThrow("GIT_CONFIG_KEY_0");
  });
});

describe("the system's files", () => {
  test.each([
    ["gitconfig", "[core]\nautocrlf = true\n", "GIT_CONFIG_NOSYSTEM"],
    ["gitattributes", "* text\n", "GIT_ATTR_NOSYSTEM"],
  ])("%s beside the git on the PATH keeps a CRLF checkout clean", (name, text, turnOff) => {
    const dir = writeFiles(makeRepo(scratchDir(), { a: "a\n" }), { a: "a\r\n" });
    run(dir, "-c core.autocrlf=true add a");
    writeFiles(dir, { a: "a\r\n" });
    const prefix = scratchDir({ "bin/git": "", [`etc/${name}`]: text });
    const changes = (env) =>
      call(dir, "git", { project: dir, action: "status" }, { env: { GIT_CONFIG_NOSYSTEM: "0", ...env } }).rows;
    expect(changes({ PATH: `${scratchDir({ "bin/git": "" })}/bin:${prefix}/bin` })).toEqual([]);
    expect(changes({ CONDA_PREFIX: prefix })).toEqual([]);
    expect(changes({ PATH: `${prefix}/bin`, [turnOff]: "1" })).toEqual([[" M", "a"]]);
  });

  test.skipIf(!gitIsAtLeast(42))("are where the real git says", () => {
    const { platform, env } = process;
    const { etc } = findInstallation({ platform, env, exists: existsSync, realPath: realpathSync });
    expect(`${etc}/gitattributes`).toBe(run(scratchDir(), "var GIT_ATTR_SYSTEM"));
  });

  const user = "C:\\Users\\ada";
  const perUser = `${user}\\AppData\\Local\\Programs\\Git`;
  test.each([
    ["win32", { LOCALAPPDATA: `${user}\\AppData\\Local` }, [], `${perUser}\\etc`],
    ["win32", { PATH: `C:\\Windows;${perUser}\\cmd` }, [`${perUser}\\cmd\\git.exe`], `${perUser}\\etc`],
    ["win32", { PATH: "D:\\Git\\mingw64\\bin" }, ["D:\\Git\\mingw64\\bin\\git.exe"], "D:\\Git\\etc"],
    ["win32", { PATH: "D:\\scoop\\shims" }, ["D:\\scoop\\shims\\git.exe"], "D:\\scoop\\apps\\git\\current\\etc"],
    ["darwin", { PATH: "/usr/bin" }, ["/usr/bin/git", "/opt/homebrew/bin/git"], "/opt/homebrew/etc"],
    ["linux", { PATH: "bin:/usr/bin" }, ["bin/git", "etc/gitconfig", "/usr/bin/git"], "/etc"],
  ])("on %s with %j", (platform, env, files, etc) => {
    const exists = (path) => [...files, `${etc}${platform === "win32" ? "\\" : "/"}gitconfig`].includes(path);
    const realPath = (path) => path.replace("homebrew/bin", "homebrew/Cellar/git/2.50.0/bin");
    expect(findInstallation({ platform, env, exists, realPath }).etc).toBe(etc);
  });
});

describe("layouts", () => {
  const origin = makeRepo(scratchDir(), { "src/a.txt": "needle\n" });

  test.each([".bare", ".git"])("the worktrees inside a bare clone at %s are the projects", async (name) => {
    const root = scratchDir();
    const app = join(root, "app");
    run(root, `clone -q --bare ${origin} app/${name}`);
    if (name !== ".git") writeFiles(app, { ".git": `gitdir: ./${name}\n` });
    await using server = await connect(root);
    const listed = async () => (await server.json("list_projects", { include: ["branch"] })).rows;
    expect(await listed()).toEqual([["app", "(root)", "git", "main"]]);

    run(app, "worktree add -q main main", "worktree add -q -b fix topics/fix");
    expect(await listed()).toEqual([
      ["main", "app", "git", "main"],
      ["fix", "app/topics", "git", "fix"],
    ]);
    expect((await server.json("search", { group: "app", query: "needle" })).hits_returned).toBe(1);
    for (const given of ["app", app]) {
      expect((await server.json("project_info", { name: given })).absolute_path).toBe(join(app, "main"));
    }
    run(join(app, "main"), "checkout -q -b other");
    expect(await server.error("project_info", { name: "app" })).toContain("use one of: app/main, app/topics/fix");
  });

  test("a separate git directory outside the roots serves its own work tree, and no other", async () => {
    const [root, gitDir] = [scratchDir(), join(scratchDir(), "app.git")];
    run(root, `clone -q --separate-git-dir=${gitDir} ${origin} app`);
    const dir = writeFiles(join(root, "app"), { "src/a.txt": "edited\n" });
    const pointer = { ".git": `gitdir: ${gitDir}\n` };
    writeFiles(join(root, "copy"), { ...pointer, "src/a.txt": "needle\n" });
    symlinkSync(join(dir, "src"), join(writeFiles(join(root, "linked"), pointer), "src"));

    expect(await statusPair(subjectAt(root, dir))).toEqual([" M src/a.txt\0", " M src/a.txt\0"]);
    await using server = await connect(root);
    for (const name of ["copy", "linked"]) {
      expect(await vcsOf(server, name)).toMatchObject({ branch: null, partial: expect.stringContaining("outside") });
    }
    rmSync(join(dir, "src"), { recursive: true });
    run(dir, `config core.worktree ${dir}`);
    expect(await vcsOf(server, "app")).toMatchObject({ branch: "main", is_clean: false });
  });
});

describe("blame.ignoreRevsFile", () => {
  test("a reformatting commit is skipped, and a file that cannot be used is named", async () => {
    const dir = makeRepo(scratchDir(), { a: "total = add(price, tax)\n" });
    const first = run(dir, "rev-parse HEAD");
    const format = commit(dir, { a: "total = add(\n  price,\n  tax,\n)\n# 0\n" });
    run(dir, "tag -a format -m Format", "config blame.ignoreRevsFile revs");
    const subject = subjectAt(dir, dir);
    const remark = () => subject.ask({ action: "blame", relative_path: "a" }).partial[0];
    expect(remark()).toContain('"revs", which blame.ignoreRevsFile names. It does not exist.');

    writeFiles(dir, { revs: `# Formatting\r\n${run(dir, "rev-parse format")} # a tag\r\n${"1".repeat(40)}\r\n` });
    const expected = [first, first, first, first, format];
    expect(await blamePair(subject, "a")).toEqual([expected, expected]);
    appendFileSync(join(dir, "revs"), "abc123\n");
    expect(remark()).toContain("line 4 is not a whole commit hash");
  });

  test("rewritten lines go where git sends them", async () => {
    const word = fc.constantFrom("total", "Total", "price(tax)", "return", "{", "}", "invoice.lines", "=", "é", "\t");
    const line = fc.array(word, { maxLength: 6 }).map((words) => `${words.join(" ")}\n`);
    const edit = fc.tuple(fc.nat(40), fc.nat(25), fc.array(line, { maxLength: 25, size: "max" }));
    const FILES = 12;
    const dir = makeRepo(scratchDir());
    const texts = Array.from({ length: FILES }, () => []);
    const rounds = await Promise.all(
      Array.from({ length: 10 }, (_, seed) => fc.sample(fc.tuple(edit, edit), { seed, numRuns: FILES })),
    );
    const commits = rounds.map((round, seed) => {
      for (const [nth, edits] of round.entries()) {
        for (const [at, removed, added] of edits) texts[nth].splice(at, seed < 7 ? removed % 3 : removed, ...added);
      }
      return commit(dir, Object.fromEntries(texts.map((lines, nth) => [`f${nth}`, `${lines.join("")}end\n`])));
    });
    writeFiles(dir, { revs: commits.slice(7).join("\n") });
    run(dir, "config blame.ignoreRevsFile revs");
    for (let nth = 0; nth < FILES; nth++) {
      const [ours, theirs] = await blamePair(subjectAt(dir, dir), `f${nth}`);
      expect(ours).toEqual(theirs);
    }
  });
});
