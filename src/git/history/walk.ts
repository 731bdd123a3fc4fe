// The walk behind every log: commits newest first, in git's order. A `Trail` decides which are shown and where to go on.

import type { ByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { throwIfOverdue } from "../errors.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import { type Commit, readCommit } from "./commit.ts";
import { CommitQueue } from "./commit-queue.ts";
import { divergenceOf } from "./divergence.ts";
import type { Edit } from "./gist.ts";
import { PathLookup } from "./path-lookup.ts";
import type { Range } from "./revisions.ts";
import type { Change } from "./tree.ts";

/** Reading the clock costs about as much as a commit from the commit-graph. */
export const COMMITS_PER_PAUSE = 16;

/** What a trail makes of one commit. */
export interface Step {
  commit: Commit;
  shown: boolean;
  /** The parents that the walk goes on to. */
  next: Commit[];
  /** What the commit did to the file that is being followed. */
  change?: Change;
  /** The file or definition that it came from, when the commit renamed, moved or copied it. */
  origin?: string;
  /** What it did to the definition that is being followed. */
  edit?: Edit;
}

/** `isRelevant` is false for a parent that is outside the range and does not bound it. */
export type Trail = (commit: Commit, parents: Commit[], isRelevant: (oid: Oid) => boolean) => Step | Promise<Step>;

export interface WalkRange {
  range: Range;
  /** Nothing committed before this time, in seconds since 1970. */
  since?: number;
}

interface Bounds {
  tips: Oid[];
  holds(oid: Oid): boolean;
  /** The commits outside the range that bound it. */
  bottoms: Oid[];
}

async function boundsOf(job: Job, repo: Repository, range: Range): Promise<Bounds> {
  if (range.from === undefined) return { tips: [range.to], holds: () => true, bottoms: [] };
  const { onlyLeft, onlyRight, mergeBases } = await divergenceOf(job, repo, range.from, range.to);
  if (!range.symmetric) return { tips: [range.to], holds: (oid) => onlyRight.has(oid), bottoms: [range.from] };
  return { tips: [range.from, range.to], holds: (oid) => onlyLeft.has(oid) || onlyRight.has(oid), bottoms: mergeBases };
}

export class Walk {
  private readonly queue = new CommitQueue();
  private readonly seen = new Set<Oid>();

  private constructor(
    private readonly repo: Repository,
    private readonly bounds: Bounds,
    private readonly since: number,
    private readonly trail: Trail,
  ) {
    for (const tip of bounds.tips) this.enqueue(readCommit(repo, tip));
  }

  static async open(job: Job, repo: Repository, { range, since = -Infinity }: WalkRange, trail: Trail): Promise<Walk> {
    return new Walk(repo, await boundsOf(job, repo, range), since, trail);
  }

  /** The commit that `step` takes next; undefined at the end. */
  get upcoming(): Commit | undefined {
    return this.queue.peek();
  }

  /** A promise only if the trail had to wait: most steps take less time than an `await`. */
  step(): Step | Promise<Step> {
    const commit = this.queue.pop() as Commit;
    const step = this.trail(commit, commit.parents.map(this.read), this.isRelevant);
    return step instanceof Promise ? step.then(this.goOn) : this.goOn(step);
  }

  /** Drops the upcoming commit without going on to its parents. */
  prune(): void {
    this.queue.pop();
  }

  private readonly read = (oid: Oid): Commit => readCommit(this.repo, oid);

  private readonly goOn = (step: Step): Step => {
    for (const parent of step.next) this.enqueue(parent);
    return step;
  };

  private readonly isRelevant = (oid: Oid): boolean => this.bounds.holds(oid) || this.bounds.bottoms.includes(oid);

  private enqueue(commit: Commit): void {
    if (this.seen.has(commit.oid)) return;
    this.seen.add(commit.oid);
    if (this.bounds.holds(commit.oid) && commit.time >= this.since) this.queue.push(commit);
  }
}

/**
 * Git's history simplification: a commit that has the path as one parent had it is hidden, and only that parent is
 * followed. With an empty path, every commit is shown.
 */
export function pathTrail(repo: Repository, path: ByteString): Trail {
  if (path === "") return (commit, parents) => ({ commit, shown: true, next: parents });
  const lookup = new PathLookup(repo, path);
  return (commit, parents, isRelevant) => {
    if (parents.length === 0) return { commit, shown: lookup.in(commit.tree) !== undefined, next: [] };
    const isSame = (parent: Commit): boolean => lookup.isSameIn(commit, parent);
    const relevant = parents.filter(({ oid }) => isRelevant(oid));
    const unchanged = relevant.find(isSame);
    if (unchanged) return { commit, shown: false, next: [unchanged] };
    return { commit, shown: relevant.length > 0 || !parents.every(isSame), next: parents };
  };
}

/** Visits the commits of `git log -- path`, telling for each whether the log shows it, until `visit` returns false. */
export async function walkLog(
  job: Job,
  repo: Repository,
  query: WalkRange & { path: ByteString },
  visit: (commit: Commit, shown: boolean) => boolean,
): Promise<void> {
  const walk = await Walk.open(job, repo, query, pathTrail(repo, query.path));
  for (let visited = 1; walk.upcoming; visited++) {
    const { commit, shown } = await walk.step();
    if (!visit(commit, shown)) return;
    if (visited % COMMITS_PER_PAUSE === 0) {
      await job.yieldIfDue();
      throwIfOverdue(job);
    }
  }
}
