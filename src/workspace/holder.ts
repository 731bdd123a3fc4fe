// Finds the project of a path that a caller gave without one.
import { dirname, isAbsolute, join, resolve } from "node:path";
import { LensError, NotFoundError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { expandUserPath, relativeTo, resolveLinks } from "../base/paths.ts";
import { firstFew, quoted } from "../base/text.ts";
import type { Project } from "./project.ts";
import type { Workspace } from "./workspace.ts";

export async function onlyHolderOf(job: Job, workspace: Workspace, path: string): Promise<Project> {
  const projects = await workspace.registry.all(job);
  const holders = projects.length === 1 ? projects : projects.filter((project) => workspace.gate.find(project, path));
  if (holders.length === 1) return holders[0] as Project;
  if (holders.length === 0)
    throw new NotFoundError(`File not found: no project has ${quoted(path)}; give a path relative to its project.`);
  const labels = holders.map(({ label }) => label);
  throw new LensError(`The path ${quoted(path)} is ambiguous; it is in ${firstFew(labels, 10)}. Name the project.`);
}

/** The path is absolute, starts with its project's name, or is in one project alone. */
export async function placeOf(
  job: Job,
  workspace: Workspace,
  given: string,
): Promise<{ project: Project; path: string }> {
  const { registry, gate } = workspace;
  const expanded = expandUserPath(given);
  if (isAbsolute(expanded)) {
    // Only the folder is resolved: the name itself may be a link, which the gate must check.
    const folder = dirname(resolve(expanded));
    const project = await registry.resolve(job, folder);
    return {
      project,
      path: relativeTo(project.path, join(resolveLinks(folder), relativeTo(folder, resolve(expanded)))),
    };
  }
  for (const project of await registry.all(job)) {
    const prefix = [project.key, project.label].find((name) => given.startsWith(`${name}/`));
    const path = prefix && given.slice(prefix.length + 1);
    if (path && gate.find(project, path) && !gate.find(project, given)) return { project, path };
  }
  return { project: await onlyHolderOf(job, workspace, given), path: given };
}
