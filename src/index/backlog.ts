import { reasonOf } from "../base/errors.ts";
import { warn } from "../base/log.ts";
import type { Project } from "../workspace/project.ts";

/** Long enough for the reply to go first, and for a one-shot command to exit without starting on more. */
const DELAY_MS = 100;

/** Work on projects that no call waits for, done one project at a time and in the order it was asked for. */
export class Backlog {
  private readonly waiting = new Map<string, { project: Project; work(): Promise<void> }>();
  private timer: Timer | undefined;

  constructor(private readonly ending: AbortSignal) {}

  get size(): number {
    return this.waiting.size;
  }

  /** Whether it is waiting or under way. */
  has(project: Project): boolean {
    return this.waiting.has(project.path);
  }

  /** Takes the place of any work that the project has waiting. It is dropped if some is already under way. */
  add(project: Project, work: () => Promise<void>): void {
    this.waiting.set(project.path, { project, work });
    this.timer ??= setTimeout(() => this.workOff(), DELAY_MS).unref();
  }

  private async workOff(): Promise<void> {
    for (const [path, { project, work }] of this.waiting) {
      try {
        if (this.ending.aborted) return;
        await work();
      } catch (error) {
        if (!this.ending.aborted) await warn(`Indexing ${project.label} failed: ${reasonOf(error)}`);
      }
      this.waiting.delete(path);
    }
    this.timer = undefined;
  }
}
