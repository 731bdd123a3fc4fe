// Project selection and the progress bar, shared by the commands that build the index ahead of time.
import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import type { ArgsDef } from "citty";
import { clip, printable } from "../base/text.ts";
import type { IndexView } from "../index/index-view.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Invocation, valuesOf } from "./command.ts";
import { projectArgument } from "./tool-command.ts";

const STDERR = 2;
const BAR_WIDTH = 24;
const LABEL_WIDTH = 30;
const REDRAW_MS = 80;
const CLEAR_LINE = "\r\x1b[K";

export const SELECTION_ARGS: ArgsDef = {
  PROJECTS: { type: "positional", required: false, description: "Projects; with none, all of them" },
  project: { type: "string", alias: "p", description: "Name, key or absolute path; . is the one you stand in" },
  group: { type: "string", alias: "g", description: "Group path" },
};

/** The projects that `SELECTION_ARGS` name, and what could not be looked at. */
export async function selectedProjects(
  workspace: Workspace,
  { flags, positionals }: Invocation,
): Promise<{ projects: Project[]; notes: string[] }> {
  const job = workspace.newJob();
  const selectors = [
    ...[...positionals, ...valuesOf(flags, "project")].map((text) => ({ project: projectArgument(text) })),
    ...valuesOf(flags, "group").map((group) => ({ group })),
  ];
  const byPath = new Map<string, Project>();
  for (const selector of selectors.length > 0 ? selectors : [{}]) {
    for (const project of await workspace.registry.select(job, selector)) byPath.set(project.path, project);
  }
  return { projects: [...byPath.values()], notes: job.partial };
}

/** One line on stderr that is redrawn in place. It draws nothing unless that is a terminal. */
export class ProgressBar {
  private readonly isShown = isatty(STDERR) && process.env.TERM !== "dumb";
  private drawnAt: number | undefined;

  update({ project, files, staleCount }: IndexView): void {
    if (!this.isShown || staleCount === 0 || performance.now() - (this.drawnAt ?? -Infinity) < REDRAW_MS) return;
    this.drawnAt = performance.now();
    const done = files.length - staleCount;
    const bar = "█".repeat(Math.floor((BAR_WIDTH * done) / files.length)).padEnd(BAR_WIDTH, "░");
    writeSync(STDERR, `${CLEAR_LINE}${clip(printable(project.label), LABEL_WIDTH)} ${bar} ${done}/${files.length}`);
  }

  clear(): void {
    if (this.drawnAt !== undefined) writeSync(STDERR, CLEAR_LINE);
    this.drawnAt = undefined;
  }
}
