import type { Job } from "../base/job.ts";
import { counted } from "../base/text.ts";
import { type FileSet, fileAt, filesOf } from "../files/snapshot.ts";
import type { IndexView } from "../index/index-view.ts";
import { Indexer } from "../index/indexer.ts";
import { languageOf } from "../languages/index.ts";
import { type Definition, isCallable } from "../languages/shared/facts.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

interface InFile {
  project: Project;
  path: string;
}

/** The definition that a line belongs to: the one of that name on it, or else the innermost around it. */
export function definitionAround(all: readonly Definition[], line: number, name?: string): Definition | undefined {
  const around = all.filter(({ start, end }) => start <= line && line <= end);
  const named =
    name === undefined ? undefined : around.find((found) => found.line === line && found.shortName === name);
  // A callback that starts on the line of a call does not hold that call.
  const holds = (found: Definition, at: number): boolean => found.line !== line || !isCallable(around[at - 1]);
  return named ?? around.findLast(holds);
}

/** The definitions of a few files from these sets. Only those files are parsed, and only if the index lacks them. */
export async function definitionsIn(
  job: Job,
  workspace: Workspace,
  sets: readonly FileSet[],
  wanted: readonly InFile[],
): Promise<(file: InFile) => readonly Definition[]> {
  const indexer = workspace.use(Indexer);
  const byProject = Map.groupBy(wanted, ({ project }) => project);
  const views: IndexView[] = [];
  for (const set of sets.filter(({ project }) => byProject.has(project))) {
    const all = await filesOf(job, workspace, set);
    const paths = [...new Set(byProject.get(set.project)?.map(({ path }) => path))].filter((path) => languageOf(path));
    const files = paths.flatMap((path) => fileAt(all, path) ?? []);
    if (files.length > 0) views.push(await indexer.viewOfFiles(job, set.project, files));
  }
  await indexer.catchUp(
    job,
    views.map((view) => ({ view })),
  );
  const late = views.reduce((sum, { staleCount }) => sum + staleCount, 0);
  if (late > 0) job.omit(`${counted(late, "file")} could not be parsed in time, so their lines name no symbol.`);
  return ({ project, path }) => {
    const view = views.find((found) => found.project === project);
    return view?.contents[view.files.findIndex((file) => file.path === path)]?.facts?.definitions ?? [];
  };
}
