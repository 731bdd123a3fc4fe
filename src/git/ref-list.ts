import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { OutOfTimeError, throwIfOverdue } from "./errors.ts";
import { creationOf } from "./history/commit.ts";
import type { Repository } from "./repository.ts";
import type { Oid } from "./storage/format.ts";

export interface Ref {
  name: string;
  oid: Oid;
}

/** Branches, remote branches and tags, each kind sorted by name. */
export function listRefs(job: Job, repo: Repository): Ref[] {
  return ["refs/heads/", "refs/remotes/", "refs/tags/"].flatMap((prefix) =>
    repo.refs.list(prefix, (reason) => job.omit(reason)),
  );
}

/** When an annotated tag was made, or else the ref's commit. Undefined when the ref names neither, or it cannot be read. */
export function refCreation(job: Job, repo: Repository, { oid }: Ref): ReturnType<typeof creationOf> {
  try {
    return creationOf(repo, oid);
  } catch (error) {
    if (!(error instanceof LensError) || error instanceof OutOfTimeError) throw error;
    job.omit(`A ref has no date. ${error.message}`);
    return undefined;
  }
}

/** Refs of the same second stay in order of name, and those with no date come last. */
export async function newestFirst(job: Job, repo: Repository, refs: Ref[]): Promise<Ref[]> {
  const times = new Map<Ref, number>();
  for (const ref of refs) {
    times.set(ref, refCreation(job, repo, ref)?.time ?? -1);
    await job.yieldIfDue();
    throwIfOverdue(job);
  }
  return refs.toSorted((a, b) => (times.get(b) as number) - (times.get(a) as number));
}
