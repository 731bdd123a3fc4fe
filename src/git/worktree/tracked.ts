import { type ByteString, foldCase, isAscii, toByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { folderOf } from "../../base/paths.ts";
import { corrupt } from "../errors.ts";
import { collectChanges, diffTrees, type StoredVersion } from "../history/tree.ts";
import { diskPath, displayPath, isSafePath } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { IndexEntry } from "../storage/index-entry.ts";
import type { Index } from "../storage/index-file.ts";
import { Mode } from "../storage/modes.ts";

/** How the file system may spell a tracked name differently. */
interface Spelling {
  ignoreCase: boolean;
  precompose: boolean;
}

/** The index's paths, to be asked about names that were found on the disk. */
export class TrackedSet {
  private readonly files = new Map<ByteString, IndexEntry>();
  private readonly directories = new Set<ByteString>();

  constructor(
    readonly entries: readonly IndexEntry[],
    private readonly spelling: Spelling,
    /** Equal for sets that give the same answers. */
    readonly version: string,
  ) {
    for (const entry of entries) {
      const key = this.keyOf(entry.path);
      this.files.set(key, entry);
      for (let parent = folderOf(key); !this.directories.has(parent); parent = folderOf(parent))
        this.directories.add(parent);
    }
  }

  entryAt(path: ByteString): IndexEntry | undefined {
    return this.files.get(this.keyOf(path));
  }

  hasBelow(directory: ByteString): boolean {
    return this.directories.has(this.keyOf(directory));
  }

  isSubmodule(path: ByteString): boolean {
    return this.entryAt(path)?.mode === Mode.submodule;
  }

  private keyOf(path: ByteString): ByteString {
    const composed =
      this.spelling.precompose && !isAscii(path) ? toByteString(displayPath(path).normalize("NFC")) : path;
    return this.spelling.ignoreCase ? foldCase(composed) : composed;
  }
}

const sparseDirectories = new WeakMap<Index, IndexEntry[]>();
const trackedSets = new WeakMap<Index, TrackedSet>();

function filesOfSparseDirectory(job: Job, repo: Repository, directory: IndexEntry): IndexEntry[] {
  return collectChanges(job, diffTrees(job, repo, [undefined, directory.oid], "", directory.path.slice(0, -1))).map(
    ({ path, after }) => {
      if (!isSafePath(path)) throw corrupt("index", "a path leaves the work tree");
      const { mode, oid } = after as StoredVersion;
      return IndexEntry.unlisted(path, mode, oid);
    },
  );
}

/** A sparse index holds an absent directory as one entry. One that has appeared on the disk is opened up, as git does. */
export function trackedSetOf(job: Job, repo: Repository): TrackedSet {
  const { index, config } = repo;
  const spelling = {
    ignoreCase: config.flag("core.ignorecase") ?? false,
    precompose: process.platform === "darwin" && (config.flag("core.precomposeunicode") ?? false),
  };
  const present = sparseDirectories
    .getOrInsertComputed(index, () => index.entries.filter(({ mode }) => mode === Mode.tree))
    .filter(({ path }) => repo.files.disk.tryLstat(diskPath(repo.workTree, path) as string));
  const version = [index.digest, spelling.ignoreCase, spelling.precompose, ...present.map(({ path }) => path)].join(
    "\0",
  );
  const known = trackedSets.get(index);
  if (known?.version === version) return known;
  const opened = new Set(present);
  const entries =
    opened.size === 0
      ? index.entries
      : index.entries.flatMap((entry) => (opened.has(entry) ? filesOfSparseDirectory(job, repo, entry) : entry));
  const tracked = new TrackedSet(entries, spelling, version);
  trackedSets.set(index, tracked);
  return tracked;
}
