import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";

/** `what` completes "Git's …", and `how` says what is wrong with it. Neither may quote a file's content. */
export function corrupt(what: string, how: string): LensError {
  return new LensError(`Git's ${what} is corrupt: ${how}. Run "git fsck" in the repository.`);
}

export class MissingObjectError extends LensError {}

export class OutOfTimeError extends LensError {}

export class TooLargeError extends LensError {}

/** The answer depends on a filter program, which is never run. */
export class FilterError extends LensError {}

export function throwIfTooLarge(size: number, maxBytes: number): void {
  if (size <= maxBytes) return;
  throw new TooLargeError(
    `Content of ${size} bytes is over the limit of ${maxBytes}; see git_object_bytes and diff_file_bytes under "limits".`,
  );
}

/** For work that has no useful partial answer. */
export function throwIfOverdue(job: Job): void {
  job.throwIfCancelled();
  if (job.overdue)
    throw new OutOfTimeError("Reading git's data ran out of time; narrow the call or raise limits.call_ms.");
}
