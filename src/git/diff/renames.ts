import type { ByteString } from "../../base/byte-string.ts";
import { fileNameOf } from "../../base/paths.ts";
import { FilterError, MissingObjectError, TooLargeError, throwIfOverdue } from "../errors.ts";
import type { Change, Version } from "../history/tree.ts";
import { byPath } from "../paths.ts";
import { isRegular } from "../storage/modes.ts";
import type { Contents } from "./contents.ts";
import { type Fingerprint, fingerprintOf, LEAST_SIMILARITY, similarityOf } from "./similarity.ts";

// Git's defaults.
const LEAST_FOR_SAME_NAME = 0.75;
export const CANDIDATES_PER_FILE = 4;
const MAX_PAIRS = 1000 * 1000;

interface Candidate {
  from: Change;
  to: Change;
  similarity: number;
}

const versionOf = (change: Change): Version => (change.before ?? change.after) as Version;
const keepsName = ({ from, to }: Candidate): number => Number(fileNameOf(from.path) === fileNameOf(to.path));
const bestFirst = (a: Candidate, b: Candidate): number => b.similarity - a.similarity || keepsName(b) - keepsName(a);

/** A deletion and an addition as one change. */
export function renameOf(from: Change, to: Change, similarity: number): Change {
  return { ...to, before: from.before, renamed: { from: from.path, similarity: Math.floor(similarity * 100 + 1e-9) } };
}

/** Undefined for what is not a regular file, and for a file that cannot be read, which the job is told. */
export function readFingerprint(contents: Contents, path: ByteString, version: Version): Fingerprint | undefined {
  throwIfOverdue(contents.job);
  try {
    return isRegular(version.mode) ? fingerprintOf(contents.read(path, version)) : undefined;
  } catch (error) {
    if (![TooLargeError, MissingObjectError, FilterError].some((kind) => error instanceof kind)) throw error;
    contents.job.omit(`A rename with edits may have been missed. ${(error as Error).message}`);
    return undefined;
  }
}

/** Pairs deleted files with added ones in git's three rounds: same content, same name, then most alike. */
class RenameSearch {
  readonly renames: Change[] = [];
  readonly deleted: Set<Change>;
  readonly added: Set<Change>;
  private readonly fingerprints = new Map<Change, Fingerprint | undefined>();

  constructor(
    private readonly contents: Contents,
    changes: Change[],
  ) {
    this.deleted = new Set(changes.filter(({ after }) => !after));
    this.added = new Set(changes.filter(({ before }) => !before));
  }

  pairIdentical(): void {
    const identity = (change: Change): string => {
      const { oid, mode } = versionOf(change);
      return isRegular(mode) ? `${oid}` : `${oid} ${mode}`;
    };
    const identityAndName = (change: Change): string => `${identity(change)}/${fileNameOf(change.path)}`;
    const lastFirst = [...this.deleted].reverse();
    const [byContent, byContentAndName] = [Map.groupBy(lastFirst, identity), Map.groupBy(lastFirst, identityAndName)];
    const firstFree = (group: Change[] = []): Change | undefined => {
      while (group.length > 0 && !this.deleted.has(group.at(-1) as Change)) group.pop();
      return group.at(-1);
    };
    for (const to of this.added) {
      const from = firstFree(byContentAndName.get(identityAndName(to))) ?? firstFree(byContent.get(identity(to)));
      if (from) this.pair({ from, to, similarity: 1 });
    }
  }

  async pairByName(): Promise<void> {
    const byName = (changes: Set<Change>) => Map.groupBy(changes, ({ path }) => fileNameOf(path));
    const targets = byName(this.added);
    for (const [name, [from, otherSource]] of byName(this.deleted)) {
      const [to, otherTarget] = targets.get(name) ?? [];
      if (!from || !to || otherSource || otherTarget) continue;
      const candidate = this.measure(from, to);
      if (candidate.similarity >= LEAST_FOR_SAME_NAME) this.pair(candidate);
      await this.contents.job.yieldIfDue();
    }
  }

  async pairMostAlike(): Promise<void> {
    const { job } = this.contents;
    if (this.deleted.size * this.added.size > MAX_PAIRS) {
      return job.omit(
        "Too many files were added and deleted to look for renames with edits; narrow it with relative_path.",
      );
    }
    const candidates: Candidate[] = [];
    for (const to of this.added) {
      const alike = [...this.deleted]
        .map((from) => this.measure(from, to))
        .filter(({ similarity }) => similarity >= LEAST_SIMILARITY);
      candidates.push(...alike.sort(bestFirst).slice(0, CANDIDATES_PER_FILE));
      await job.yieldIfDue();
    }
    for (const candidate of candidates.sort(bestFirst)) {
      if (this.deleted.has(candidate.from) && this.added.has(candidate.to)) this.pair(candidate);
    }
  }

  private pair({ from, to, similarity }: Candidate): void {
    this.deleted.delete(from);
    this.added.delete(to);
    this.renames.push(renameOf(from, to, similarity));
  }

  private measure(from: Change, to: Change): Candidate {
    const [a, b] = [this.fingerprint(from), this.fingerprint(to)];
    return { from, to, similarity: a && b ? similarityOf(a, b) : 0 };
  }

  private fingerprint(change: Change): Fingerprint | undefined {
    return this.fingerprints.getOrInsertComputed(change, () =>
      readFingerprint(this.contents, change.path, versionOf(change)),
    );
  }
}

/** The changes in path order, with each deletion and addition that make a rename joined into one. */
export async function withRenames(contents: Contents, changes: Change[]): Promise<Change[]> {
  const search = new RenameSearch(contents, changes.toSorted(byPath));
  if (search.deleted.size > 0 && search.added.size > 0) {
    search.pairIdentical();
    await search.pairByName();
    await search.pairMostAlike();
  }
  const edited = changes.filter(({ before, after }) => before && after);
  return [...edited, ...search.deleted, ...search.added, ...search.renames].sort(byPath);
}
