import type { Job } from "../base/job.ts";

/** Calls that follow one another without a gap slow background work, but never stop it. */
const LONGEST_WAIT_MS = 250;

/** Background work stands aside while calls are under way, since it would take the cores and the main thread from them. */
export class RightOfWay {
  private readonly holders = new Set<Job>();
  private released = Promise.withResolvers<void>();

  take(job: Job): void {
    if (this.holders.size === 0) this.released = Promise.withResolvers();
    this.holders.add(job);
  }

  release(job: Job): void {
    this.holders.delete(job);
    if (this.holders.size === 0) this.released.resolve();
  }

  /** Awaited before each small step of background work. */
  async giveWay(): Promise<void> {
    if (this.holders.size === 0) return;
    const patience = Promise.withResolvers<void>();
    const timer = setTimeout(patience.resolve, LONGEST_WAIT_MS);
    await Promise.race([this.released.promise, patience.promise]);
    clearTimeout(timer);
  }
}
