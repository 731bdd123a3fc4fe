import type { ByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { throwIfOverdue } from "../errors.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import { type Commit, readCommit } from "./commit.ts";
import { CommitQueue } from "./commit-queue.ts";
import { divergenceOf } from "./divergence.ts";
import { PathLookup } from "./path-lookup.ts";
import type { Range } from "./revisions.ts";
import { isSameVersion } from "./tree.ts";

const COMMITS_PER_BREATH = 64;
/** How far a walk goes on after the commits that were asked for, only to count the rest. */
const COUNTING_COMMITS = 20_000;
const BYTES_PER_OID = 80;

export interface LogQuery {
  range: Range;
  /** Only commits that changed this file or folder; empty for all. */
  path: ByteString;
  /** Nothing committed before this time, in seconds since 1970. */
  since?: number;
}

/** Which commits a range holds, and which of those outside it bound it. */
async function boundsOf(
  job: Job,
  repo: Repository,
  range: Range,
): Promise<{ tips: Oid[]; holds(oid: Oid): boolean; bottoms: Oid[] }> {
  if (range.from === undefined) return { tips: [range.to], holds: () => true, bottoms: [] };
  const { onlyLeft, onlyRight, mergeBases } = await divergenceOf(job, repo, range.from, range.to);
  if (!range.symmetric) return { tips: [range.to], holds: (oid) => onlyRight.has(oid), bottoms: [range.from] };
  return { tips: [range.from, range.to], holds: (oid) => onlyLeft.has(oid) || onlyRight.has(oid), bottoms: mergeBases };
}

/** Git's history simplification: a commit that has the path as one parent had it is hidden, and only that parent followed. */
function simplify(
  commit: Commit,
  parents: Commit[],
  lookup: PathLookup,
  isRelevant: (oid: Oid) => boolean,
): { shown: boolean; follow: Commit[] } {
  const own = lookup.in(commit.tree);
  const isSame = ({ tree }: Commit): boolean => isSameVersion(own, lookup.in(tree));
  if (parents.length === 0) return { shown: own !== undefined, follow: [] };
  const relevant = parents.filter(({ oid }) => isRelevant(oid));
  const unchanged = relevant.find(isSame);
  if (unchanged) return { shown: false, follow: [unchanged] };
  return { shown: relevant.length > 0 || !parents.every(isSame), follow: parents };
}

/** Visits commits in `git log`'s order, telling for each whether the log shows it, until `visit` returns false. */
export async function walkLog(
  job: Job,
  repo: Repository,
  { range, path, since = -Infinity }: LogQuery,
  visit: (commit: Commit, shown: boolean) => boolean,
): Promise<void> {
  const { tips, holds, bottoms } = await boundsOf(job, repo, range);
  const lookup = path === "" ? undefined : new PathLookup(repo, path);
  const isRelevant = (oid: Oid): boolean => holds(oid) || bottoms.includes(oid);
  const queue = new CommitQueue();
  const seen = new Set<Oid>();
  const enqueue = (commit: Commit): void => {
    if (!seen.has(commit.oid) && holds(commit.oid) && commit.time >= since) queue.push(commit);
    seen.add(commit.oid);
  };
  for (const tip of tips) enqueue(readCommit(repo, tip));
  for (let commit = queue.pop(), visited = 1; commit; commit = queue.pop(), visited++) {
    const parents = commit.parents.map((oid) => readCommit(repo, oid));
    const { shown, follow } = lookup ? simplify(commit, parents, lookup, isRelevant) : { shown: true, follow: parents };
    if (!visit(commit, shown)) return;
    follow.forEach(enqueue);
    if (visited % COMMITS_PER_BREATH === 0) {
      await job.yieldIfDue();
      throwIfOverdue(job);
    }
  }
}

export interface Log {
  oids: Oid[];
  /** Why there may be more commits than these, as a sentence. */
  unfinished?: string;
}

/** The log's first `wanted` commits, and as many more as can be counted quickly. */
export async function readLog(job: Job, repo: Repository, query: LogQuery, wanted: number): Promise<Log> {
  const key = JSON.stringify([repo.commonDir, query, [...repo.grafts], [...repo.replacements]]);
  const known = repo.walks.get(key) as Log | undefined;
  if (known && (!known.unfinished || known.oids.length > wanted)) return known;
  const log: Log = { oids: [] };
  let counted = 0;
  try {
    await walkLog(job, repo, query, ({ oid }, shown) => {
      if (shown) log.oids.push(oid);
      if (log.oids.length > wanted && ++counted > COUNTING_COMMITS)
        log.unfinished = "The history is too long to count.";
      return !log.unfinished;
    });
  } catch (error) {
    // Damage or a deadline further down does not take away the commits that were read.
    job.throwIfCancelled();
    if (!(error instanceof LensError) || log.oids.length === 0) throw error;
    return { oids: log.oids, unfinished: error.message };
  }
  repo.walks.set(key, log, key.length + log.oids.length * BYTES_PER_OID);
  return log;
}
