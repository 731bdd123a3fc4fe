import type { Job } from "../base/job.ts";
import type { Project } from "../workspace/project.ts";
import type { Content } from "./content.ts";
import { inLanes } from "./lanes.ts";
import type { Ledger, Priority } from "./ledger.ts";

export interface CatchUp {
  priority: Priority;
  waitMs: number;
  /** Only these of the stale files, in this order. */
  only?: ReadonlySet<string>;
  /** Awaited before each file. */
  giveWay?(): Promise<void>;
  onProgress?(): void;
}

/** Some files of a project as one call found them: those whose content is known, and the stale rest. */
export class Survey {
  /** Each stale path's position in `paths`. */
  private readonly stale = new Map<string, number>();

  constructor(
    readonly project: Project,
    readonly ledger: Ledger,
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
  async catchUp(job: Job, { priority, waitMs, only, giveWay, onProgress }: CatchUp): Promise<void> {
    const wanted = [...(only ?? this.stale.keys())].filter((path) => this.stale.has(path));
    if (wanted.length === 0) return;
    // Processes that index one repository together start at different places, and so mostly find each other's work.
    const start = priority === "background" ? Math.floor(Math.random() * wanted.length) : 0;
    const lanes = { width: this.ledger.pool.lanesFor(wanted), waitMs };
    await inLanes(job, [...wanted.slice(start), ...wanted.slice(0, start)], lanes, async (path) => {
      if (giveWay) await giveWay();
      const position = this.stale.get(path) as number;
      this.contents[position] = await this.ledger.refresh(path, priority);
      this.stale.delete(path);
      onProgress?.();
    });
    this.ledger.collectGarbageIfDue();
  }
}
