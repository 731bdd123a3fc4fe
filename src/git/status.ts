import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import type { Repository } from "./repository.ts";
import { conflictsOf, headTree, stagedChanges } from "./worktree/staged.ts";
import { StatusContext } from "./worktree/status-context.ts";
import { unstagedChanges } from "./worktree/unstaged.ts";
import { untrackedPaths } from "./worktree/untracked.ts";

async function yieldsAny(items: AsyncIterable<unknown> | Iterable<unknown>): Promise<boolean> {
  for await (const _ of items) return true;
  return false;
}

export async function isDirty(job: Job, repo: Repository, countUntracked: boolean): Promise<boolean> {
  const context = new StatusContext(job, repo);
  const differs =
    conflictsOf(repo).size > 0 ||
    (await yieldsAny(stagedChanges(job, repo, headTree(repo)))) ||
    (await yieldsAny(unstagedChanges(context, (submodule, untracked) => isDirty(job, submodule, untracked)))) ||
    (countUntracked && (await yieldsAny(untrackedPaths(context))));
  const [doubt] = context.doubts.values();
  if (!differs && doubt) throw new LensError(doubt);
  return differs;
}

/** Whether `git status --porcelain` would be empty. Stops at the first difference; throws when it cannot tell. */
export async function isClean(job: Job, repo: Repository): Promise<boolean> {
  return !(await isDirty(job, repo, true));
}
