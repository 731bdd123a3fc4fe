import { type Dirent, readdirSync, realpathSync, type Stats } from "node:fs";
import { basename } from "node:path";
import { isMissing, LensError, reasonOf } from "../../base/errors.ts";
import { readRegularFile } from "../../base/files.ts";
import { Lru } from "../../base/lru.ts";
import { isUnchanged, type Stamp, stampOf } from "../../base/stamp.ts";
import type { StatCache } from "../../base/stat-cache.ts";
import { quoted } from "../../base/text.ts";

const FILE_CACHE_BYTES = 32 * 1024 * 1024;
const ENTRY_OVERHEAD_BYTES = 512;
/**
 * A sweep of more indexes than fit would push out each one just before it is needed again. So a full cache takes only
 * one in this many of the large values that are new to it.
 */
const ADMIT_EVERY = 8;
const LARGE_BYTES = 32 * 1024;

/** One sort of file: how it is parsed, and how much of it may be read. */
export interface FileFormat<Value> {
  /** Tells apart the cache entries of one path. It must cover whatever else `parse` depends on. */
  name: string;
  maxBytes: number;
  /** Bytes of memory that the parsed value takes for each byte of the file. */
  expansion?: number;
  parse: (bytes: Buffer, stats: Stats) => Value;
}

/** Values made from files and folders, each served only while its source is unchanged. */
export class FileCache {
  private readonly entries = new Lru<string, { stamp: Stamp; value: unknown }>(FILE_CACHE_BYTES);
  private crowded = 0;

  get<Value>(key: string, stats: Stats, weight: number, make: () => Value): Value {
    const entry = this.entries.get(key);
    if (entry && isUnchanged(entry.stamp, stats)) return entry.value as Value;
    const stamp = stampOf(stats);
    const value = make();
    const isCrowding = !entry && weight > LARGE_BYTES && !this.entries.hasRoomFor(weight);
    if (isCrowding && ++this.crowded % ADMIT_EVERY !== 0) return value;
    // The cap lets the index of one huge repository stay without pushing out everything else.
    this.entries.set(key, { stamp, value }, Math.min(weight + ENTRY_OVERHEAD_BYTES, FILE_CACHE_BYTES * 0.6));
    return value;
  }

  /** The parsed content of the regular file that `stats` describes. */
  load<Value>(path: string | Buffer, stats: Stats, format: FileFormat<Value>): Value {
    const key = `${format.name}:${typeof path === "string" ? path : path.toString("hex")}`;
    const read = (): Buffer => attempt(path, () => readRegularFile(path as string, format.maxBytes));
    return this.get(key, stats, stats.size * (format.expansion ?? 4), () => format.parse(read(), stats));
  }
}

export class OutsideRootsError extends LensError {}

/** Runs a file-system call, and turns its failure into a sentence. */
export function attempt<Result>(path: string | Buffer, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw new LensError(`Cannot read git's ${quoted(basename(path.toString()))}: ${reasonOf(error)}.`, {
      cause: error,
    });
  }
}

/** A call looks at a path once and shares the result, so its links need be resolved only once too. */
const realPaths = new WeakMap<Stats, string>();

/** Reads git's own files, following links only to where `mayRead` allows. A missing file is undefined. */
export class GitFiles {
  constructor(
    readonly cache: FileCache,
    readonly mayRead: (realPath: string) => boolean,
    readonly disk: StatCache,
  ) {}

  /** A reader for other places; by default, for any. */
  allowing(mayRead: GitFiles["mayRead"] = () => true): GitFiles {
    return new GitFiles(this.cache, mayRead, this.disk);
  }

  locate(path: string): { realPath: string; stats: Stats } | undefined {
    const found = attempt(path, () => {
      try {
        const stats = this.disk.stat(path);
        return stats && { realPath: realPaths.getOrInsertComputed(stats, () => realpathSync.native(path)), stats };
      } catch (error) {
        if (isMissing(error)) return undefined;
        throw error;
      }
    });
    if (!found || this.mayRead(found.realPath)) return found;
    throw new OutsideRootsError(
      `Git's ${quoted(basename(path))} leads outside the workspace roots; add its folder as a root to have it read.`,
    );
  }

  load<Value>(path: string, format: FileFormat<Value>): Value | undefined {
    const found = this.locate(path);
    return found && this.cache.load(found.realPath, found.stats, format);
  }

  text(path: string, maxBytes: number): string | undefined {
    return this.load(path, { name: "text", maxBytes, expansion: 1, parse: (bytes) => bytes.toString() });
  }

  /** Empty when no folder is there. */
  list(path: string): Dirent[] {
    this.disk.enter(path);
    const found = this.locate(path);
    return found?.stats.isDirectory() ? attempt(path, () => readdirSync(found.realPath, { withFileTypes: true })) : [];
  }
}
