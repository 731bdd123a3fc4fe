import { lstatSync, type Stats, statSync } from "node:fs";
import { isMissing } from "./errors.ts";

/** A sweep of a large workspace meets each path once anyway, and keeping all its results would only fill memory. */
const MAX_PATHS = 8192;

/** One call's `lstat` results. Its caches check the same paths, and this way the disk is asked about each once. */
export class StatCache {
  private readonly known = new Map<string, Stats | null>();

  /** Undefined when nothing is there. Any other failure is thrown. */
  lstat(path: string): Stats | undefined {
    const known = this.known.get(path);
    if (known !== undefined) return known ?? undefined;
    const stats = unlessMissing(lstatSync, path);
    if (this.known.size < MAX_PATHS) this.known.set(path, stats ?? null);
    return stats;
  }

  /** The same, following a link. */
  stat(path: string): Stats | undefined {
    const stats = this.lstat(path);
    return stats?.isSymbolicLink() ? unlessMissing(statSync, path) : stats;
  }

  /** Also undefined when the path cannot be reached. */
  tryLstat(path: string, look: "lstat" | "stat" = "lstat"): Stats | undefined {
    try {
      return this[look](path);
    } catch {
      return undefined;
    }
  }

  tryStat(path: string): Stats | undefined {
    return this.tryLstat(path, "stat");
  }
}

function unlessMissing(look: typeof lstatSync, path: string): Stats | undefined {
  try {
    return look(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
