import type { Job } from "../base/job.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A file as every tool shows it: as it is on disk, or as a revision had it. */
export async function readText(
  job: Job,
  workspace: Workspace,
  project: Project,
  path: string,
  revision?: string,
): Promise<string> {
  if (revision === undefined) return workspace.gate.readText(project, path);
  const [{ openHistory }, { textAtRevision }] = await Promise.all([
    import("../git/project-history.ts"),
    import("../git/texts.ts"),
  ]);
  return textAtRevision(openHistory(job, workspace, project, path), revision);
}
