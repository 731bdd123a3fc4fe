import { basename, dirname, join, resolve } from "node:path";
import { LensError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import { readConfigFile } from "./config-file.ts";
import type { GitFiles } from "./files.ts";

const POINTER_BYTES = 8192;

/** Where a repository keeps its files. All three are real paths. */
export interface Layout {
  workTree: string;
  /** Holds HEAD and the index. */
  gitDir: string;
  /** Holds objects, branches and config; it differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

function readPointer(files: GitFiles, path: string): string | undefined {
  return files.text(path, POINTER_BYTES)?.replace(/[\r\n]+$/, "");
}

function realDirectory(files: GitFiles, path: string): string {
  const found = files.locate(path);
  if (found?.stats.isDirectory()) return found.realPath;
  throw new LensError('Its .git points to a folder that is not there; if it was moved, run "git worktree repair".');
}

function findGitDir(files: GitFiles, anywhere: GitFiles, workTree: string): string {
  const dotGit = join(workTree, ".git");
  const found = anywhere.locate(dotGit);
  if (!found) throw new LensError("It has no .git, so it is not a git repository.");
  if (found.stats.isDirectory()) return found.realPath;
  const pointer = readPointer(files, dotGit);
  if (!pointer?.startsWith("gitdir: "))
    throw new LensError('Its .git file has no "gitdir:" line; repair or remove it.');
  return realDirectory(anywhere, resolve(workTree, pointer.slice("gitdir: ".length)));
}

/** Whether the git directory names this work tree as its own, as that of a linked worktree or a submodule does. */
function pointsBack(anywhere: GitFiles, { workTree, gitDir, commonDir }: Layout, maxBytes: number): boolean {
  const isWorkTree = (path: string): boolean => anywhere.locate(resolve(gitDir, path))?.realPath === workTree;
  if (gitDir !== commonDir) {
    const dotGit = dirname(gitDir) === join(commonDir, "worktrees") && readPointer(anywhere, join(gitDir, "gitdir"));
    return !!dotGit && basename(dotGit) === ".git" && isWorkTree(dirname(dotGit));
  }
  const settings = ["config", "config.worktree"].flatMap((name) =>
    readConfigFile(anywhere, join(gitDir, name), maxBytes),
  );
  const claimed = settings.findLast(({ key }) => key === "core.worktree")?.value;
  return !!claimed && isWorkTree(claimed);
}

/** Finds the git directories of `path`, and a reader for them. They may lie outside the roots only if they point back. */
export function locateRepository(roots: GitFiles, path: string, maxBytes: number): { layout: Layout; files: GitFiles } {
  const anywhere = roots.allowing();
  const workTree = realDirectory(anywhere, path);
  const gitDir = findGitDir(roots, anywhere, workTree);
  const common = readPointer(roots.mayRead(gitDir) ? roots : anywhere, join(gitDir, "commondir"));
  const layout = { workTree, gitDir, commonDir: common ? realDirectory(anywhere, resolve(gitDir, common)) : gitDir };
  if (roots.mayRead(gitDir) && roots.mayRead(layout.commonDir)) return { layout, files: roots };
  if (roots.mayRead(gitDir) || !pointsBack(anywhere, layout, maxBytes)) {
    throw new LensError(
      "Its .git points outside the workspace roots, to a repository that does not list it as a worktree; " +
        "add that repository's folder as a root.",
    );
  }
  return {
    layout,
    files: roots.allowing((realPath) => isWithin(layout.commonDir, realPath) || roots.mayRead(realPath)),
  };
}
