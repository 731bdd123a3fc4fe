import type { ByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { isInside, joinRelative } from "../../base/paths.ts";
import { readCommit } from "../history/commit.ts";
import { type Change, diffTrees, isSameVersion, TreeCursor, throwIfEndless } from "../history/tree.ts";
import { overlaps } from "../paths.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import type { IndexEntry } from "../storage/index-entry.ts";
import { findEntry, seek } from "../storage/index-file.ts";
import { Mode } from "../storage/modes.ts";

/** Undefined before the first commit. */
export function headTree(repo: Repository): Oid | undefined {
  const { oid } = repo.refs.head();
  return oid && readCommit(repo, oid).tree;
}

/** The paths in conflict, each with a bit for every stage that it has: 1 base, 2 ours, 4 theirs. */
export function conflictsOf(repo: Repository, scope: ByteString = ""): Map<ByteString, number> {
  const conflicts = new Map<ByteString, number>();
  for (const { path, stage } of repo.index.entries) {
    if (stage > 0 && isInside(scope, path)) conflicts.set(path, (conflicts.get(path) ?? 0) | (1 << (stage - 1)));
  }
  return conflicts;
}

/** The entries directly in `directory`, by a tree's sort key. A subdirectory has no entry of its own. */
function* childrenInIndex(
  entries: IndexEntry[],
  directory: ByteString,
): Generator<[ByteString, IndexEntry | undefined]> {
  const prefix = directory === "" ? "" : `${directory}/`;
  for (let at = seek(entries, prefix); entries[at]?.path.startsWith(prefix); ) {
    const entry = entries[at] as IndexEntry;
    const slash = entry.path.indexOf("/", prefix.length);
    yield slash < 0
      ? [entry.path.slice(prefix.length), entry]
      : [entry.path.slice(prefix.length, slash + 1), undefined];
    // "0" is the character after "/".
    at = slash < 0 ? at + 1 : seek(entries, `${entry.path.slice(0, slash)}0`);
  }
}

/** How the index differs from `tree` within `scope`, leaving out conflicts. Not in path order. */
export function* stagedChanges(
  job: Job,
  repo: Repository,
  tree: Oid | undefined,
  scope: ByteString = "",
  directory: ByteString = "",
): Generator<Change> {
  const { entries, trees } = repo.index;
  if (!overlaps(directory, scope) || (tree !== undefined && trees.get(directory) === tree)) return;
  throwIfEndless(job, directory);
  const sparse = findEntry(entries, `${directory}/`);
  if (sparse) return yield* diffTrees(job, repo, [tree, sparse.oid], scope, directory);

  const staged = new Map(childrenInIndex(entries, directory));
  const committed = new Map<ByteString, { mode: number; oid: Oid }>();
  for (const cursor = new TreeCursor(repo, tree); !cursor.done; cursor.next())
    committed.set(cursor.sortKey, cursor.version);
  for (const key of new Set([...committed.keys(), ...staged.keys()])) {
    const [before, entry] = [committed.get(key), staged.get(key)];
    const path = joinRelative(directory, key);
    if (before?.mode === Mode.tree || key.endsWith("/")) {
      yield* stagedChanges(job, repo, before?.oid, scope, path.slice(0, -1));
    } else if (isInside(scope, path) && !entry?.stage) {
      const after = entry && !entry.has("intentToAdd") ? { mode: entry.mode, oid: entry.oid } : undefined;
      if (!isSameVersion(before, after)) yield { path, before, after };
    }
  }
}
