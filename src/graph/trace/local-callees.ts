// What some functions call inside their own project, for a caller that has just checked that project and is in a hurry.
import type { Job } from "../../base/job.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import type { Definition } from "../../syntax/facts.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { confinedTo } from "../modules/modules.ts";
import { calleesOf } from "./callees.ts";
import { Programs } from "./resolve/program.ts";
import { definitionAt } from "./targets.ts";

/** Kept apart from those of `trace`, which see other projects too. */
class LocalPrograms extends Programs {}

/** In the order of the calls, with no guesses. What it skips goes unreported. */
export async function localCallees(
  caller: Job,
  workspace: Workspace,
  index: ProjectIndex,
  callers: readonly { path: string; definition: Definition }[],
): Promise<{ path: string; definition: Definition }[]> {
  const { project } = index;
  const job = confinedTo(caller, workspace, index);
  const program = await workspace.use(LocalPrograms).of(job, project);
  const tracing = { job, workspace, program, compilers: new Map(), dispatch: false, isFirstStep: false };
  const found: { path: string; definition: Definition }[] = [];
  for (const { path, definition } of callers) {
    for (const link of await calleesOf(tracing, { project, path, definitions: [definition] })) {
      const isSure = link.confidence !== "name" && link.project.path === project.path;
      const callee = isSure ? definitionAt(index, link.path, link.line, link.name) : undefined;
      if (callee) found.push({ path: link.path, definition: callee });
    }
  }
  return found;
}
