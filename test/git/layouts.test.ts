import { afterAll, beforeAll, expect, test } from "bun:test";
import { chmodSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import {
  barePatch,
  blamePair,
  filePair,
  logPair,
  refsPair,
  statusPair,
  treeAfter,
} from "../../scripts/verify/git-oracle.ts";
import { git } from "../support/git.ts";
import { connect } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { commit, hasReftable, makeHistory, numbered, porcelain, run, snapshot, subjectAt } from "./support.ts";

const root = scratchDir();
let server;
let origin;
beforeAll(async () => {
  origin = makeHistory(join(root, "origin"));
  server = await connect(root);
});
afterAll(() => server.close());

/** A clone that is one commit ahead of its upstream and one behind, after `commands`. */
const cloned =
  (flags, ...commands) =>
  (dir) => {
    run(root, ["clone -q", ...flags, flags.includes("--depth=3") ? `file://${origin}` : origin, dir].join(" "));
    run(dir, "reset -q --hard HEAD~1");
    commit(dir, { "local.txt": "local\n" }, "Local work");
    if (commands.length > 0) run(dir, ...commands);
  };

const manyRefs = (dir) => {
  const head = run(dir, "rev-parse HEAD");
  const stdin = Array.from({ length: 600 }, (_, n) => `create refs/tags/bulk/${n} ${head}\n`).join("");
  git(dir, ["update-ref", "--stdin"], { stdin });
};

const LAYOUTS = {
  loose: cloned([]),
  packed: cloned([], "gc -q --aggressive"),
  "named deltas and index v1": cloned([], "-c repack.useDeltaBaseOffset=false -c pack.indexVersion=1 repack -adfq"),
  "64-bit offsets": (dir) => {
    cloned([], "repack -adq")(dir);
    const pack = readdirSync(join(dir, ".git/objects/pack")).find((name) => name.endsWith(".pack"));
    rmSync(join(dir, ".git/objects/pack", pack.replace(/pack$/, "idx")));
    run(dir, `index-pack --index-version=2,64 .git/objects/pack/${pack}`);
  },
  "multi-pack index and commit graph": cloned(
    [],
    "repack -dq",
    "multi-pack-index write",
    "commit-graph write --reachable",
  ),
  alternates: cloned(["--shared"]),
  shallow: cloned(["--depth=3"]),
  detached: cloned([], "checkout -q --detach"),
  replaced: cloned([], "replace --graft HEAD~1 v1"),
  "index v4 with no checksum": cloned([], "config index.skipHash true", "update-index --index-version 4"),
  "index v3": cloned(
    [],
    "update-index --skip-worktree docs/deep/guide.md",
    "update-index --assume-unchanged local.txt",
  ),
  "split index": cloned([], "config splitIndex.maxPercentChange 100", "update-index --split-index"),
  "untracked cache": cloned([], "update-index --untracked-cache", "status"),
  "sparse checkout": cloned([], "sparse-checkout set --no-sparse-index src"),
  "sparse index": cloned([], "sparse-checkout set --sparse-index src"),
  "separate git dir": cloned([`--separate-git-dir=${join(root, ".separate")}`]),
  "linked worktree": (dir) => run(origin, `worktree add -q -b linked --track ${dir} main`),
  "SHA-256": (dir) => run(makeHistory(dir, ["--object-format=sha256"]), "repack -dq"),
  reftable: (dir) => {
    cloned(["--ref-format=reftable"])(dir);
    manyRefs(dir);
    run(dir, "pack-refs", "tag -d bulk/7", "branch late");
  },
  "reftable worktree with SHA-256": (dir) =>
    run(
      makeHistory(`${dir}-main`, ["--ref-format=reftable", "--object-format=sha256"]),
      `worktree add -q -b linked ${dir}`,
    ),
};

async function expectSameFacts(dir) {
  const include = ["branch", "is_clean", "remote", "ahead_behind", "last_commit"];
  const { rows, partial } = await server.json("list_projects", { include });
  const maybe = (command) => git(dir, command.split(" "), { mayFail: true }).trim() || null;
  const [sha, date, subject] = run(dir, "log -1 --format=%H%n%aI%n%s").split("\n");
  expect(partial).toBeUndefined();
  expect(rows.find(([name]) => join(root, name) === dir).slice(3)).toEqual([
    maybe("rev-parse --abbrev-ref HEAD"),
    porcelain(dir) === "",
    maybe("config remote.origin.url"),
    maybe("rev-list --left-right --count HEAD...@{upstream}")?.split("\t").map(Number) ?? null,
    [sha.slice(0, 10), date.replace("+00:00", "Z"), subject],
  ]);
}

for (const [name, build] of Object.entries(LAYOUTS)) {
  test.skipIf(name.includes("reftable") && !hasReftable)(
    `${name}: every answer is git's, and .git is untouched`,
    async () => {
      const dir = join(root, name.replace(/\W+/g, "-"));
      build(dir);
      const subject = subjectAt(root, dir);
      utimesSync(join(dir, "a.txt"), 1e9, 1e9);
      await expectSameFacts(dir);

      writeFiles(dir, { "src/staged.txt": "staged\n", "src/new.txt": `first\n${numbered(32, "old")}` });
      run(dir, "add src", "mv a.txt moved.txt");
      writeFiles(dir, { "moved.txt": numbered(43), "new/file": "x", "src/intent.txt": "intent\n" });
      run(dir, "add -N src/intent.txt");
      chmodSync(join(dir, "src/staged.txt"), 0o755);

      const gitDir = run(dir, "rev-parse --path-format=absolute --git-common-dir");
      const before = snapshot(gitDir);
      const diff = (args) => server.text("git", { project: dir, action: "diff", ...args });
      const [unstaged, staged, againstOld] = [
        await diff(),
        await diff({ staged: true }),
        await diff({ revision: "HEAD~2" }),
      ];
      for (const action of ["status", "log", "blame", "show", "refs"])
        await diff({ action, relative_path: "src/new.txt" });
      expect(snapshot(gitDir)).toEqual(before);

      await expectSameFacts(dir);
      for (const [ours, theirs] of [
        await statusPair(subject),
        await refsPair(subject),
        await logPair(subject),
        await logPair(subject, "HEAD", "a.txt"),
        await filePair(subject, "HEAD~1", "a.txt"),
        await blamePair(subject, "src/new.txt"),
      ]) {
        expect(ours).toEqual(theirs);
      }
      expect(barePatch(unstaged)).toBe(barePatch(subject.git(["diff"])));
      expect(barePatch(againstOld)).toBe(barePatch(subject.git(["diff", "HEAD~2"])));
      expect(treeAfter(subject, "HEAD", staged)).toBe(run(dir, "write-tree"));
    },
  );
}
