import { isAbsolute, join, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { expandUserPath, joinRelative, pathAndAncestors, resolveLinks } from "../base/paths.ts";
import { isUnchanged, type Stamp, stampOf } from "../base/stamp.ts";
import type { StatCache } from "../base/stat-cache.ts";
import { readRootExcludes } from "./config-file.ts";

const CASE_BLIND_PLATFORM = process.platform === "darwin" || process.platform === "win32";

/** One test for a list of globs from the config. Parentheses are literal, as in `(auth)/page.tsx`. */
export function anyGlob(globs: readonly string[], ignoreCase: boolean): (path: string) => boolean {
  const tidied = globs.map((glob) => glob.replace(/^\.?\/|\/+$/g, "").replace(/(?<!\\)[()]/g, "\\$&")).filter(Boolean);
  return tidied.length === 0 ? () => false : picomatch(tidied, { dot: true, nonegate: true, nocase: ignoreCase });
}

export interface ExcludePattern {
  written: string;
  /** What a glob on the absolute path stands for. With `written`, it tells a stored listing whether the pattern is the same. */
  absolute?: string[];
  /** Takes a path from the root. The empty path is the root itself. */
  matches(path: string): boolean;
}

/**
 * A glob on the path from the root, or on the absolute path when it is spelled as a root can be: absolute, from `~`, as
 * a file URL, or from the folder `from` by `../`. A leading slash also stands for the root, as in a `.gitignore`.
 */
export function excludePattern(written: string, rootPath: string, from: string = rootPath): ExcludePattern {
  const inRoot = anyGlob([written], CASE_BLIND_PLATFORM);
  const expanded = expandUserPath(written);
  if (!isAbsolute(expanded) && !/^\.\.[\\/]/.test(expanded))
    return { written, matches: (path) => path !== "" && inRoot(path) };
  const slashed = (path: string): string => path.replaceAll(sep, "/").replace(/^\//, "");
  const spelled = resolve(from, expanded);
  // The root's links are resolved, so the pattern's must be too.
  const absolute = [spelled, resolveLinks(spelled)];
  const onDisk = anyGlob(absolute.map(slashed), CASE_BLIND_PLATFORM);
  const top = slashed(rootPath);
  const coversRoot = pathAndAncestors(top).some((step) => onDisk(step));
  return {
    written,
    absolute,
    matches: (path) => coversRoot || (path !== "" && (inRoot(path) || onDisk(joinRelative(top, path)))),
  };
}

/** A directory that the user opened to us, less what they excluded. */
export class Root {
  patterns: readonly ExcludePattern[];
  /** Counts the changes to `patterns`, for whatever remembers a verdict of theirs. */
  version = 0;
  private ownStamp: Stamp | undefined;

  constructor(
    /** Absolute, with links resolved. */
    readonly path: string,
    private readonly fixed: readonly ExcludePattern[],
  ) {
    this.patterns = fixed;
  }

  get hasExcludes(): boolean {
    return this.patterns.length > 0;
  }

  /** Whether `exclude` names this root-relative path itself. Walks use it, having already passed its parents. */
  excludesEntry(path: string): boolean {
    return this.patterns.some(({ matches }) => matches(path));
  }

  /** Whether this root-relative path, or a folder above it, is excluded. */
  excludes(path: string): boolean {
    return this.hasExcludes && ["", ...pathAndAncestors(path)].some((step) => this.excludesEntry(step));
  }

  /** Takes in the root's own config file as it is now. Throws while that is invalid, so that nothing it hid is shown. */
  refresh(disk: StatCache): void {
    const file = join(this.path, ".project-lens.json");
    const stats = disk.tryStat(file);
    if (isUnchanged(this.ownStamp, stats)) return;
    const own = stats ? readRootExcludes(file) : [];
    this.ownStamp = stats && stampOf(stats);
    const before = this.patterns.slice(this.fixed.length).map(({ written }) => written);
    if (Bun.deepEquals(own, before)) return;
    this.patterns = [...this.fixed, ...own.map((written) => excludePattern(written, this.path))];
    this.version++;
  }
}
