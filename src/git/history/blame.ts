import type { ByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { counted, quoted } from "../../base/text.ts";
import { Contents } from "../diff/contents.ts";
import { diffLines, type Edit } from "../diff/line-diff.ts";
import { type Lines, LineTable, withoutCommonTail } from "../diff/lines.ts";
import { withRenames } from "../diff/renames.ts";
import { throwIfOverdue } from "../errors.ts";
import { displayPath } from "../paths.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import { findEntry } from "../storage/index-file.ts";
import { isSameType, Mode } from "../storage/modes.ts";
import { stagedChanges } from "../worktree/staged.ts";
import { WorkTreeStats } from "../worktree/stats.ts";
import { type Commit, readCommit } from "./commit.ts";
import { CommitQueue } from "./commit-queue.ts";
import { ignoredRevisions } from "./ignored-revisions.ts";
import { fileAt, PathLookups } from "./path-lookup.ts";
import { resolveSingle } from "./revisions.ts";
import { similarOrigins } from "./similar-lines.ts";
import { collectChanges, diffTrees, type Version } from "./tree.ts";

/** Consecutive lines, counted from 1, that one commit wrote. Lines that are not committed have no `oid`. */
export interface BlameRange {
  start: number;
  end: number;
  oid: Oid | undefined;
}

/** A line that is being traced: its index in the blamed file, and in the version at hand. */
interface Traced {
  final: number;
  at: number;
}

/** A version of the file in one commit. */
interface Source {
  commit: Commit;
  path: ByteString;
  version: Version;
  lines?: Lines;
}

/** Stands in for the commit that the work tree would make. */
const UNCOMMITTED = "";

/** For each line after the edits, its index before them, or -1 when the edits wrote it. */
function lineOrigins(edits: Edit[], count: number): Int32Array {
  const origins = new Int32Array(count).fill(-1);
  let [at, shift] = [0, 0];
  for (const { newStart, newEnd, oldEnd } of [...edits, { newStart: count, newEnd: count, oldEnd: 0 }]) {
    for (; at < newStart; at++) origins[at] = at + shift;
    [at, shift] = [newEnd, oldEnd - newEnd];
  }
  return origins;
}

/** Hands lines from commits to their parents, newest commit first, until no parent has them. */
class Blame {
  /** The commit that wrote each line. */
  readonly culprits = new Map<number, Oid>();
  readonly contents: Contents;
  private readonly table = new LineTable();
  private readonly queue = new CommitQueue();
  private readonly waiting = new Map<Oid, { source: Source; traced: Traced[] }[]>();
  private readonly lookups: PathLookups;
  private readonly ignored: Set<Oid>;

  constructor(
    private readonly job: Job,
    private readonly repo: Repository,
  ) {
    this.contents = new Contents(job, repo);
    this.ignored = ignoredRevisions(job, repo);
    this.lookups = new PathLookups(repo);
  }

  linesOf(source: Source): Lines {
    source.lines ??= this.table.split(this.contents.read(source.path, source.version));
    return source.lines;
  }

  async trace(start: Source, traced: Traced[]): Promise<void> {
    this.hand(start, traced);
    for (let commit = this.queue.pop(); commit; commit = this.queue.pop()) {
      const suspects = this.waiting.get(commit.oid) ?? [];
      this.waiting.delete(commit.oid);
      for (const suspect of suspects) await this.passOn(suspect.source, suspect.traced);
      await this.job.yieldIfDue();
      throwIfOverdue(this.job);
    }
  }

  private hand(source: Source, traced: Traced[]): void {
    if (traced.length === 0) return;
    const suspects = this.waiting.getOrInsert(source.commit.oid, []);
    if (suspects.length === 0) this.queue.push(source.commit);
    const known = suspects.find((suspect) => suspect.source.path === source.path);
    if (known) known.traced = known.traced.concat(traced);
    else suspects.push({ source, traced });
  }

  private async passOn(source: Source, traced: Traced[]): Promise<void> {
    const parents = source.commit.parents.map((oid) => readCommit(this.repo, oid));
    const [first] = parents;
    if (first && source.commit.oid !== UNCOMMITTED && this.lookups.of(source.path).isSameIn(source.commit, first))
      return this.hand({ ...source, commit: first }, traced);
    const earlier = parents.map((parent) => this.underSameName(source, parent));
    const isIdentical = (other: Source | undefined): boolean =>
      other !== undefined && other.version.oid === source.version.oid;
    for (const [nth, parent] of parents.entries()) {
      if (!earlier[nth] && !earlier.some(isIdentical)) earlier[nth] = await this.underOldName(source, parent);
    }
    const identical = earlier.find(isIdentical);
    if (identical) return this.hand({ ...identical, lines: source.lines }, traced);
    let left = traced;
    for (const orSimilar of this.ignored.has(source.commit.oid) ? [false, true] : [false]) {
      for (const parent of earlier)
        if (parent && left.length > 0) left = this.passKept(source, parent, left, orSimilar);
    }
    for (const { final } of left) this.culprits.set(final, source.commit.oid);
  }

  /** Hands the parent the lines that it has too, or has something like, and returns the others. */
  private passKept(source: Source, parent: Source, traced: Traced[], orSimilar: boolean): Traced[] {
    const [before, after] = [this.linesOf(parent), this.linesOf(source)];
    const edits = diffLines(this.job, ...withoutCommonTail(before, after));
    const origins = orSimilar
      ? similarOrigins(this.job, [before, after], edits, new Set(traced.map(({ at }) => at)))
      : lineOrigins(edits, after.count);
    const [inherited, written]: [Traced[], Traced[]] = [[], []];
    for (const line of traced) {
      const origin = origins[line.at] as number;
      if (origin >= 0) line.at = origin;
      (origin >= 0 ? inherited : written).push(line);
    }
    this.hand(parent, inherited);
    return written;
  }

  private underSameName({ path, version: own }: Source, commit: Commit): Source | undefined {
    const version = this.lookups.of(path).in(commit.tree);
    return version && isSameType(version.mode, own.mode) ? { commit, path, version } : undefined;
  }

  private async underOldName(source: Source, commit: Commit): Promise<Source | undefined> {
    const { job, repo } = this;
    const changes =
      source.commit.oid === UNCOMMITTED
        ? stagedChanges(job, repo, commit.tree)
        : diffTrees(job, repo, [commit.tree, source.commit.tree]);
    const candidates = collectChanges(job, changes).filter(({ path, after }) => !after || path === source.path);
    const rename = (await withRenames(this.contents, candidates)).find(({ renamed }) => renamed);
    return rename?.renamed && rename.before && { commit, path: rename.renamed.from, version: rename.before };
  }
}

/** The file as it is on the disk, so that line numbers are those of every other tool; else as HEAD has it. */
function currentSource(repo: Repository, path: ByteString): Source {
  const workTree = new WorkTreeStats(repo);
  const [entry, stats] = [findEntry(repo.index.entries, path), workTree.of(path)];
  if (!entry || !stats || stats.isDirectory() || entry.mode === Mode.submodule) return sourceAt(repo, "HEAD", path);
  const parents = ["HEAD", "MERGE_HEAD"].flatMap((name) => repo.refs.follow(name).oid ?? []);
  const version = { mode: workTree.modeOf(stats, entry.mode), oid: undefined, onDisk: true };
  return { commit: { oid: UNCOMMITTED, tree: "", parents, time: Infinity }, path, version };
}

function sourceAt(repo: Repository, revision: string, path: ByteString): Source {
  const commit = readCommit(repo, resolveSingle(repo, revision));
  return { commit, path, version: fileAt(repo, commit, path) };
}

/** Who last changed each of `limit` lines from `offset`, following renames. Without a revision, in the work tree. */
export async function blameFile(
  job: Job,
  repo: Repository,
  {
    path,
    revision,
    offset = 1,
    limit = Infinity,
  }: { path: ByteString; revision?: string; offset?: number; limit?: number },
): Promise<{ ranges: BlameRange[]; content: Buffer }> {
  const blame = new Blame(job, repo);
  const source = revision === undefined ? currentSource(repo, path) : sourceAt(repo, revision, path);
  const { count } = blame.linesOf(source);
  if (offset > Math.max(1, count)) {
    throw new LensError(`Invalid "offset" ${offset}: ${quoted(displayPath(path))} has ${counted(count, "line")}.`);
  }
  const indexes = Array.from({ length: Math.min(limit, count - offset + 1) }, (_, nth) => offset - 1 + nth);
  await blame.trace(
    source,
    indexes.map((final) => ({ final, at: final })),
  );
  const ranges: BlameRange[] = [];
  for (const index of indexes) {
    const [oid, last] = [blame.culprits.get(index) || undefined, ranges.at(-1)];
    if (last && last.oid === oid) last.end++;
    else ranges.push({ start: index + 1, end: index + 1, oid });
  }
  return { ranges, content: blame.contents.read(path, source.version) };
}
