// What a stamp is compared with, for many files, in a form that passes between threads without a copy.
import { tryLstat } from "../../base/files.ts";
import type { FileStats } from "../../base/stamp.ts";

export interface Batch {
  tree: string;
  /** Joined by NUL: one string is far cheaper to send than many. */
  paths: string;
}

const NUMBERS = 5;

export function statFiles(tree: string, paths: readonly string[], lstat = tryLstat): Float64Array<ArrayBuffer> {
  const packed = new Float64Array(paths.length * NUMBERS).fill(Number.NaN);
  for (let index = 0; index < paths.length; index++) {
    const stats = lstat(`${tree}/${paths[index]}`);
    if (stats) packed.set([stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino, stats.nlink], index * NUMBERS);
  }
  return packed;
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
