import { reasonOf } from "../../base/errors.ts";
import { Job } from "../../base/job.ts";
import type { Limits } from "../../base/limits.ts";
import type { CallPriority } from "../call-priority.ts";
import type { ChangeSource, Listener, Subscription } from "./change-source.ts";
import { Inotify } from "./inotify.ts";
import { Watcher, Watches } from "./watches.ts";

/** Editors and build tools need the user's watches too. */
const SHARE_OF_WATCHES = 1 / 4;
/** A sweep rests this many times as long as it works. */
const REST_FACTOR = 30;

/** Changes from inotify. It watches what is in use, and lets go of it when idle. */
export class Feed implements ChangeSource {
  private opened: { inotify: Inotify; watches: Watches } | string | undefined;
  /** Each with the time it was last used. */
  private readonly inUse = new Map<Watcher, number>();
  private readonly ending = new AbortController();
  private timer: Timer | undefined;

  constructor(
    private readonly limits: Limits,
    private readonly priority: CallPriority,
  ) {}

  subscribe(listener: Listener): Subscription {
    this.opened ??= this.open();
    if (typeof this.opened === "string") return { sync: () => undefined, problem: this.opened };
    const watcher = new Watcher(this.opened.watches, listener);
    return {
      sync: () => {
        this.inUse.set(watcher, performance.now());
        this.timer ??= setTimeout(() => this.sweep(), this.limits.sweep_ms).unref();
        return watcher.problem || this.ending.signal.aborted ? undefined : watcher;
      },
      get problem() {
        return watcher.problem;
      },
    };
  }

  drain(): void {
    if (typeof this.opened === "object") this.opened.watches.drain();
  }

  close(): void {
    this.ending.abort();
    clearTimeout(this.timer);
    for (const watcher of this.inUse.keys()) watcher.release("the process is ending");
    if (typeof this.opened === "object") this.opened.inotify.close();
    this.opened = "the process is ending";
  }

  private open(): Feed["opened"] & {} {
    try {
      const inotify = new Inotify();
      const budget = Math.min(this.limits.watches, Math.floor(inotify.limit * SHARE_OF_WATCHES));
      return { inotify, watches: new Watches(inotify, budget) };
    } catch (error) {
      return reasonOf(error);
    }
  }

  /** Also releases idle listeners, and lets those that poll try again. */
  private async sweep(): Promise<void> {
    const { limits, ending } = this;
    for (const watcher of [...this.inUse.keys()]) {
      await this.priority.yieldToCalls();
      if (ending.signal.aborted) return;
      const began = performance.now();
      const isIdle = began - (this.inUse.get(watcher) ?? 0) > limits.watch_idle_ms;
      if (isIdle) this.inUse.delete(watcher);
      if (isIdle || watcher.problem) watcher.release();
      else {
        this.drain();
        const job = new Job({ ...limits, call_ms: Infinity }, ending.signal).observedBy(watcher);
        await watcher.listener.sweep(job).catch(() => watcher.lose());
      }
      await new Promise((resume) => setTimeout(resume, (performance.now() - began) * REST_FACTOR).unref());
    }
    this.timer = this.inUse.size > 0 ? setTimeout(() => this.sweep(), limits.sweep_ms).unref() : undefined;
  }
}
