import { basename, dirname, join, resolve } from "node:path";
import { LensError } from "../../base/errors.ts";
import { tryLstat } from "../../base/files.ts";
import type { Limits } from "../../base/limits.ts";
import { isWithin, resolveLinks } from "../../base/paths.ts";
import { displayPath, isSafePath } from "../paths.ts";
import { Config } from "./config.ts";
import { readConfigFile } from "./config-file.ts";
import type { GitFiles } from "./files.ts";
import { readFormat } from "./format.ts";
import { readIndex } from "./index-file.ts";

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

/**
 * `--separate-git-dir` leaves no pointer back to the work tree. Its index does record the inode and time of each staged
 * file, which a repository that merely points at it cannot forge.
 */
function hasStagedFrom(anywhere: GitFiles, { workTree, gitDir }: Layout, config: Config, maxBytes: number): boolean {
  return readIndex(anywhere, gitDir, readFormat(config).hash, maxBytes).entries.some((entry) => {
    const path = join(workTree, displayPath(entry.path));
    const stats = isSafePath(entry.path) ? tryLstat(path) : undefined;
    return stats?.isFile() && entry.wasStagedFrom(stats) && resolveLinks(path) === path;
  });
}

/** Whether the git directory knows this work tree as its own: a linked worktree, a submodule, or one it was split from. */
function pointsBack(anywhere: GitFiles, layout: Layout, limits: Limits): boolean {
  const { workTree, gitDir, commonDir } = layout;
  const isWorkTree = (path: string): boolean => anywhere.locate(resolve(gitDir, path))?.realPath === workTree;
  if (gitDir !== commonDir) {
    const dotGit = dirname(gitDir) === join(commonDir, "worktrees") && readPointer(anywhere, join(gitDir, "gitdir"));
    return !!dotGit && basename(dotGit) === ".git" && isWorkTree(dirname(dotGit));
  }
  const settings = ["config", "config.worktree"].flatMap((name) =>
    readConfigFile(anywhere, join(gitDir, name), limits.metadata_bytes),
  );
  const config = new Config(settings);
  const claimed = config.text("core.worktree");
  return claimed ? isWorkTree(claimed) : hasStagedFrom(anywhere, layout, config, limits.read_bytes);
}

/** Finds the git directories of `path`, and a reader for them. They may lie outside the roots only if they point back. */
export function locateRepository(roots: GitFiles, path: string, limits: Limits): { layout: Layout; files: GitFiles } {
  const anywhere = roots.allowing();
  const workTree = realDirectory(anywhere, path);
  const gitDir = findGitDir(roots, anywhere, workTree);
  const common = readPointer(roots.mayRead(gitDir) ? roots : anywhere, join(gitDir, "commondir"));
  const layout = { workTree, gitDir, commonDir: common ? realDirectory(anywhere, resolve(gitDir, common)) : gitDir };
  if (roots.mayRead(gitDir) && roots.mayRead(layout.commonDir)) return { layout, files: roots };
  if (roots.mayRead(gitDir) || !pointsBack(anywhere, layout, limits)) {
    throw new LensError(
      "Its .git points outside the workspace roots, to a repository that does not list it as a worktree; " +
        "add that repository's folder as a root, or if it is this folder's own, set its core.worktree.",
    );
  }
  return {
    layout,
    files: roots.allowing((realPath) => isWithin(layout.commonDir, realPath) || roots.mayRead(realPath)),
  };
}
