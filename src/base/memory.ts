const MIB = 1024 * 1024;
/** Below this, the collector's own pace is fine. */
const WATCHED_FROM_BYTES = 256 * MIB;
const ALLOWED_GROWTH = 1.12;
/** The share of the time that may go to collecting early. */
const TIME_SHARE = 0.15;
/** From here on, memory matters more than time. */
const PRESSING_FROM_BYTES = 384 * MIB;

let threshold = WATCHED_FROM_BYTES;
let notBefore = 0;

/**
 * On a machine with memory to spare, the collector lets a large heap double before it runs. This runs it sooner, which
 * costs about a millisecond for each megabyte that is in use.
 */
export function collectIfGrown(): void {
  const began = performance.now();
  const resident = process.memoryUsage.rss();
  if (resident < threshold || (began < notBefore && resident < PRESSING_FROM_BYTES)) return;
  Bun.gc(true);
  threshold = Math.max(WATCHED_FROM_BYTES, process.memoryUsage.rss() * ALLOWED_GROWTH);
  notBefore = began + (performance.now() - began) / TIME_SHARE;
}
