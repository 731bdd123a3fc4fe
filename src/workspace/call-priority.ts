import type { Job } from "../base/job.ts";

/** Calls without a gap slow background work, but never stop it. Each step that is let through fills the parsers. */
const LONGEST_WAIT_MS = 1000;
/** Calls come in bursts, and files handed to the parsers between two of them would be parsed during the second. */
const LULL_MS = 10;

/** Background work stands aside while calls are under way, since it would take the cores and the main thread from them. */
export class CallPriority {
  private readonly holders = new Set<Job>();
  /** Undefined while the way is free. */
  private closure: PromiseWithResolvers<void> | undefined;
  private lull: Timer | undefined;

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
    if (!this.closure) return;
    const patience = Promise.withResolvers<void>();
    const timer = setTimeout(patience.resolve, LONGEST_WAIT_MS);
    await Promise.race([this.closure.promise, patience.promise]);
    clearTimeout(timer);
  }

  private open(): void {
    clearTimeout(this.lull);
    this.closure?.resolve();
    this.closure = undefined;
  }
}
