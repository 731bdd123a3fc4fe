import { tick } from "../../base/clock.ts";
import type { Job } from "../../base/job.ts";
import type { ChangeSource, Listener, Subscription } from "./change-source.ts";

/**
 * A value that is worked out from the disk, and kept until a change reaches something that it looked at. `compute` must
 * look through its job's `disk`. With polling, it runs every time.
 */
export class Remembered<Value> implements Listener {
  private readonly subscription: Subscription;
  private known: { value: Value; at: number } | undefined;
  private changedAt = 0;

  constructor(
    source: ChangeSource,
    private readonly compute: (job: Job) => Promise<Value>,
    readonly readsFiles = false,
  ) {
    this.subscription = source.subscribe(this);
  }

  get(job: Job): Value | Promise<Value> {
    const observer = this.subscription.sync();
    if (!observer) return this.compute(job);
    return this.known && this.known.at > this.changedAt ? this.known.value : this.refresh(job.observedBy(observer));
  }

  onChange(): void {
    this.changedAt = tick();
  }

  async sweep(job: Job): Promise<void> {
    await this.refresh(job);
  }

  private async refresh(job: Job): Promise<Value> {
    const at = tick();
    const value = await this.compute(job);
    if (at > (this.known?.at ?? 0)) this.known = { value, at };
    return value;
  }
}
