import { forEachConcurrent } from "../base/concurrent.ts";
import type { Job } from "../base/job.ts";
import type { Project } from "../workspace/project.ts";
import type { Content } from "./content.ts";
import type { FileTable, Priority } from "./file-table.ts";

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
export class Survey {
  /** Each stale path's position in `paths`. */
  private readonly stale = new Map<string, number>();

  constructor(
    readonly project: Project,
    readonly table: FileTable,
    readonly paths: readonly string[],
    /** Undefined for a file that is stale, or that vanished after it was listed. */
    readonly contents: (Content | undefined)[],
    /** How the files were listed. */
    readonly listing: { complete: boolean; secrets: number },
  ) {
    for (let position = 0; position < paths.length; position++) {
      if (!contents[position]) this.stale.set(paths[position] as string, position);
    }
  }

  get staleCount(): number {
    return this.stale.size;
  }

  get stalePaths(): string[] {
    return [...this.stale.keys()];
  }

  isStale(path: string): boolean {
    return this.stale.has(path);
  }

  forEach(visit: (path: string, content: Content) => void): void {
    for (let position = 0; position < this.paths.length; position++) {
      const content = this.contents[position];
      if (content) visit(this.paths[position] as string, content);
    }
  }

  /** Indexes stale files until time is up. */
  async catchUp(job: Job, { priority, waitMs, only, yieldToCalls, onProgress }: CatchUp): Promise<void> {
    const wanted = [...(only ?? this.stale.keys())].filter((path) => this.stale.has(path));
    if (wanted.length === 0) return;
    // Processes that index one repository together start at different places, and so mostly find each other's work.
    const start = priority === "background" ? Math.floor(Math.random() * wanted.length) : 0;
    const concurrency = { width: this.table.pool.concurrencyFor(wanted), waitMs };
    await forEachConcurrent(job, [...wanted.slice(start), ...wanted.slice(0, start)], concurrency, async (path) => {
      if (yieldToCalls) await yieldToCalls();
      const position = this.stale.get(path) as number;
      this.contents[position] = await this.table.refresh(path, priority);
      this.stale.delete(path);
      onProgress?.();
    });
    this.table.collectGarbageIfDue();
  }
}
