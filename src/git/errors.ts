import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";

/** `what` completes "Git's …", and `how` says what is wrong with it. Neither may quote a file's content. */
export function corrupt(what: string, how: string): LensError {
  return new LensError(`Git's ${what} is corrupt: ${how}. Run "git fsck" in the repository.`);
}

export class MissingObjectError extends LensError {}

export class TooLargeError extends LensError {}

/** For work that has no useful partial answer. */
export function throwIfOverdue(job: Job): void {
  job.throwIfCancelled();
  if (job.overdue) throw new LensError("Reading git's data ran out of time; narrow the call or raise limits.call_ms.");
}
