// What some functions call inside their own project, for a caller that has just checked that project and is in a hurry.

import type { Job } from "../../base/job.ts";
import { Indexer } from "../../index/indexer.ts";
import { indexOf, type Located, type ProjectIndex } from "../../index/project-index.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { localModules, type Modules } from "../modules/modules.ts";
import { calleesOf } from "./callees.ts";
import type { Tracing } from "./link.ts";
import { type Program, Programs } from "./resolve/program.ts";
import { definitionAt } from "./targets.ts";

/** Kept apart from those of `trace`, which see other projects too. */
class LocalPrograms extends Programs {
  readonly callees = new WeakMap<Program, Map<string, Located[]>>();

  protected override readonly open = async (job: Job, project: Project): Promise<Modules> => {
    const { workspace } = this;
    return localModules(job, workspace, indexOf(workspace, await workspace.use(Indexer).viewOf(job, project)));
  };
}

/** In the order of the calls, with no guesses. */
export async function localCallees(
  job: Job,
  workspace: Workspace,
  index: ProjectIndex,
  callers: readonly Located[],
): Promise<Located[]> {
  const programs = workspace.use(LocalPrograms);
  const program = await programs.of(job, index.project);
  const known = programs.callees.getOrInsert(program, new Map());
  // Without a compiler's index, an answer holds for as long as the program does.
  const compilers = new Map([[index.project.path, Promise.resolve(undefined)]]);
  const tracing = { job, workspace, program, compilers, dispatch: false, isFirstStep: false };
  const found: Located[] = [];
  for (const located of callers) {
    const key = `${located.path}:${located.definition.start}-${located.definition.end}`;
    const callees = known.get(key) ?? (await sureCallees(tracing, index, located));
    if (!job.overdue) known.set(key, callees);
    found.push(...callees);
  }
  return found;
}

async function sureCallees(tracing: Tracing, index: ProjectIndex, caller: Located): Promise<Located[]> {
  const links = await calleesOf(tracing, {
    project: index.project,
    path: caller.path,
    definitions: [caller.definition],
  });
  return links.flatMap(({ project, path, line, name, confidence }) => {
    const isSure = confidence !== "name" && project.path === index.project.path;
    const definition = isSure ? definitionAt(index, path, line, name) : undefined;
    return definition ? [{ path, definition }] : [];
  });
}
