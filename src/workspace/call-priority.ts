import type { Job } from "../base/job.ts";

/** Under calls without a gap, background work waits this long and then has as long to itself: half of the time. */
const TURN_MS = 200;
/** Calls come in bursts, and files handed to the parsers between two of them would be parsed during the second. */
const LULL_MS = 10;

/** Background work stands aside while calls are under way, since it would take the cores and the main thread from them. */
export class CallPriority {
  private readonly holders = new Set<Job>();
  /** Undefined while the way is free. */
  private closure: PromiseWithResolvers<void> | undefined;
  private lull: Timer | undefined;
  private turnEnds = 0;

  take(job: Job): void {
    clearTimeout(this.lull);
    this.closure ??= Promise.withResolvers();
    this.holders.add(job);
  }

  release(job: Job): void {
    if (this.holders.delete(job) && this.holders.size === 0) this.lull = setTimeout(() => this.open(), LULL_MS).unref();
  }

  /** For a call that is itself waiting for the background work. */
  waive(job: Job): void {
    this.holders.delete(job);
    if (this.holders.size === 0) this.open();
  }

  /** Awaited before each small step of background work. */
  async yieldToCalls(): Promise<void> {
    if (!this.closure || performance.now() < this.turnEnds) return;
    const patience = Promise.withResolvers<void>();
    const timer = setTimeout(() => {
      this.turnEnds = performance.now() + TURN_MS;
      patience.resolve();
    }, TURN_MS);
    await Promise.race([this.closure.promise, patience.promise]);
    clearTimeout(timer);
  }

  private open(): void {
    clearTimeout(this.lull);
    this.closure?.resolve();
    this.closure = undefined;
  }
}
