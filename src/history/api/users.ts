import type { Job } from "../../base/job.ts";
import { modulesOf } from "../../graph/modules/modules.ts";
import { projectGraph } from "../../graph/packages/project-graph.ts";
import { danglingMentions } from "../../graph/trace/dangling.ts";
import { type Target, traceFrom } from "../../graph/trace/trace.ts";
import { Indexer } from "../../index/indexer.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type ApiChange, subjectOf } from "./changes.ts";

export type UserRow = [name: string, project: string, file: string, line: number];

/** Where other projects use what was removed or changed: the first line in each file. */
export async function usersElsewhere(
  job: Job,
  workspace: Workspace,
  home: Project,
  changes: readonly ApiChange[],
): Promise<UserRow[]> {
  const breaking = [
    ...new Map(
      changes
        .filter(({ before }) => before)
        .map(subjectOf)
        .map((each) => [`${each.file} ${each.definition.name}`, each]),
    ).values(),
  ];
  const projects = breaking.length > 0 ? (await projectGraph(job, workspace, home)).dependentsOf(home) : [];
  if (projects.length === 0) return [];
  if (breaking.length > job.limits.api_names)
    job.omit(`Other projects were searched for only the first ${job.limits.api_names} names.`);
  workspace.use(Indexer).waitLonger(job);
  const { index } = await modulesOf(job, workspace, home);
  const rows = new Map<string, UserRow>();
  for (const {
    file,
    definition: { name, shortName },
  } of breaking.slice(0, job.limits.api_names)) {
    const definitions =
      index
        .contentOf(file)
        ?.definitionsNamed(shortName)
        .filter((found) => found.name === name) ?? [];
    const target = { project: home, path: file, definitions } as Target;
    const uses =
      definitions.length > 0
        ? (await traceFrom(job, workspace, [target], { direction: "references" })).rows.map((row) => ({
            ...row,
            path: row.file,
          }))
        : await danglingMentions(job, workspace, { home, name: shortName, projects, isInReach: () => true });
    for (const { project, path, line } of uses)
      if (project.path !== home.path)
        rows.getOrInsert(`${name} ${project.label} ${path}`, [name, project.label, path, line]);
  }
  return [...rows.values()];
}
