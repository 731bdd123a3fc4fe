import { forEachConcurrent } from "../base/concurrent.ts";
import type { Job } from "../base/job.ts";
import type { FileEntry } from "../files/file-tree.ts";
import type { Snapshot } from "../files/snapshot.ts";
import type { Project } from "../workspace/project.ts";
import type { Content } from "./content.ts";
import type { FileTable, Priority } from "./file-table.ts";

/** A large prime, which sends neighbouring process ids far apart. */
const SPREAD = 104_729;

export interface CatchUp {
  priority: Priority;
  waitMs: number;
  /** Only these of the stale files, in this order. */
  only?: ReadonlySet<string>;
  /** Awaited before each file. */
  yieldToCalls?(): Promise<void>;
  onProgress?(): void;
}

/** Some files of a project as one call found them: those whose content is known, and the stale rest. */
export class IndexView {
  /** Each stale path's position in `files`. */
  private readonly stale = new Map<string, number>();
  /** The positions of files that could not be read, for a reason that may pass without a change to their stamps. */
  private readonly unreadable: number[] = [];

  constructor(
    readonly project: Project,
    readonly table: FileTable,
    readonly snapshot: Snapshot,
    readonly files: readonly FileEntry[],
    /** Undefined for a file that is stale, or that vanished after it was listed. */
    readonly contents: (Content | undefined)[],
  ) {
    for (let at = contents.indexOf(undefined); at >= 0; at = contents.indexOf(undefined, at + 1))
      this.stale.set((files[at] as FileEntry).path, at);
  }

  /** Whether these are all of the project's files. */
  get isWhole(): boolean {
    return this.files === this.snapshot.files && this.snapshot.listing.complete;
  }

  get staleCount(): number {
    return this.stale.size;
  }

  get staleFiles(): FileEntry[] {
    return [...this.stale.values()].map((position) => this.files[position] as FileEntry);
  }

  /** The positions that the next call has to look at, even if no stamp changes. */
  get unfinished(): number[] {
    return [...this.stale.values(), ...this.unreadable];
  }

  isStale(path: string): boolean {
    return this.stale.has(path);
  }

  forEach(visit: (path: string, content: Content) => void): void {
    for (let position = 0; position < this.files.length; position++) {
      const content = this.contents[position];
      if (content) visit((this.files[position] as FileEntry).path, content);
    }
  }

  /** Indexes stale files until time is up. */
  async catchUp(job: Job, { priority, waitMs, only, yieldToCalls, onProgress }: CatchUp): Promise<void> {
    const wanted = [...(only ?? this.stale.keys())].filter((path) => this.stale.has(path));
    if (wanted.length === 0) return;
    // Processes that index one repository together start at different places, and so mostly find each other's work.
    const start = priority === "background" ? (process.pid * SPREAD) % wanted.length : 0;
    const concurrency = { width: this.table.pool.concurrencyFor(wanted), waitMs };
    await forEachConcurrent(job, [...wanted.slice(start), ...wanted.slice(0, start)], concurrency, async (path) => {
      if (yieldToCalls) await yieldToCalls();
      const position = this.stale.get(path);
      if (position === undefined) return;
      const content = await this.table.refresh(path, priority);
      if (!content || content.summary.skipped === "unreadable") this.unreadable.push(position);
      this.contents[position] = content;
      this.stale.delete(path);
      onProgress?.();
    });
    this.table.collectGarbageIfDue();
  }
}
