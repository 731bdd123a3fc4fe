import type { Job } from "../base/job.ts";
import { annotationsOf } from "../notes/recall.ts";
import { termSetOf } from "../syntax/term-scanner.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The terms of each annotation, by path. They are read on every call, so one counts from the moment it is saved. */
export async function annotationTerms(
  job: Job,
  workspace: Workspace,
  project: Project,
): Promise<Map<string, ReadonlySet<number>>> {
  const annotations = [...(await annotationsOf(job, workspace, project))];
  return new Map(
    annotations.map(([path, { summary, keywords }]) => [path, termSetOf([summary, ...keywords].join(" "))]),
  );
}
