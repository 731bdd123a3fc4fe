const MIB = 1024 * 1024;
/** Below this resident size, garbage collection is left to the runtime. */
const WATCHED_FROM_BYTES = 320 * MIB;
/**
 * The growth in resident size that triggers a collection. It is small because freed memory stays resident for a while,
 * so any growth means that the freed memory has all been reused.
 */
const ALLOWED_GROWTH = 1.02;
/** The share of elapsed time that forced collections may take. */
const TIME_SHARE = 0.15;

let leastSinceCollection = 0;
let last = { began: 0, tookMs: 0 };

/**
 * On a machine with memory to spare, the collector lets a large heap double before it runs. This runs it sooner, which
 * costs about a millisecond for each megabyte that is in use.
 */
export function collectIfGrown(): void {
  const [began, resident] = [performance.now(), process.memoryUsage.rss()];
  leastSinceCollection = Math.min(leastSinceCollection, resident);
  if (resident < Math.max(WATCHED_FROM_BYTES, leastSinceCollection * ALLOWED_GROWTH)) return;
  if (last.tookMs > (began - last.began) * TIME_SHARE) return;
  Bun.gc(true);
  leastSinceCollection = process.memoryUsage.rss();
  last = { began, tookMs: performance.now() - began };
}
