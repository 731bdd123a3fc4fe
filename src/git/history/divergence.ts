import type { Job } from "../../base/job.ts";
import { throwIfOverdue } from "../errors.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import { type Commit, readCommit } from "./commit.ts";
import { CommitQueue } from "./commit-queue.ts";

const LEFT = 1;
const RIGHT = 2;
const BOTH = LEFT | RIGHT;
/** Set, with BOTH, on the ancestors of a common commit. */
const BELOW_COMMON = 4;
/** How many commits to walk past the apparent end, in case a wrong clock dated a parent after its child. */
const SKEW_ALLOWANCE = 100;

export interface Divergence {
  onlyLeft: Set<Oid>;
  onlyRight: Set<Oid>;
  /** The best common ancestors, newest first. */
  mergeBases: Oid[];
}

interface Mark {
  commit: Commit;
  sides: number;
  queued: boolean;
}

/** Marks each commit with the tips that reach it, newest first, until all that is left is common to both. */
async function markSides(job: Job, repo: Repository, left: Oid, right: Oid): Promise<Mark[]> {
  const marks = new Map<Oid, Mark>();
  const queue = new CommitQueue();
  const oneSidedInQueue = new Set<Mark>();
  const reach = (oid: Oid, sides: number): void => {
    const mark = marks.get(oid) ?? { commit: readCommit(repo, oid), sides: 0, queued: false };
    if ((mark.sides | sides) === mark.sides) return;
    marks.set(oid, mark);
    mark.sides |= sides;
    if (mark.sides < BOTH) oneSidedInQueue.add(mark);
    else oneSidedInQueue.delete(mark);
    if (!mark.queued) queue.push(mark.commit);
    mark.queued = true;
  };
  reach(left, LEFT);
  reach(right, RIGHT);
  let oldestOneSided = Infinity;
  for (let commit = queue.pop(), allowance = SKEW_ALLOWANCE; commit && allowance > 0; commit = queue.pop()) {
    const mark = marks.get(commit.oid) as Mark;
    mark.queued = false;
    if (oneSidedInQueue.delete(mark)) oldestOneSided = Math.min(oldestOneSided, commit.time);
    for (const parent of commit.parents) reach(parent, mark.sides < BOTH ? mark.sides : BOTH | BELOW_COMMON);
    allowance = oneSidedInQueue.size > 0 || commit.time >= oldestOneSided ? SKEW_ALLOWANCE : allowance - 1;
    await job.yieldIfDue();
    throwIfOverdue(job);
  }
  return [...marks.values()];
}

export async function divergenceOf(job: Job, repo: Repository, left: Oid, right: Oid): Promise<Divergence> {
  if (left === right) return { onlyLeft: new Set(), onlyRight: new Set(), mergeBases: [left] };
  const marks = await markSides(job, repo, left, right);
  const marked = (sides: number): Commit[] => marks.filter((mark) => mark.sides === sides).map((mark) => mark.commit);
  const oids = (commits: Commit[]): Oid[] => commits.map(({ oid }) => oid);
  return {
    onlyLeft: new Set(oids(marked(LEFT))),
    onlyRight: new Set(oids(marked(RIGHT))),
    mergeBases: oids(marked(BOTH).sort((a, b) => b.time - a.time)),
  };
}
