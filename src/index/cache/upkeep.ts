import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isGone, tryLstat } from "../../base/files.ts";
import { type CachedIndex, cachedIndexes, indexesDirectory, removeFolder } from "./folder.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** Its mtime is when the cache was last pruned. */
const MARKER = "last-pruned";

export interface Removal extends CachedIndex {
  reason: "its repository is gone" | "another version made it" | "the cache is over its size";
}

/** Removes the indexes that nothing will use again, then the least recently used until the rest fit. */
export function pruneCache(cacheDir: string, maxBytes: number): Removal[] {
  const indexes = cachedIndexes(cacheDir);
  const removals: Removal[] = [];
  let bytes = 0;
  for (const index of indexes) {
    let reason = whyUseless(index);
    if (!reason) {
      // The latest stays whatever its size: without it, every command would start from nothing.
      if (bytes > 0 && bytes + index.bytes > maxBytes) reason = "the cache is over its size";
      bytes += index.bytes;
    }
    if (!reason) continue;
    removeFolder(index.folder);
    removals.push({ ...index, reason });
  }
  if (indexes.length > 0) writeFileSync(join(indexesDirectory(cacheDir), MARKER), "\n");
  return removals;
}

export function wasPrunedToday(cacheDir: string): boolean {
  return Date.now() - (tryLstat(join(indexesDirectory(cacheDir), MARKER))?.mtimeMs ?? 0) < DAY_MS;
}

function whyUseless({ repository, isCurrentFormat, lastUsedMs }: CachedIndex): Removal["reason"] | undefined {
  if (repository !== undefined && isGone(repository)) return "its repository is gone";
  // A server of the other version may still be running.
  return !isCurrentFormat && Date.now() - lastUsedMs > DAY_MS ? "another version made it" : undefined;
}
