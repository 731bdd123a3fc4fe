// What a stamp is compared with, for many files, in a form that passes between threads without a copy.
import { tryLstat } from "../../base/files.ts";
import type { FileStats } from "../../base/stamp.ts";

export interface Batch {
  tree: string;
  /** Joined by NUL: one string is far cheaper to send than many. */
  paths: string;
}

const NUMBERS = 5;

/** A stamp is the first four. */
const [INODE, STAMP_NUMBERS] = [3, 4];

function put(packed: Float64Array, index: number, stats: FileStats | undefined): void {
  const at = index * NUMBERS;
  if (!stats) return void packed.fill(Number.NaN, at, at + NUMBERS);
  packed[at] = stats.size;
  packed[at + 1] = stats.mtimeMs;
  packed[at + 2] = stats.ctimeMs;
  packed[at + INODE] = stats.ino;
  packed[at + 4] = stats.nlink ?? 1;
}

export function packStats(all: readonly (FileStats | undefined)[]): Float64Array<ArrayBuffer> {
  const packed = new Float64Array(all.length * NUMBERS);
  for (const [index, stats] of all.entries()) put(packed, index, stats);
  return packed;
}

export function statFiles(tree: string, paths: readonly string[], lstat = tryLstat): Float64Array<ArrayBuffer> {
  const packed = new Float64Array(paths.length * NUMBERS);
  for (let index = 0; index < paths.length; index++) put(packed, index, lstat(`${tree}/${paths[index]}`));
  return packed;
}

/** Also when nothing is at either path. */
export function hasSameStamp(a: Float64Array, inA: number, b: Float64Array, inB: number): boolean {
  for (let at = 0; at < STAMP_NUMBERS; at++) if (!Object.is(a[inA * NUMBERS + at], b[inB * NUMBERS + at])) return false;
  return true;
}

export function hasSameInode(a: Float64Array, inA: number, b: Float64Array, inB: number): boolean {
  return a[inA * NUMBERS + INODE] === b[inB * NUMBERS + INODE];
}

export function statsAt(packed: Float64Array, index: number): FileStats | undefined {
  const at = index * NUMBERS;
  if (Number.isNaN(packed[at])) return undefined;
  return {
    size: packed[at] as number,
    mtimeMs: packed[at + 1] as number,
    ctimeMs: packed[at + 2] as number,
    ino: packed[at + 3] as number,
    nlink: packed[at + 4] as number,
  };
}
