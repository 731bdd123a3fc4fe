/** What a cache remembers of a file or directory in order to notice a change without reading it. */
export interface Stamp {
  readonly size: number;
  readonly mtimeMs: number;
  readonly ctimeMs: number;
  readonly ino: number;
  /** False when it changed so recently that a second change could leave the same times. */
  readonly settled: boolean;
}

export type FileStats = Omit<Stamp, "settled"> & { nlink?: number };

// Kernels stamp files from a clock that ticks every few milliseconds; FAT and HFS+ keep whole seconds, or every other.
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2100;

/** Take the stamp before reading the content that it vouches for. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: FileStats, now: number = Date.now()): Stamp {
  const tick = mtimeMs % 1000 === 0 && ctimeMs % 10 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  const settled = now - ctimeMs > tick && Math.abs(now - mtimeMs) > tick;
  return { size, mtimeMs, ctimeMs, ino, settled };
}

/** Whether what was read under `stamp` still holds. Undefined on either side means that nothing is at the path. */
export function isUnchanged(stamp: Stamp | undefined, stats: FileStats | undefined): boolean {
  if (!stamp || !stats) return !stamp && !stats;
  return (
    stamp.settled &&
    stamp.mtimeMs === stats.mtimeMs &&
    stamp.ctimeMs === stats.ctimeMs &&
    stamp.size === stats.size &&
    stamp.ino === stats.ino
  );
}
