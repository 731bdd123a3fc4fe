import type { Job } from "../../base/job.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Modules, modulesOf } from "./modules.ts";

const known = new WeakMap<Modules, Map<string, number>>();

/**
 * How many of a project's files import each of its files, for ranking. It reads the index alone, so an import of a
 * whole package counts for each of its files, and files that are used without an import count for nothing.
 */
export async function importerCounts(
  job: Job,
  workspace: Workspace,
  project: Project,
): Promise<ReadonlyMap<string, number>> {
  const modules = await modulesOf(job, workspace, project);
  const before = known.get(modules);
  if (before) return before;
  const counts = new Map<string, number>();
  for (const path of modules.index.files.keys()) {
    const targets = (modules.index.factsOf(path)?.imports ?? []).flatMap(({ source }) => modules.resolve(path, source));
    const own = targets.filter((target) => target.project.path === project.path && target.path !== path);
    for (const target of new Set(own.map((file) => file.path))) counts.set(target, (counts.get(target) ?? 0) + 1);
    await job.yieldIfDue();
  }
  known.set(modules, counts);
  return counts;
}
