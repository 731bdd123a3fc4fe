import type { Job } from "../base/job.ts";
import type { Project } from "../workspace/project.ts";
import type { Content } from "./content.ts";
import { inLanes, type Lanes } from "./lanes.ts";
import type { Ledger, Priority } from "./ledger.ts";

export interface CatchUp extends Lanes {
  priority: Priority;
  /** Only these of the stale files. */
  only?: ReadonlySet<string>;
  onProgress?(): void;
}

/** Some files of a project as one call found them: those whose content is known, and the stale rest. */
export class Survey {
  /** By position in `paths`. */
  private readonly stalePositions = new Set<number>();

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
      if (!contents[position]) this.stalePositions.add(position);
    }
  }

  get staleCount(): number {
    return this.stalePositions.size;
  }

  get stalePaths(): string[] {
    return [...this.stalePositions].map((position) => this.paths[position] as string);
  }

  forEach(visit: (path: string, content: Content) => void): void {
    for (let position = 0; position < this.paths.length; position++) {
      const content = this.contents[position];
      if (content) visit(this.paths[position] as string, content);
    }
  }

  /** Indexes stale files until time is up. */
  async catchUp(job: Job, { priority, only, onProgress, ...lanes }: CatchUp): Promise<void> {
    const pathAt = (position: number): string => this.paths[position] as string;
    const wanted = [...this.stalePositions].filter((position) => only?.has(pathAt(position)) ?? true);
    if (wanted.length === 0) return;
    // Processes that index one repository together start at different places, and so mostly find each other's work.
    const start = priority === "background" ? Math.floor(Math.random() * wanted.length) : 0;
    await inLanes(job, [...wanted.slice(start), ...wanted.slice(0, start)], lanes, async (position) => {
      this.contents[position] = await this.ledger.refresh(pathAt(position), priority);
      this.stalePositions.delete(position);
      onProgress?.();
    });
    this.ledger.collectGarbageIfDue();
  }
}
