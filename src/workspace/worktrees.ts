// The little that discovery must know of git's layouts: which folders are linked worktrees, and which only hold some.
import { join, resolve } from "node:path";
import { readHead, tryLstat } from "../base/files.ts";
import { isWithin } from "../base/paths.ts";

const HEAD_BYTES = 4096;
const BARE_SETTING = /^[ \t]*bare[ \t]*(?:=[ \t]*(?:true|yes|on|1)[ \t]*)?(?:[#;].*)?$/im;

/** Empty when the file cannot be read: the git layer reports that, once the project is opened. */
function startOf(path: string): string {
  try {
    return readHead(path, HEAD_BYTES).toString();
  } catch {
    return "";
  }
}

function gitDirOf(directory: string): string | undefined {
  const marker = join(directory, ".git");
  const stats = tryLstat(marker);
  if (!stats?.isFile()) return stats && marker;
  const pointer = /^gitdir: ([^\r\n\0]+)/.exec(startOf(marker))?.[1];
  return pointer && resolve(directory, pointer);
}

/** A submodule has a `.git` file too, but only a worktree's git directory has a `commondir`. */
export function isLinkedWorktree(directory: string): boolean {
  const gitDir = gitDirOf(directory);
  return gitDir !== undefined && !isWithin(directory, gitDir) && tryLstat(join(gitDir, "commondir")) !== undefined;
}

/** Whether the folder's `.git` is, or points to, a bare repository inside it, as in `app/.bare` beside `app/main`. */
export function holdsBareClone(directory: string): boolean {
  const gitDir = gitDirOf(directory);
  if (gitDir === undefined || !isWithin(directory, gitDir)) return false;
  // An ordinary clone is told by two stats, so that discovery opens no file in it.
  if (tryLstat(join(gitDir, "index")) && !tryLstat(join(gitDir, "worktrees"))) return false;
  return ["config", "config.worktree"].some((name) => BARE_SETTING.test(startOf(join(gitDir, name))));
}

/** Those of `candidates` that are worktrees inside the folder of a bare clone. */
export function worktreesIn<Item extends { path: string }>(bareClone: string, candidates: readonly Item[]): Item[] {
  return candidates.filter(({ path }) => isWithin(bareClone, path) && isLinkedWorktree(path));
}

/** What the folder of a bare clone stands for: the worktree on its default branch, or else all of them. */
export function defaultWorktrees<Item extends { path: string }>(folder: string, candidates: readonly Item[]): Item[] {
  if (!holdsBareClone(folder)) return [];
  const headOf = (directory: string): string => startOf(join(gitDirOf(directory) ?? directory, "HEAD"));
  const worktrees = worktreesIn(folder, candidates);
  const onDefaultBranch = worktrees.filter(({ path }) => headOf(path) === headOf(folder));
  return onDefaultBranch.length > 0 ? onDefaultBranch : worktrees;
}
