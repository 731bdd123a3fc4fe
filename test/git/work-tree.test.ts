import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { statusPair } from "../../scripts/verify/git-oracle.ts";
import { git, makeRepo } from "../support/git.ts";
import { connect } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { commit, porcelain, run, subjectAt, vcsOf } from "./support.ts";

const root = scratchDir();
const home = scratchDir();
let server;
beforeAll(async () => {
  server = await connect(root, { env: { HOME: home } });
});
afterAll(() => server.close());

const repo = (name, files) => makeRepo(join(root, name), files);
const touch = (path) => utimesSync(path, 1e9, 1e9);

async function expectClean(dir, isClean) {
  expect(porcelain(dir, { HOME: home }) === "").toBe(isClean);
  expect(await vcsOf(server, dir)).toMatchObject({ is_clean: isClean, partial: "" });
}

async function expectSameStatus(dir, path) {
  const [ours, theirs] = await statusPair(subjectAt(root, dir), path);
  expect(ours).toBe(theirs);
  return ours;
}

describe("content", () => {
  test("an edit of the same size, in the same instant as the staging, is seen", async () => {
    const dir = repo("racy", { n: "0" });
    const future = Math.floor(Date.now() / 1000) + 100;
    run(dir, "config core.trustctime false");
    utimesSync(join(dir, "n"), future, future);
    run(dir, "add n");
    utimesSync(join(dir, ".git/index"), future, future);
    await expectClean(dir, true);
    writeFileSync(join(dir, "n"), "1");
    utimesSync(join(dir, "n"), future, future);
    await expectClean(dir, false);
  });

  test.each([
    ["autocrlf", {}, "core.autocrlf true", "a\r\nb\r\n"],
    ["eol", { ".gitattributes": "[attr]dos text eol=crlf\n*.txt dos\n" }, "core.eol lf", "a\r\nb\r\n"],
    ["ident", { ".gitattributes": "*.txt ident\n", "f.txt": "$Id$\n" }, "core.eol lf", "$Id: "],
    [
      "encoding",
      { ".gitattributes": '"f.txt" working-tree-encoding=UTF-16LE\n', "f.txt": "a\0\n\0" },
      "core.eol lf",
      "a\0",
    ],
  ])("a checkout converted by %s is clean when only touched", async (name, files, setting, start) => {
    const dir = repo(name, { "f.txt": "a\nb\n", ...files });
    rmSync(join(dir, "f.txt"));
    run(dir, `config ${setting}`, "checkout f.txt");
    const content = readFileSync(join(dir, "f.txt"), "latin1");
    expect(content).toStartWith(start);
    touch(join(dir, "f.txt"));
    await expectClean(dir, true);
    writeFileSync(join(dir, "f.txt"), content.replace(/[aI]/, "z"), "latin1");
    await expectClean(dir, false);
  });

  test("a link checked out as a file is clean", async () => {
    const dir = repo("links", { a: "a" });
    symlinkSync("a", join(dir, "link"));
    commit(dir, {});
    rmSync(join(dir, "link"));
    run(dir, "config core.symlinks false", "checkout link");
    touch(join(dir, "link"));
    await expectClean(dir, true);
  });

  test("a folder replaced by a link to its copy is a deletion", async () => {
    const dir = repo("swapped", { "d/f": "f", ".gitignore": "copy\n/d\n" });
    run(dir, "add -f d/f", "commit -qm d");
    renameSync(join(dir, "d"), join(dir, "copy"));
    symlinkSync("copy", join(dir, "d"));
    expect(await expectSameStatus(dir)).toBe(" D d/f\0");
  });

  test.skipIf(process.platform !== "linux")("names that are not UTF-8 are told apart", async () => {
    const dir = repo("latin1", { keep: "x" });
    const file = (name) => Buffer.from(`${dir}/${name}`, "latin1");
    writeFileSync(file("caf\xe9"), "x");
    commit(dir, { ".gitignore": Buffer.from("caf\xe7\n", "latin1") });
    writeFileSync(file("caf\xe7"), "x");
    await expectClean(dir, true);
    writeFileSync(file("caf\xe8"), "x");
    await expectClean(dir, false);
  });
});

describe("filters", () => {
  test("a filter is never run: a touched file is unknown, unless something else is dirty", async () => {
    const dir = repo("filter", { ".gitattributes": "*.bin filter=x\n", "a.bin": "a" });
    touch(join(dir, "a.bin"));
    run(dir, "status");
    const marker = join(root, "filter-ran");
    for (const key of ["filter.x.clean", "core.fsmonitor", "diff.external"]) git(dir, ["config", key, `>${marker}`]);
    expect((await vcsOf(server, dir)).is_clean).toBe(true);
    utimesSync(join(dir, "a.bin"), 2e8, 2e8);
    expect(await vcsOf(server, dir)).toMatchObject({ is_clean: null, partial: expect.stringContaining('filter "x"') });
    for (const action of ["status", "diff"]) {
      expect(await server.text("git", { project: dir, action })).toContain("1 path could not be compared");
    }
    writeFiles(dir, { other: "" });
    expect((await vcsOf(server, dir)).is_clean).toBe(false);
    expect(existsSync(marker)).toBe(false);
  });

  test("an LFS file is judged by its pointer", async () => {
    const dir = repo("lfs", { ".gitattributes": "*.bin filter=lfs -text\n" });
    const pointer = "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%%s\\nsize 3\\n'";
    git(dir, [
      "config",
      "filter.lfs.clean",
      `cat >/dev/null; ${pointer} ${Bun.CryptoHasher.hash("sha256", "abc", "hex")}`,
    ]);
    commit(dir, { "a.bin": "abc" });
    touch(join(dir, "a.bin"));
    await expectClean(dir, true);
    writeFiles(dir, { "a.bin": "abd" });
    expect((await vcsOf(server, dir)).is_clean).toBe(false);
  });
});

describe("settings", () => {
  test("every source of ignore rules counts, and a change to one shows at once", async () => {
    const dir = repo("ignores", { a: "" });
    writeFiles(dir, { "x.one": "", "x.two": "" });
    await expectClean(dir, false);
    writeFiles(home, { ".config/git/ignore": "*.one\n*.two\n" });
    await expectClean(dir, true);
    writeFiles(home, {
      ".gitconfig": '[includeIf "gitdir:ignores/"]\npath = extra\n',
      extra: "[core]\nexcludesFile = ~/mine\n",
      mine: "*.one",
    });
    await expectClean(dir, false);
    writeFiles(dir, { ".git/info/exclude": "*.TWO\n" });
    await expectClean(dir, false);
    run(dir, "config core.ignoreCase true");
    await expectClean(dir, true);
  });

  test.each([
    ["https://user:p%40ss@host.test/a.git", "https://host.test/a.git"],
    ["https://user:p@ss@host.test/a.git", "https://host.test/a.git"],
    ["https://user:pa/ss@host.test/a.git", "https://host.test/a.git"],
    ["ssh://git@host.test:22/a@b.git", "ssh://host.test:22/a@b.git"],
    ["https://host.test:8443/a@b.git", "https://host.test:8443/a@b.git"],
    ["git@host.test:a/b.git", "git@host.test:a/b.git"],
  ])("the remote %s, from an included file, shows as %s", async (url, shown) => {
    const dir = writeFiles(join(root, "remote"), {
      ".git/HEAD": "ref: refs/heads/main\n",
      ".git/config": '[includeIf "onbranch:ma*"]\npath = more',
    });
    writeFiles(dir, { ".git/more": `[remote "origin"]\n\turl = ${url}\n` });
    expect(await vcsOf(server, dir)).toMatchObject({ remote: shown, branch: null });
  });

  test("before the first commit there is no branch, and an empty repository is clean", async () => {
    const dir = join(root, "unborn");
    run(root, "init -q unborn");
    expect(await vcsOf(server, dir)).toMatchObject({ branch: null, is_clean: true });
    expect(await server.text("git", { project: dir, action: "log" })).toBe("None.");
    writeFiles(dir, { a: "a\n" });
    run(dir, "add a");
    expect(await expectSameStatus(dir)).toBe("A  a\0");
  });
});

describe("layouts", () => {
  test("a submodule's own changes count, as far as its ignore setting allows", async () => {
    const dir = repo("super", { a: "" });
    run(dir, `submodule -q add ${makeRepo(scratchDir(), { f: "f\n" })} lib/sub`, "commit -qm sub");
    const sub = join(dir, "lib/sub");
    await expectClean(dir, true);
    for (const [change, level] of [
      [() => writeFiles(sub, { untracked: "" }), "untracked"],
      [() => writeFiles(sub, { f: "changed\n" }), "dirty"],
      [() => commit(sub, {}, "Inside"), "all"],
    ]) {
      change();
      await expectClean(dir, false);
      expect(await expectSameStatus(dir)).toBe(" M lib/sub\0");
      run(dir, `config submodule.lib/sub.ignore ${level}`);
      await expectClean(dir, true);
    }
    expect(await server.text("git", { project: dir, action: "log", relative_path: "lib/sub/f" })).toMatch(
      /Inside[^$]*submodule "lib\/sub\/"/,
    );
    run(dir, "config submodule.lib/sub.ignore none", "submodule -q deinit -f lib/sub");
    await expectClean(dir, true);
  });

  test("a nested clone is one untracked entry, and a worktree in a dot-directory has its own view", async () => {
    const dir = repo("outer", { a: "a", ".gitignore": ".claude\n" });
    run(dir, "init -q vendor/inner", "worktree add -q -b side .claude/worktrees/side");
    writeFiles(dir, { "hollow/.git/": "" });
    expect(await expectSameStatus(dir)).toBe("?? vendor/\0");
    expect(await expectSameStatus(dir, "vendor/inner")).toBe("?? vendor/inner/\0");
    expect(await vcsOf(server, join(dir, ".claude/worktrees/side"))).toMatchObject({ branch: "side", is_clean: true });
  });

  test.each(["--sparse-index", "--no-sparse-index"])(
    "a file that reappears outside a sparse checkout is compared (%s)",
    async (flag) => {
      const dir = repo(`sparse${flag}`, { "in/a": "a", "out/deep/b": "b", "out/.gitignore": "*.log\n" });
      run(dir, `sparse-checkout set ${flag} in`);
      await expectClean(dir, true);
      writeFiles(dir, { "out/deep/b": "b", "out/x.log": "" });
      await expectClean(dir, true);
      writeFiles(dir, { "out/deep/b": "c", "out/new": "" });
      expect(await expectSameStatus(dir)).toBe(" M out/deep/b\0?? out/new\0");
    },
  );

  test("conflicts have git's letters, and the operation is named", async () => {
    const dir = repo("conflict", { both: "0\n", ours: "1\n", theirs: "2\n" });
    run(dir, "checkout -q -b side", "rm -q theirs");
    commit(dir, { both: "side\n", ours: "side 1\n", added: "side 2\n" });
    run(dir, "checkout -q main", "rm -q ours");
    commit(dir, { both: "main\n", theirs: "main 1\n", added: "main 2\n" });
    for (const operation of ["merge", "rebase", "cherry-pick"]) {
      git(dir, [operation, "side"], { mayFail: true });
      expect(await expectSameStatus(dir)).toContain("AA added\0UU both\0");
      expect(await server.text("git", { project: dir, action: "status" })).toContain(`(${operation} in progress)`);
      expect(await server.text("git", { project: dir, action: "diff" })).toMatch(/\+<<<<<<< [^$]*4 files in conflict/);
      await expectClean(dir, false);
      run(dir, `${operation} --abort`);
    }
  });
});

test("listings that outlive the parsed index still yield to a changed directory or index", async () => {
  const dir = repo("packed", { "a/one": "1", "a/b/two": "2", "c/three": "3" });
  const index = join(dir, ".git/index");
  const isCleanWithIndexReread = async () => {
    await Bun.sleep(60); // Until the stamps have settled, nothing is kept.
    writeFileSync(index, readFileSync(index));
    return (await vcsOf(server, dir)).is_clean;
  };
  expect([await isCleanWithIndexReread(), await isCleanWithIndexReread()]).toEqual([true, true]);
  writeFiles(dir, { "a/b/new": "" });
  expect(await isCleanWithIndexReread()).toBe(false);
  rmSync(join(dir, "a/b/new"));
  expect(await isCleanWithIndexReread()).toBe(true);
  run(dir, "rm -q --cached a/one", "commit -q -m Untrack");
  expect(await isCleanWithIndexReread()).toBe(false);
});
