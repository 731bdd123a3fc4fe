// Which of a project's stamps and listings still hold without another look at the disk.

import { tick } from "../base/clock.ts";
import { tryLstat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { isUnchanged, type Stamp } from "../base/stamp.ts";
import type { Observer } from "../base/stat-cache.ts";
import type { ChangeSource, Listener, Subscription } from "../workspace/changes/change-source.ts";
import type { Folder } from "./file-tree.ts";

/** Past this many changed paths, looking at everything once is simpler than keeping them. */
const MAX_NAMED = 4096;

export interface Checked {
  readonly path: string;
  /** Undefined when nothing was there, or before the first check. */
  stamp: Stamp | undefined;
  /** When the call that took the stamp began. */
  checkedAt: number;
  /** It has another name, and a write through that one is not reported here. */
  isLinked?: boolean;
}

export class Freshness implements Listener {
  /** When a listing of the project could last have changed. */
  listingChangedAt = 0;
  /** When the source last could not tell what had changed. */
  unknownAt = 0;
  readonly subscription: Subscription;
  /** When it named each path since then. */
  private readonly namedAt = new Map<string, number>();
  private lastNamedAt = 0;

  constructor(
    source: ChangeSource,
    private readonly projectPath: string,
    private readonly top: Folder,
  ) {
    this.subscription = source.subscribe(this);
  }

  /** Once for each call. */
  sync(): Observer | undefined {
    const observer = this.subscription.sync();
    if (!observer) this.distrustAll();
    return observer;
  }

  onChange(): void {
    this.listingChangedAt = tick();
  }

  onEntry(absolute: string | undefined): void {
    if (absolute === undefined || this.namedAt.size >= MAX_NAMED) {
      this.unknownAt = tick();
      this.namedAt.clear();
    } else {
      this.lastNamedAt = tick();
      this.namedAt.set(absolute.slice(this.projectPath.length + 1), this.lastNamedAt);
    }
  }

  /** Whether a stamp was taken during this call, or after the last change that there could have been. */
  isChecked(job: Job, checked: Checked): boolean {
    return checked.checkedAt >= job.began || this.vouchesFor(checked);
  }

  vouchesFor({ path, stamp, checkedAt, isLinked }: Checked): boolean {
    return (
      checkedAt > this.unknownAt && stamp?.settled === true && !isLinked && checkedAt > (this.namedAt.get(path) ?? 0)
    );
  }

  namedSince(time: number): string[] {
    return this.lastNamedAt < time ? [] : [...this.namedAt].filter(([, at]) => at > time).map(([path]) => path);
  }

  async sweep(job: Job): Promise<void> {
    const folders = [this.top];
    for (const folder of folders) {
      const files = folder.entries.filter((entry) => !entry.folder);
      for (const checked of [folder, ...files].filter((each) => this.vouchesFor(each))) {
        const stats = tryLstat(`${this.projectPath}/${checked.path}`);
        if (!isUnchanged(checked.stamp, stats)) return this.distrustAll();
      }
      for (const entry of folder.entries) if (entry.folder) folders.push(entry.folder);
      await job.yieldIfDue();
    }
  }

  private distrustAll(): void {
    this.onEntry(undefined);
    this.onChange();
  }
}
