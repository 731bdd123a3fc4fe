import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { checkout } from "../../build/pack.ts";

/** Runs a command that must succeed, and returns its stdout. */
export function run(command: string[], cwd: string): string {
  const { success, stdout, stderr } = Bun.spawnSync(command, { cwd, stdin: "ignore" });
  if (!success) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  return stdout.toString();
}

/** A file is taken as a ready executable. A commit is built once, under `scratch`, and kept in `.tools/builds`. */
export function executableOf(revision: string, scratch: string): string {
  if (statSync(revision, { throwIfNoEntry: false })?.isFile()) return resolve(revision);
  const commit = run(["git", "rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`], checkout).trim();
  const kept = join(checkout, ".tools/builds", commit, "project-lens");
  if (existsSync(kept)) return kept;

  console.error(`Building ${commit}`);
  const [exported, archive] = [join(scratch, "export"), join(scratch, "export.tar")];
  mkdirSync(exported);
  run(["git", "archive", "--output", archive, commit], checkout);
  run(["tar", "-xf", archive], exported);
  const isSame = (file: string): boolean =>
    readFileSync(join(exported, file)).equals(readFileSync(join(checkout, file)));
  // A change to either file makes the commit's scripts install packages, which must not happen in this checkout.
  if (["bun.lock", "package.json"].every(isSame))
    symlinkSync(join(checkout, "node_modules"), join(exported, "node_modules"));
  run([join(exported, "scripts/run"), "--version"], exported);

  mkdirSync(dirname(kept), { recursive: true });
  const draft = `${kept}.${process.pid}`;
  copyFileSync(join(exported, "dist/project-lens"), draft);
  renameSync(draft, kept);
  return kept;
}
