import type { ByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { counted, quoted } from "../../base/text.ts";
import { type Commit, readCommit } from "../history/commit.ts";
import { divergenceOf } from "../history/divergence.ts";
import { PathLookup } from "../history/path-lookup.ts";
import { type Range, resolveRange } from "../history/revisions.ts";
import { type Change, collectChanges, diffTrees, isSameVersion, type Version } from "../history/tree.ts";
import { type History, visibleOnly } from "../project-history.ts";
import type { Repository } from "../repository.ts";
import { isDirty } from "../status.ts";
import type { Oid } from "../storage/format.ts";
import { findEntry, seek } from "../storage/index-file.ts";
import { conflictsOf, headTree, stagedChanges } from "../worktree/staged.ts";
import { StatusContext } from "../worktree/status-context.ts";
import { trackedSetOf } from "../worktree/tracked.ts";
import { unstagedChanges } from "../worktree/unstaged.ts";
import { Contents } from "./contents.ts";
import { withRenames } from "./renames.ts";

const OURS = 2;

/** Gives the work tree's side of each change its hash, and drops those that then turn out to be none. */
export async function hashChanges(context: StatusContext, changes: Change[]): Promise<Change[]> {
  const { entries } = trackedSetOf(context.job, context.repo);
  const hashed: Change[] = [];
  for (const change of changes) {
    try {
      const entry = change.after?.onDisk ? findEntry(entries, change.path) : undefined;
      const stats = entry && context.stats.of(change.path);
      const after =
        change.after && entry && stats
          ? { ...change.after, oid: await context.content.hash(entry, stats) }
          : change.after;
      if (!isSameVersion(change.before, after)) hashed.push({ ...change, after });
    } catch (error) {
      context.doubt(change.path, error);
    }
    await context.job.yieldIfDue();
  }
  return hashed;
}

/** A file in conflict against `base`, or against our side of the merge when that is the index. */
function conflictChange({ repo, stats }: StatusContext, path: ByteString, base: Oid | undefined | "index"): Change {
  const first = seek(repo.index.entries, path);
  const ours = repo.index.entries
    .slice(first, first + OURS)
    .find((entry) => entry.path === path && entry.stage === OURS);
  const oursVersion = ours && { mode: ours.mode, oid: ours.oid };
  const before = base === "index" ? oursVersion : base === undefined ? undefined : new PathLookup(repo, path).in(base);
  const found = stats.of(path);
  const onDisk: Version | undefined = found && {
    mode: stats.modeOf(found, ours?.mode ?? 0),
    oid: undefined,
    onDisk: true,
  };
  return { path, before, after: found?.isDirectory() ? oursVersion : onDisk };
}

/** How the work tree differs from the index, or from a tree. Undefined is the empty tree. */
export async function workTreeChanges(
  job: Job,
  { repo, scope }: History,
  base: Oid | undefined | "index",
): Promise<Change[]> {
  const context = new StatusContext(job, repo, scope);
  const staged = base === "index" ? [] : collectChanges(job, stagedChanges(job, repo, base, scope));
  const changes = new Map(staged.map((change) => [change.path, change]));
  for await (const change of unstagedChanges(context, (submodule) => isDirty(job, submodule, false))) {
    const isOnlyIntended = base !== "index" && findEntry(repo.index.entries, change.path)?.has("intentToAdd");
    const before = changes.has(change.path) || isOnlyIntended ? changes.get(change.path)?.before : change.before;
    changes.set(change.path, { ...change, before });
  }
  const conflicts = [...conflictsOf(repo, scope).keys()];
  for (const path of conflicts) changes.set(path, conflictChange(context, path, base));
  if (base === "index" && conflicts.length > 0) {
    job.omit(`${counted(conflicts.length, "file")} in conflict: shown against our side of the merge.`);
  }
  const hashed = await hashChanges(context, [...changes.values()]);
  context.reportDoubts();
  return hashed;
}

function indexChanges(job: Job, { repo, scope }: History, tree: Oid | undefined): Change[] {
  const conflicts = conflictsOf(repo, scope).size;
  if (conflicts > 0) job.omit(`${counted(conflicts, "file")} in conflict: not staged, so not shown.`);
  return collectChanges(job, stagedChanges(job, repo, tree, scope));
}

/** What a commit changed from its first parent. */
export function commitChanges(job: Job, { repo, scope }: History, { tree, parents: [parent] }: Commit): Change[] {
  return collectChanges(job, diffTrees(job, repo, [parent && readCommit(repo, parent).tree, tree], scope));
}

/** `a..b` compares the two; `a...b` compares b with where it left a. */
async function baseOf(job: Job, repo: Repository, range: Range & { from: Oid }): Promise<Oid> {
  const [base] = range.symmetric ? (await divergenceOf(job, repo, range.from, range.to)).mergeBases : [range.from];
  if (!base) throw new LensError('The two revisions have no common ancestor here; compare them with "a..b".');
  return base;
}

export async function rangeChanges(
  job: Job,
  { repo, scope }: History,
  range: Range & { from: Oid },
): Promise<Change[]> {
  const base = await baseOf(job, repo, range);
  return collectChanges(job, diffTrees(job, repo, [treeOf(repo, base), treeOf(repo, range.to)], scope));
}

/** Two revisions with a space between are `a..b`. */
function rangeOf(repo: Repository, revision: string): Range {
  return resolveRange(repo, revision.includes("..") ? revision : revision.trim().replace(/\s+/, ".."));
}

/** The earlier of the two trees that a revision or range compares; without one, that of HEAD. */
export async function baseTreeOf(job: Job, repo: Repository, revision?: string): Promise<Oid | undefined> {
  if (revision === undefined) return headTree(repo);
  const range = rangeOf(repo, revision);
  return treeOf(repo, range.from === undefined ? range.to : await baseOf(job, repo, range));
}

function treeOf(repo: Repository, commit: Oid): Oid {
  return readCommit(repo, commit).tree;
}

/** The changes that `git diff [--staged] [revision]` compares. */
export async function diffChanges(
  job: Job,
  history: History,
  { revision, staged }: { revision?: string; staged?: boolean },
): Promise<Change[]> {
  const { repo } = history;
  if (revision === undefined)
    return staged ? indexChanges(job, history, headTree(repo)) : workTreeChanges(job, history, "index");
  const range = rangeOf(repo, revision);
  if (range.from === undefined) {
    return staged
      ? indexChanges(job, history, treeOf(repo, range.to))
      : workTreeChanges(job, history, treeOf(repo, range.to));
  }
  if (staged)
    throw new LensError(
      `"staged" compares the index with one revision, but ${quoted(revision)} is a range; leave one out.`,
    );
  return rangeChanges(job, history, range);
}

/** Changes as they are shown. Secret files go first, so that a rename cannot name one or show its lines. */
export function shownChanges(job: Job, history: History, changes: Change[]): Promise<Change[]> {
  return withRenames(new Contents(job, history.repo), visibleOnly(job, history, changes));
}
