import { afterAll, beforeAll, expect, test } from "bun:test";
import {
  appendFileSync,
  chmodSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { git, makeRepo } from "../support/git.ts";
import { call, connect } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { commit, run, vcsOf } from "./support.ts";

const root = scratchDir();
let outside;
let server;
beforeAll(async () => {
  outside = makeRepo(scratchDir(), { "private.txt": "private\n", rules: "*\n" });
  run(outside, "remote add origin https://private.test/x.git", "branch -m private");
  server = await connect(root);
});
afterAll(() => server.close());

const repo = (name) => makeRepo(join(root, name), { a: "a\n" });

function swap(path, make) {
  rmSync(path, { recursive: true, force: true });
  make(path);
}

const linkOut = (name) => (dir) => swap(join(dir, name), (path) => symlinkSync(join(outside, name), path));
const fifoAt = (name) => (dir) => swap(join(dir, name), (path) => Bun.spawnSync(["mkfifo", path]));
const configured = (text) => (dir) => appendFileSync(join(dir, ".git/config"), text());

const UNREADABLE = {
  "a gitdir pointer out of the roots": [
    (dir) => swap(join(dir, ".git"), (path) => writeFileSync(path, `gitdir: ${outside}/.git\n`)),
    "outside the workspace roots",
  ],
  "a commondir out of the roots": [
    (dir) => writeFiles(dir, { ".git/commondir": `${outside}/.git\n` }),
    "outside the workspace roots",
  ],
  "a linked .git": [linkOut(".git"), "outside the workspace roots"],
  "a linked config": [linkOut(".git/config"), "outside the workspace roots"],
  "a linked index": [linkOut(".git/index"), "outside the workspace roots"],
  "linked objects": [linkOut(".git/objects"), "outside the workspace roots"],
  "a linked HEAD": [linkOut(".git/HEAD"), "invalid name"],
  "an alternate out of the roots": [
    (dir) =>
      writeFiles(dir, {
        ".git/objects/info/alternates": `${outside}/.git/objects\n`,
        ".git/HEAD": `${run(outside, "rev-parse HEAD")}\n`,
      }),
    "borrows git objects from outside",
  ],
  "ignore rules out of the roots": [
    (dir) => configured(() => `[core]\nexcludesFile = ${outside}/rules\n`)(writeFiles(dir, { untracked: "" })),
    "outside the workspace roots",
  ],
  "a work tree elsewhere": [configured(() => `[core]\nworktree = ${root}\n`), "core.worktree"],
  "a bare repository": [configured(() => "[core]\nbare = true\n"), "bare"],
  "a config that includes itself": [configured(() => "[include]\npath = config\npath = config\n"), "includes itself"],
  "a malformed config": [configured(() => "[core\n"), "malformed at line"],
  "an unknown extension": [
    configured(() => "[core]\nrepositoryformatversion = 1\n[extensions]\nwarp = 9\n"),
    'extension "warp"',
  ],
  "a FIFO for an index": [fifoAt(".git/index"), "not a regular file"],
  "a FIFO for a HEAD": [fifoAt(".git/HEAD"), "not a regular file"],
  "an empty .git": [(dir) => swap(join(dir, ".git"), () => writeFiles(dir, { ".git/": "" })), "no readable HEAD"],
  "a truncated index": [
    (dir) => writeFiles(dir, { ".git/index": readFileSync(join(dir, ".git/index")).subarray(0, 70) }),
    "index is corrupt",
  ],
  "a HEAD that climbs out": [(dir) => writeFiles(dir, { ".git/HEAD": "ref: refs/../../a\n" }), "invalid name"],
};

test.each(Object.keys(UNREADABLE))(
  "%s gives null and the reason, and its files can still be searched",
  async (name) => {
    const [spoil, reason] = UNREADABLE[name];
    const dir = repo(name.replace(/\W+/g, "-"));
    spoil(dir);
    const vcs = await vcsOf(server, dir);
    expect(vcs).toMatchObject({ is_clean: null, partial: expect.stringContaining(reason) });
    const shown = await server.client.callTool({ name: "git", arguments: { project: dir, action: "show" } });
    expect(JSON.stringify([vcs, shown])).not.toMatch(/private|Unexpected/);
    expect((await server.json("search", { project: dir, query: "^a$" })).hits_returned).toBe(1);
  },
);

test("an include out of the roots is not read, and the reply says so", async () => {
  const dir = repo("includes");
  run(dir, `config include.path ${outside}/.git/config`);
  expect(await vcsOf(server, dir)).toMatchObject({
    remote: null,
    is_clean: true,
    partial: expect.stringContaining("includes a file outside"),
  });
});

test("a worktree is followed out of the roots only while its repository lists it", async () => {
  const dir = join(root, "worktree");
  run(outside, `worktree add -q -b shared ${dir}`);
  expect(await vcsOf(server, dir)).toMatchObject({ branch: "shared", is_clean: true });
  renameSync(dir, `${dir}-impostor`);
  expect(await vcsOf(server, `${dir}-impostor`)).toMatchObject({ branch: null, remote: null, is_clean: null });
});

/** Replaces the repository's objects with a pack of `entries`, each `[oid, bytes]`. */
function writePack(dir, entries) {
  const uint32 = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const fanout = Array.from({ length: 256 }, (_, byte) =>
    uint32(entries.filter(([oid]) => Number.parseInt(oid.slice(0, 2), 16) <= byte).length),
  );
  const offsets = entries.map((_, at) => 12 + Buffer.concat(entries.slice(0, at).map(([, bytes]) => bytes)).length);
  writeFiles(dir, {
    ".git/objects/pack/p.idx": Buffer.concat([
      ...fanout,
      ...entries.flatMap(([oid], at) => [uint32(offsets[at]), Buffer.from(oid, "hex")]),
      Buffer.alloc(40),
    ]),
    ".git/objects/pack/p.pack": Buffer.concat([
      Buffer.from("PACK"),
      uint32(2),
      uint32(entries.length),
      ...entries.map(([, bytes]) => bytes),
      Buffer.alloc(20),
    ]),
    ".git/HEAD": `${entries[0][0]}\n`,
  });
}

const [ONE, TWO] = ["1".repeat(40), "2".repeat(40)];
const deltaOn = (oid, delta) =>
  Buffer.concat([Buffer.of(0x70 | delta.length), Buffer.from(oid, "hex"), deflateSync(Buffer.from(delta))]);
const packed = (header, content) => Buffer.concat([Buffer.from(header), deflateSync(content)]);

test.each([
  [
    "a delta loop",
    [
      [ONE, deltaOn(TWO, [0, 0])],
      [TWO, deltaOn(ONE, [0, 0])],
    ],
    "a chain of deltas loops",
  ],
  [
    "a delta that claims a terabyte",
    [
      [ONE, deltaOn(TWO, [1, 0x80, 0x80, 0x80, 0x80, 0x80, 0x20])],
      [TWO, packed([0x11], "x")],
    ],
    "over the limit of 134217728",
  ],
  ["an object larger than it claims", [[ONE, packed([0x15], Buffer.alloc(5000))]], "longer than it claims"],
  ["an object under another's name", [[ONE, packed([0x11], "x")]], "does not match its name"],
])("%s is a clear error", async (name, entries, message) => {
  const dir = repo(name.replace(/\W+/g, "-"));
  writePack(dir, entries);
  expect(await server.error("git", { project: dir, action: "log" })).toContain(message);
});

test("a pack damaged while the server runs fails its own repository alone", async () => {
  const [dir, healthy] = [repo("damaged"), repo("healthy")];
  run(dir, "gc -q");
  expect((await vcsOf(server, dir)).is_clean).toBe(true);
  const pack = join(
    dir,
    ".git/objects/pack",
    readdirSync(join(dir, ".git/objects/pack")).find((name) => name.endsWith(".pack")),
  );
  chmodSync(pack, 0o644);
  writeFileSync(pack, readFileSync(pack).fill(0x55, 20));
  expect(await server.error("git", { project: dir, action: "show" })).toContain("pack is corrupt");
  expect((await vcsOf(server, healthy)).is_clean).toBe(true);
});

test("content over a limit is refused, or left out of a diff, with the limit", () => {
  const dir = repo("large");
  commit(dir, { a: "line\n".repeat(1000) });
  const ask = (args) =>
    call(root, "git", { project: dir, action: "show", ...args }, { config: { limits: { git_object_bytes: 2000 } } });
  expect(() => ask({ relative_path: "a" })).toThrow("5000 bytes is over the limit of 2000");
  expect(ask().partial[0]).toMatch(/lines of "a" are not shown.*limit of 2000/);
});

test("a few trees that spell a billion paths end in an error", async () => {
  const dir = repo("bomb");
  let entry = `100644 blob ${run(dir, "rev-parse HEAD:a")}`;
  for (let depth = 0; depth < 5; depth++) {
    const stdin = Array.from({ length: 64 }, (_, n) => `${entry}\t${n}\n`).join("");
    entry = `040000 tree ${git(dir, ["mktree"], { stdin }).trim()}`;
  }
  const revision = run(dir, `commit-tree -m Bomb ${entry.split(" ")[2]}`);
  expect(await server.error("git", { project: dir, action: "show", revision })).toContain("files differ; narrow it");
});
