import { join } from "node:path";
import type { ByteString } from "../base/byte-string.ts";
import { tryLstat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { hashChanges } from "./diff/changes.ts";
import { Contents } from "./diff/contents.ts";
import { letterOf } from "./diff/patch.ts";
import { withRenames } from "./diff/renames.ts";
import { type Change, collectChanges } from "./history/tree.ts";
import { byPath, displayPath } from "./paths.ts";
import { type History, visibleOnly } from "./project-history.ts";
import type { Repository } from "./repository.ts";
import { isDirty } from "./status.ts";
import { conflictsOf, headTree, stagedChanges } from "./worktree/staged.ts";
import { StatusContext } from "./worktree/status-context.ts";
import { unstagedChanges } from "./worktree/unstaged.ts";
import { untrackedPaths } from "./worktree/untracked.ts";

/** By the stages that a path has: 1 base, 2 ours, 4 theirs. */
const CONFLICT_CODES = ["", "DD", "AU", "UD", "UA", "DU", "AA", "UU"];

export interface StatusEntry {
  /** The two letters of `git status --porcelain`. */
  status: string;
  path: string;
  renamedFrom?: string;
}

/** The unfinished operation that the repository is in. */
export function operationOf({ gitDir, refs }: Repository): string | undefined {
  const has = (name: string): boolean => tryLstat(join(gitDir, name)) !== undefined;
  if (has("rebase-apply/applying")) return "am";
  if (has("rebase-apply") || has("rebase-merge")) return "rebase";
  if (has("MERGE_HEAD")) return "merge";
  if (refs.follow("CHERRY_PICK_HEAD").oid) return "cherry-pick";
  if (refs.follow("REVERT_HEAD").oid) return "revert";
  return has("BISECT_LOG") ? "bisect" : undefined;
}

async function pairRenames(context: StatusContext, changes: Change[]): Promise<Change[]> {
  const { job, repo } = context;
  const isOn = repo.config.flag(repo.config.last("status.renames") ? "status.renames" : "diff.renames") ?? true;
  const { added = [], others = [] } = Object.groupBy(changes, ({ before }) => (before ? "others" : "added"));
  if (!isOn || added.length === 0 || others.every(({ after }) => after)) return changes;
  return withRenames(new Contents(job, repo), [...others, ...(await hashChanges(context, added))]);
}

/** Every changed path in git's order: tracked ones, then untracked ones. */
export async function statusEntries(job: Job, history: History): Promise<StatusEntry[]> {
  const { repo, scope } = history;
  const context = new StatusContext(job, repo, scope);
  const staged = collectChanges(job, stagedChanges(job, repo, headTree(repo), scope));
  const unstaged = await Array.fromAsync(
    unstagedChanges(context, (submodule, untracked) => isDirty(job, submodule, untracked)),
  );
  const conflicts = Array.from(conflictsOf(repo, scope), ([path, stages]) => ({
    path,
    status: CONFLICT_CODES[stages] as string,
  }));
  const untracked = await Array.fromAsync(untrackedPaths(context), (path) => ({ path, status: "??" }));
  const visible = new Set(
    visibleOnly<{ path: ByteString }>(job, history, [staged, unstaged, conflicts, untracked].flat()),
  );
  const shown = <Item extends { path: ByteString }>(items: Item[]): Item[] => items.filter((item) => visible.has(item));

  const tracked = new Map<ByteString, { path: ByteString; status: string; from?: ByteString }>();
  for (const change of await pairRenames(context, shown(staged))) {
    tracked.set(change.path, { path: change.path, status: `${letterOf(change)} `, from: change.renamed?.from });
  }
  for (const change of await pairRenames(context, shown(unstaged))) {
    const { status = "  ", from = change.renamed?.from } = tracked.get(change.path) ?? {};
    tracked.set(change.path, { path: change.path, status: status.charAt(0) + letterOf(change), from });
  }
  for (const conflict of shown(conflicts)) tracked.set(conflict.path, conflict);
  context.reportDoubts();
  return [
    ...[...tracked.values()]
      .sort(byPath)
      .map(({ status, path, from }) => ({ status, path: displayPath(path), renamedFrom: from && displayPath(from) })),
    ...shown(untracked)
      .sort(byPath)
      .map(({ status, path }) => ({ status, path: displayPath(path) })),
  ];
}
