import type { Job } from "./job.ts";

export interface Concurrency {
  /** How many items are worked on at once. */
  width: number;
  /** After this many milliseconds no new item is started, and running items are no longer awaited. */
  waitMs: number;
}

/** Works through items in order, several at a time, until they are done, time is up or the job is cancelled. */
export async function forEachConcurrent<Item>(
  job: Job,
  items: readonly Item[],
  { width, waitMs }: Concurrency,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  if (items.length === 0) return;
  const stopped = Promise.withResolvers<void>();
  const stop = (): void => stopped.resolve();
  const timer = waitMs === Infinity ? undefined : setTimeout(stop, waitMs);
  job.signal.addEventListener("abort", stop);
  let next = 0;
  const runner = async (): Promise<void> => {
    while (next < items.length) {
      await work(items[next++] as Item);
      await job.yieldIfDue();
    }
  };
  try {
    await Promise.race([Promise.all(Array.from({ length: Math.min(width, items.length) }, runner)), stopped.promise]);
    job.throwIfCancelled();
  } finally {
    next = items.length;
    clearTimeout(timer);
    job.signal.removeEventListener("abort", stop);
  }
}
