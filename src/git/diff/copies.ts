// Where a new file came from, among all the files of the parent commit: git's `--find-copies-harder`, for one file.
import type { ByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { Lru } from "../../base/lru.ts";
import { fileNameOf } from "../../base/paths.ts";
import { MissingObjectError, throwIfOverdue } from "../errors.ts";
import type { Commit } from "../history/commit.ts";
import { type Change, collectChanges, diffTrees, type StoredVersion } from "../history/tree.ts";
import type { History } from "../project-history.ts";
import type { Oid } from "../storage/format.ts";
import { isRegular } from "../storage/modes.ts";
import { Contents } from "./contents.ts";
import { CANDIDATES_PER_FILE, readFingerprint, renameOf } from "./renames.ts";
import { areSizesAlike, type Fingerprint, LEAST_SIMILARITY, similarityOf } from "./similarity.ts";

/** In chunks, of four bytes each. */
const KEPT_FINGERPRINTS = 1_000_000;

interface File {
  path: ByteString;
  version: StoredVersion;
}

interface Candidate {
  source: File;
  similarity: number;
}

/** One search serves a whole walk, since every branch that was open when the file appeared asks about much the same files. */
export class CopySearch {
  private readonly contents: Contents;
  private readonly sizes = new Map<Oid, number>();
  private readonly fingerprints = new Lru<Oid, Fingerprint>(KEPT_FINGERPRINTS);

  constructor(
    private readonly job: Job,
    private readonly history: History,
  ) {
    this.contents = new Contents(job, history.repo);
  }

  /** The change that makes `file`, which `commit` added, out of the most similar file of `parent`. */
  async find(parent: Commit, commit: Commit, file: File): Promise<Change | undefined> {
    const filesOf = (changes: Iterable<Change>): File[] =>
      collectChanges(this.job, changes).map(({ path, before }) => ({ path, version: before as StoredVersion }));
    const sources = filesOf(diffTrees(this.job, this.history.repo, [parent.tree, undefined]));
    const identical = sources.filter(
      ({ path, version: { oid, mode } }) =>
        oid === file.version.oid &&
        (mode === file.version.mode || (isRegular(mode) && isRegular(file.version.mode))) &&
        this.history.shows(path),
    );
    const candidates =
      identical.length > 0 ? identical.map((source) => ({ source, similarity: 1 })) : await this.alike(file, sources);
    if (candidates.length === 0) return undefined;
    const deleted = new Set<ByteString>();
    for (const { path, after } of diffTrees(this.job, this.history.repo, [parent.tree, commit.tree]))
      if (!after) deleted.add(path);
    const isGone = ({ source }: Candidate): number => Number(deleted.has(source.path));
    const keepsName = ({ source }: Candidate): number => Number(fileNameOf(source.path) === fileNameOf(file.path));
    // Among identical files, git weighs a deletion and a kept name alike. Among similar ones, any rename beats a copy.
    candidates.sort((a, b) =>
      identical.length > 0
        ? isGone(b) + keepsName(b) - isGone(a) - keepsName(a)
        : b.similarity - a.similarity || keepsName(b) - keepsName(a),
    );
    const renamed = identical.length > 0 ? undefined : candidates.slice(0, CANDIDATES_PER_FILE).find(isGone);
    const { source, similarity } = renamed ?? (candidates[0] as Candidate);
    const added = { path: file.path, before: undefined, after: file.version };
    return renameOf({ path: source.path, before: source.version, after: undefined }, added, similarity);
  }

  private async alike(file: File, sources: File[]): Promise<Candidate[]> {
    const own = isRegular(file.version.mode) ? this.fingerprint(file) : undefined;
    const candidates: Candidate[] = [];
    if (!own) return candidates;
    for (const source of sources) {
      throwIfOverdue(this.job);
      if (!isRegular(source.version.mode) || !areSizesAlike(own.size, this.sizeOf(source))) continue;
      const other = this.history.shows(source.path) ? this.fingerprint(source) : undefined;
      const similarity = other ? similarityOf(other, own) : 0;
      if (similarity >= LEAST_SIMILARITY) candidates.push({ source, similarity });
      await this.job.yieldIfDue();
    }
    return candidates;
  }

  private sizeOf({ version }: File): number {
    return this.sizes.getOrInsertComputed(version.oid, (oid) => {
      try {
        return this.history.repo.objects.sizeOf(oid);
      } catch (error) {
        if (!(error instanceof MissingObjectError)) throw error;
        this.job.omit("A rename with edits may have been missed: some older files are not in this clone.");
        return 0;
      }
    });
  }

  private fingerprint({ path, version }: File): Fingerprint | undefined {
    const fingerprint = this.fingerprints.get(version.oid) ?? readFingerprint(this.contents, path, version);
    if (fingerprint) this.fingerprints.set(version.oid, fingerprint, fingerprint.chunks.length + 1);
    return fingerprint;
  }
}
