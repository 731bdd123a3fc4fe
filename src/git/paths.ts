import { isUtf8 } from "node:buffer";
import { type ByteString, isAscii } from "../base/byte-string.ts";
import { isInside } from "../base/paths.ts";

/** Paths that share prefixes take little room on disk, so their length needs a bound of its own. */
export const MAX_PATH_BYTES = 4096;

/** A path as people read it. Bytes that are not UTF-8 show as U+FFFD, as they do in a directory listing. */
export function displayPath(path: ByteString): string {
  return isAscii(path) ? path : Buffer.from(path, "latin1").toString();
}

/** Where a path of the work tree is, in a form that the file system takes. */
export function diskPath(workTree: string, path: ByteString): string | Buffer {
  if (isAscii(path)) return `${workTree}/${path}`;
  const bytes = Buffer.concat([Buffer.from(`${workTree}/`), Buffer.from(path, "latin1")]);
  return isUtf8(bytes) ? bytes.toString() : bytes;
}

/** Whether a walk must enter `directory` to see all of `scope`. */
export function overlaps(directory: ByteString, scope: ByteString): boolean {
  return isInside(scope, directory) || isInside(directory, scope);
}

export function byPath(a: { path: ByteString }, b: { path: ByteString }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

const UNSAFE_SEGMENT =
  process.platform === "win32" ? /(?:^|[/\\])(?:\.{0,2}|\.git)(?:[/\\]|$)|:/i : /(?:^|\/)(?:\.{0,2}|\.git)(?:\/|$)/i;

/** Whether a path from an index stays inside the work tree and out of `.git`. */
export function isSafePath(path: ByteString): boolean {
  return !UNSAFE_SEGMENT.test(path);
}
