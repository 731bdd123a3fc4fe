import type { Job } from "../base/job.ts";
import { counted } from "../base/text.ts";
import { importerCounts } from "../graph/modules/importer-counts.ts";
import { modulesOf } from "../graph/modules/modules.ts";
import { annotationsOf } from "../notes/recall.ts";
import { roleOf } from "../syntax/file-role.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The source files that have no annotation, most important first: those that define much and are imported often. */
export async function unannotatedFiles(
  job: Job,
  workspace: Workspace,
  project: Project,
): Promise<{ path: string; why: string }[]> {
  const annotated = await annotationsOf(job, workspace, project);
  const modules = await modulesOf(job, workspace, project);
  const importers = await importerCounts(job, modules);
  return [...modules.index.entries()]
    .map(([path, { summary }]) => [path, summary] as const)
    .filter(([path, file]) => !annotated.has(path) && roleOf(path) === "source" && !file.skipped && file.size > 0)
    .filter(([, { language }]) => language !== "text")
    .map(([path, { definitionCount }]) => {
      const importerCount = importers.get(path) ?? 0;
      const why = `${counted(definitionCount, "definition")}, imported by ${counted(importerCount, "file")}`;
      return { path, why, weight: Math.log(2 + importerCount) * Math.log(2 + definitionCount) };
    })
    .sort((a, b) => b.weight - a.weight);
}
