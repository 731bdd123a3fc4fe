import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll, git, makeRepo } from "../support/git.ts";
import { call } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const [major, minor] = git(scratchDir(), ["version"]).match(/\d+/g).map(Number);
export const gitIsAtLeast = (wantedMinor) => major > 2 || minor >= wantedMinor;
export const hasReftable = gitIsAtLeast(45);

export const numbered = (count, label = "line") =>
  Array.from({ length: count }, (_, n) => `${label} ${n + 1}\n`).join("");

/** Runs git commands that are written as one string each. */
export function run(dir, ...commands) {
  return commands
    .map((command) => git(dir, command.split(" ")))
    .at(-1)
    .trim();
}

export function commit(dir, files, message) {
  writeFiles(dir, files);
  commitAll(dir, message);
  return run(dir, "rev-parse HEAD");
}

/** A history with edits, a rename, a merge and both kinds of tag. */
export function makeHistory(dir, initFlags = []) {
  makeRepo(
    dir,
    { "a.txt": numbered(40), "src/old.txt": numbered(30, "old"), "docs/deep/guide.md": "guide\n" },
    initFlags,
  );
  run(dir, "tag -a v1 -m First", "checkout -q -b topic");
  commit(dir, { "a.txt": numbered(40).replace("line 5\n", "five\n") }, "Edit on a branch");
  run(dir, "checkout -q main", "mv src/old.txt src/new.txt");
  commit(dir, { "src/new.txt": numbered(32, "old"), "a.txt": numbered(42) }, "Rename\nover two lines\n\nBody");
  run(dir, "merge -q topic -m Merge", "tag light");
  commit(dir, { "b.txt": "b\n" }, "Add b");
  return dir;
}

/** What the oracle needs in order to question one repository through the compiled executable. */
export function subjectAt(root, dir, options) {
  return {
    scratch: scratchDir(),
    git: (args, gitOptions) => git(dir, ["-c", "core.quotePath=false", ...args], gitOptions),
    ask: (args) => call(root, "git", { project: dir, ...args }, options),
  };
}

export const porcelain = (dir, env) => git(dir, ["--no-optional-locks", "status", "--porcelain", "-z"], { env });

/** Every file below `dir`, with its time and a hash of its bytes. */
export function snapshot(dir) {
  return readdirSync(dir, { recursive: true })
    .sort()
    .map((path) => {
      const stats = lstatSync(join(dir, path));
      return `${path} ${stats.mtimeMs} ${stats.isFile() ? Bun.hash(readFileSync(join(dir, path))) : ""}`;
    });
}

/** The `vcs` of `project_info`, with the reply's `partial` as one text. */
export async function vcsOf(server, dir) {
  const { vcs, partial = [] } = await server.json("project_info", { name: dir });
  return { ...vcs, partial: partial.join(" ") };
}
