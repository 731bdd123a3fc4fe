/** A failure that the caller can act on. Its message is shown as it is: one sentence and a fix. */
export class LensError extends Error {
  override name = "LensError";
}

/** Something that the caller named is not among what the call read. If the call is unfinished, the reply says that instead. */
export class NotFoundError extends LensError {}

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Whether a file-system call failed only because nothing is at the path. */
export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

const SYSTEM_REASONS: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "no such file or directory",
  ENOTDIR: "a part of the path is not a directory",
  EISDIR: "it is a directory",
  ELOOP: "too many levels of symbolic links",
  ENAMETOOLONG: "the name is too long",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EROFS: "the file system is read-only",
  EMFILE: "too many open files",
  EIO: "input/output error",
};

/** A short reason for people, with no stack trace, and no path from a system error. */
export function reasonOf(error: unknown): string {
  return SYSTEM_REASONS[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}
