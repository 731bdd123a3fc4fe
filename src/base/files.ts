import {
  chmodSync,
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { isMissing, LensError } from "./errors.ts";

/** `lstat`, or undefined when the path is missing or cannot be reached. */
export function tryLstat(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** `stat`, or undefined when the path is missing or cannot be reached. */
export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Opens without blocking, so that a FIFO cannot hang us, and refuses anything but a regular file. */
export function openRegularFile(path: string, { followLink = false } = {}): { fd: number; stats: Stats } {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | (followLink ? 0 : constants.O_NOFOLLOW));
  const stats = fstatSync(fd);
  if (stats.isFile()) return { fd, stats };
  closeSync(fd);
  throw new LensError(stats.isDirectory() ? "it is a directory" : "it is not a regular file");
}

/** Up to `length` bytes from `position`; fewer only at the end of the file. */
export function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const read = readSync(fd, bytes, filled, length - filled, position + filled);
    if (read === 0) break;
    filled += read;
  }
  return filled === length ? bytes : bytes.subarray(0, filled);
}

/** A whole regular file. A failure's `reasonOf` is a clause that completes "Cannot read x: ". */
export function readRegularFile(path: string, maxBytes: number, options?: { followLink?: boolean }): Buffer {
  const { fd, stats } = openRegularFile(path, options);
  try {
    if (stats.size > maxBytes) throw new LensError(`its ${stats.size} bytes are over the limit of ${maxBytes}`);
    return readAt(fd, 0, stats.size);
  } finally {
    closeSync(fd);
  }
}

/** The first `length` bytes of a regular file. */
export function readHead(path: string, length: number): Buffer {
  const { fd, stats } = openRegularFile(path);
  try {
    return readAt(fd, 0, Math.min(length, stats.size));
  } finally {
    closeSync(fd);
  }
}

/** Replaces `path` in one step, so that a reader, a crash or a full disk never leaves half a file. */
export function writeAtomically(path: string, content: Uint8Array | string, mode?: number): void {
  const draft = join(dirname(path), `.lens-${crypto.randomUUID()}.tmp`);
  const fd = openSync(draft, "wx", mode);
  try {
    try {
      if (mode !== undefined) fchmodSync(fd, mode);
      writeFileSync(fd, content);
      fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Makes a directory that only this user can enter, and refuses one that somebody else owns. */
export function makePrivateDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  if (!process.getuid) return;
  const { uid, mode } = statSync(path);
  if (uid !== process.getuid()) throw new LensError(`${path} belongs to another user`);
  if (mode & 0o077) chmodSync(path, 0o700);
}

/** Whether a path no longer exists. A path that is only unreachable for now does not count as gone. */
export function isGone(path: string): boolean {
  try {
    lstatSync(path);
    return false;
  } catch (error) {
    return isMissing(error);
  }
}
