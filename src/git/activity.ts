// History for other features to build on. Open it with `openHistory`; no secret or excluded path is ever returned.
import type { Job } from "../base/job.ts";
import { mailmapOf } from "./authors.ts";
import { commitChanges, rangeChanges, shownChanges, workTreeChanges } from "./diff/changes.ts";
import { Contents } from "./diff/contents.ts";
import type { Edit } from "./diff/line-diff.ts";
import { letterOf } from "./diff/patch.ts";
import { type Commit, type CommitSummary, readCommit, summarizeCommit } from "./history/commit.ts";
import { resolveRange } from "./history/revisions.ts";
import type { Change } from "./history/tree.ts";
import { walkLog } from "./history/walk.ts";
import { displayPath } from "./paths.ts";
import type { History } from "./project-history.ts";
import { Mode } from "./storage/modes.ts";
import { headTree } from "./worktree/staged.ts";
import { StatusContext } from "./worktree/status-context.ts";
import { untrackedPaths } from "./worktree/untracked.ts";

export interface RecentCommit extends CommitSummary {
  /** When it was committed, in seconds since 1970. */
  time: number;
  /** Every file that it changed, also outside the history's scope. A rename is its two paths. */
  files: string[];
}

/** The newest `limit` commits from HEAD that touch the history's scope, leaving out merges. `since` is in seconds. */
export async function recentCommits(
  job: Job,
  history: History,
  { limit, since }: { limit: number; since?: number },
): Promise<RecentCommit[]> {
  const { repo, scope, shows } = history;
  const { oid: to } = repo.refs.head();
  const commits: RecentCommit[] = [];
  const mailmap = mailmapOf(job, history);
  const describe = (commit: Commit): RecentCommit => {
    const paths = commitChanges(job, { ...history, scope: "" }, commit).map(({ path }) => path);
    return {
      ...summarizeCommit(repo, commit.oid, mailmap),
      time: commit.time,
      files: paths.filter(shows).map(displayPath),
    };
  };
  if (!to || limit < 1) return commits;
  await walkLog(job, repo, { range: { to }, path: scope, since }, (commit, shown) => {
    // What a shallow clone's oldest commit changed is not known.
    if (shown && commit.parents.length <= 1 && !repo.grafts.has(commit.oid)) commits.push(describe(commit));
    const isLate = job.isHalfSpent;
    if (isLate) job.omit(`Only the newest ${commits.length} commits were read in time.`);
    return commits.length < limit && !isLate;
  });
  return commits;
}

export interface ChangedFile {
  path: string;
  /** A, D, M, R or T, as in git; `?` for an untracked file. */
  status: string;
  renamedFrom?: string;
  /**
   * The changed lines of the new version, from 1 and inclusive; a deletion marks the line above it. Undefined when
   * the whole file counts: it is new, gone, binary or too large.
   */
  ranges?: [start: number, end: number][];
}

function rangeOf({ newStart, newEnd }: Edit): [number, number] {
  return [newEnd > newStart ? newStart + 1 : Math.max(1, newStart), Math.max(1, newEnd)];
}

async function uncommittedChanges(job: Job, history: History): Promise<{ changes: Change[]; untracked: string[] }> {
  const changes = await workTreeChanges(job, history, headTree(history.repo));
  const context = new StatusContext(job, history.repo, history.scope);
  const untracked = await Array.fromAsync(untrackedPaths(context, "all"));
  context.reportDoubts();
  return { changes, untracked: untracked.filter(history.shows).sort().map(displayPath) };
}

/** What a commit or a range changed; with no revision, all that is not committed, untracked files included. */
export async function changedFiles(job: Job, history: History, revision?: string): Promise<ChangedFile[]> {
  const { repo } = history;
  const range = revision === undefined ? undefined : resolveRange(repo, revision);
  const { changes, untracked = [] } = range
    ? {
        changes:
          range.from === undefined
            ? commitChanges(job, history, readCommit(repo, range.to))
            : await rangeChanges(job, history, range),
      }
    : await uncommittedChanges(job, history);
  const contents = new Contents(job, repo);
  const files: ChangedFile[] = [];
  for (const change of await shownChanges(job, history, changes)) {
    const comparison =
      change.before && change.after && change.after.mode !== Mode.submodule ? contents.compare(change) : undefined;
    files.push({
      path: displayPath(change.path),
      status: letterOf(change),
      renamedFrom: change.renamed && displayPath(change.renamed.from),
      ranges: comparison?.kind === "text" ? comparison.edits.map(rangeOf) : undefined,
    });
    await job.yieldIfDue();
  }
  return [...files, ...untracked.map((path) => ({ path, status: "?" }))];
}
