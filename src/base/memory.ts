const MIB = 1024 * 1024;
/** Below this, the collector's own pace is fine. */
const WATCHED_FROM_BYTES = 224 * MIB;
const ALLOWED_GROWTH = 1.12;

let threshold = WATCHED_FROM_BYTES;

/**
 * On a machine with memory to spare, the collector lets a large heap double before it runs. This runs it sooner, which
 * costs about a millisecond for each megabyte that is in use.
 */
export function collectIfGrown(): void {
  if (process.memoryUsage.rss() < threshold) return;
  Bun.gc(true);
  threshold = Math.max(WATCHED_FROM_BYTES, process.memoryUsage.rss() * ALLOWED_GROWTH);
}
