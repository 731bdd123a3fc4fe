// Where word of changes comes from. Polling has none, so every call looks at the disk. A feed says what to look at again;
// stamps still decide what changed.
import type { Job } from "../../base/job.ts";
import type { Observer } from "../../base/stat-cache.ts";

export interface Listener {
  /** Whether any write in a folder that it entered is a change, and not only a name that comes or goes. */
  readsFiles?: boolean;
  /** Something that it looked at may have changed. */
  onChange(): void;
  /** The absolute path of each changed entry in the folders that it entered; undefined when there is no telling. */
  onEntry?(path: string | undefined): void;
  /** Run now and then in the background, to find what the feed cannot see. */
  sweep(job: Job): Promise<void>;
}

export interface Subscription {
  /** Gives the observer to look at the disk with, or undefined when the listener must poll. */
  sync(): Observer | undefined;
  /** Why the listener must poll. */
  readonly problem: string | undefined;
}

export interface ChangeSource {
  subscribe(listener: Listener): Subscription;
  /** Delivers the changes so far to all listeners. Every call starts with this. */
  drain(): void;
  close(): void;
}

export function polling(problem: string): ChangeSource {
  const subscription = { sync: () => undefined, problem };
  return { subscribe: () => subscription, drain() {}, close() {} };
}
