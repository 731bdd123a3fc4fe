// One page of a log, from one repository or several. A page's place is a count of the commits walked before it, so any
// process can go on from there: it repeats the walk, but not the search.
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { counted } from "../../base/text.ts";
import { OutOfTimeError, throwIfOverdue } from "../errors.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import type { Commit } from "./commit.ts";
import { COMMITS_PER_PAUSE, type Step, type Walk } from "./walk.ts";

export interface LogSource {
  repo: Repository;
  walk: Walk;
  /** Whether a commit that the walk shows belongs in the log. */
  matches(step: Step): boolean | Promise<boolean>;
  /** Hears of damage that ended the walk, or that kept a commit from being searched. */
  onError(error: LensError, what: "walk" | "commit"): void;
}

export interface LogPosition {
  walked: number;
  /** How many of the walked commits were in the log. */
  found: number;
}

export interface LogPage<Source> {
  /** Takes a commit of the log, or returns false when there is no room for it. */
  add(step: Step, source: Source): boolean;
  readonly isFull: boolean;
}

export interface LogOutcome {
  /** The commits found so far, on this page and others. */
  total: number;
  isCounted: boolean;
  /** Where the next page starts, if there may be one. */
  next?: LogPosition;
  /** When time ran out before the page was full: the first commit that was not searched. */
  stoppedAt?: Commit;
}

/** Several walks as one, newest commit first. Where worktrees share a commit, the one that is listed first gives it. */
class MergedWalk<Source extends LogSource> {
  private readonly given = new Map<string, Set<Oid>>();

  constructor(private sources: Source[]) {
    for (const [commonDir, sharing] of Map.groupBy(sources, ({ repo }) => repo.commonDir))
      if (sharing.length > 1) this.given.set(commonDir, new Set());
  }

  /** The source whose commit comes next. */
  newest(): Source | undefined {
    if (this.sources.length === 1 && this.given.size === 0) return this.sources[0]?.walk.upcoming && this.sources[0];
    let newest: Source | undefined;
    let time = -Infinity;
    for (const source of this.sources) {
      const upcoming = this.upcomingIn(source);
      if (!upcoming || upcoming.time <= time) continue;
      newest = source;
      time = upcoming.time;
    }
    return newest;
  }

  /** Undefined when the source is damaged here. Its walk then ends, and the others go on. */
  step(source: Source): Step | undefined | Promise<Step | undefined> {
    if (this.given.size > 0) this.given.get(source.repo.commonDir)?.add((source.walk.upcoming as Commit).oid);
    try {
      const step = source.walk.step();
      return step instanceof Promise ? step.catch((error) => this.drop(source, error)) : step;
    } catch (error) {
      return this.drop(source, error);
    }
  }

  private drop(source: Source, error: unknown): undefined {
    this.sources = this.sources.filter((other) => other !== source);
    report(source, error, "walk");
  }

  private upcomingIn({ repo, walk }: Source): Commit | undefined {
    const given = this.given.size > 0 ? this.given.get(repo.commonDir) : undefined;
    while (given && walk.upcoming && given.has(walk.upcoming.oid)) walk.prune();
    return walk.upcoming;
  }
}

/** Tells a source of damage in its repository. Any other error ends the log. */
function report(source: LogSource, error: unknown, what: "walk" | "commit"): false {
  if (!(error instanceof LensError) || error instanceof OutOfTimeError) throw error;
  source.onError(error, what);
  return false;
}

function isInLog(source: LogSource, step: Step): boolean | Promise<boolean> {
  try {
    const verdict = source.matches(step);
    return verdict instanceof Promise ? verdict.catch((error) => report(source, error, "commit")) : verdict;
  } catch (error) {
    return report(source, error, "commit");
  }
}

async function replay<Source extends LogSource>(job: Job, merged: MergedWalk<Source>, count: number): Promise<void> {
  for (let walked = 0, source = merged.newest(); source && walked < count; source = merged.newest()) {
    await merged.step(source);
    if (++walked % COMMITS_PER_PAUSE === 0) await job.yieldIfDue();
  }
}

export interface LogRequest {
  /** A cursor's position. */
  start?: LogPosition;
  /** How many of the log's first commits to leave out. */
  skip: number;
  /** Whether searching a commit costs much more than walking it. A full page then does not wait for one more match. */
  isCostly: boolean;
  /** How many commits to walk past a full page, to count them. */
  countAhead: number;
}

/** Fills `page`, and counts a little further. Running out of time keeps what was found. */
export async function readLog<Source extends LogSource>(
  job: Job,
  sources: Source[],
  page: LogPage<Source>,
  { start, skip, isCostly, countAhead }: LogRequest,
): Promise<LogOutcome> {
  const merged = new MergedWalk(sources);
  // If it were timed, a search could never get further back than one call can walk.
  if (start) await job.untimed(() => replay(job, merged, start.walked));
  let { walked, found } = start ?? { walked: 0, found: 0 };
  let next: LogPosition | undefined;
  let filledAt: number | undefined;
  const hasCountedEnough = (): boolean =>
    filledAt !== undefined &&
    walked - filledAt >= countAhead &&
    (next !== undefined || (isCostly && walked - filledAt >= filledAt - (start?.walked ?? 0)));
  let source = merged.newest();
  for (; source && !hasCountedEnough(); source = merged.newest()) {
    const commit = source.walk.upcoming as Commit;
    try {
      if (isCostly || walked % COMMITS_PER_PAUSE === COMMITS_PER_PAUSE - 1) {
        await job.yieldIfDue();
        throwIfOverdue(job);
      }
      const stepping = merged.step(source);
      const step = stepping instanceof Promise ? await stepping : stepping;
      const verdict = step?.shown && isInLog(source, step);
      if (step && (verdict instanceof Promise ? await verdict : verdict)) {
        if (found >= skip && !next && !page.add(step, source)) next = { walked, found };
        if (next || page.isFull) filledAt ??= walked;
        found++;
      }
      walked++;
    } catch (error) {
      if (!(error instanceof OutOfTimeError)) throw error;
      if (walked === start?.walked) {
        throw new LensError(
          `Commit ${commit.oid.slice(0, 12)} could not be searched in time, after ${counted(walked, "other")}; ` +
            "narrow the call with relative_path, or raise limits.call_ms.",
        );
      }
      const stoppedAt = filledAt === undefined ? commit : undefined;
      return { total: found, isCounted: false, next: next ?? { walked, found }, stoppedAt };
    }
  }
  job.throwIfCancelled();
  return { total: found, isCounted: !source, next: next ?? (source && { walked, found }) };
}
