import picomatch from "picomatch";
import { pathAndAncestors } from "../base/paths.ts";

const CASE_BLIND_PLATFORM = process.platform === "darwin" || process.platform === "win32";

/** One test for a list of globs from the config. Parentheses are literal, as in `(auth)/page.tsx`. */
export function anyGlob(globs: readonly string[], ignoreCase: boolean): (path: string) => boolean {
  const tidied = globs.map((glob) => glob.replace(/^\.?\/|\/+$/g, "").replace(/(?<!\\)[()]/g, "\\$&")).filter(Boolean);
  return tidied.length === 0 ? () => false : picomatch(tidied, { dot: true, nonegate: true, nocase: ignoreCase });
}

/** A directory that the user opened to us, less what they excluded. */
export class Root {
  /** Whether `exclude` names this root-relative path itself. Walks use it, having already passed its parents. */
  readonly excludesEntry: (path: string) => boolean;
  readonly hasExcludes: boolean;

  constructor(
    /** Absolute, with links resolved. */
    readonly path: string,
    exclude: readonly string[] | ((path: string) => boolean),
  ) {
    this.excludesEntry = typeof exclude === "function" ? exclude : anyGlob(exclude, CASE_BLIND_PLATFORM);
    this.hasExcludes = exclude.length > 0;
  }

  /** Whether this root-relative path, or a folder above it, is excluded. */
  excludes(path: string): boolean {
    return this.hasExcludes && pathAndAncestors(path).some((step) => this.excludesEntry(step));
  }
}
