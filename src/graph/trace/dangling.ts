// A removed definition cannot be traced, but the code that used it now names something that is not there.
import type { Job } from "../../base/job.ts";
import type { ExprId, Mention } from "../../languages/shared/usage-form.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { ModuleFile } from "../modules/layout.ts";
import { valueAt } from "./resolve/evaluate.ts";
import { isCommonMethod } from "./resolve/library.ts";
import { meaningsOf } from "./resolve/names.ts";
import { Programs } from "./resolve/program.ts";
import type { SourceFile } from "./resolve/source-file.ts";

export interface Removal {
  home: Project;
  name: string;
  /** Where to look. */
  projects: Project[];
  isInReach(file: ModuleFile): boolean;
}

export async function danglingMentions(
  job: Job,
  workspace: Workspace,
  { home, name, projects, isInReach }: Removal,
): Promise<(ModuleFile & { line: number })[]> {
  const program = await workspace.use(Programs).of(job, home);
  const files = await program.settle(job, projects, (project) =>
    program.filesAt(
      project,
      program.pathsMentioning(project, name).filter((path) => isInReach({ project, path })),
    ),
  );
  const sites = files.flatMap((file) => file.mentionsOf(name).map((id) => ({ file, id })));
  return program.settle(job, sites, ({ file, id }) =>
    dangles(file, id, home) ? [{ project: file.project, path: file.path, line: (file.expr(id) as Mention)[2] }] : [],
  );
}

function dangles(file: SourceFile, id: ExprId, home: Project): boolean {
  const [op, name, , , place] = file.expr(id) as Mention;
  const meanings = meaningsOf(file, id);
  if (meanings.some(({ entities }) => entities.length > 0)) return false;
  const isTelling =
    !isCommonMethod(name, file) && file.program.modulesOf(home).index.definitionsNamed(name).length === 0;
  if (op === "name") {
    // An import of it that leads nowhere, or a sibling's name that was never imported.
    return file.named(name).length > 0 ? meanings.length === 0 : isTelling;
  }
  const object = valueAt(file, place);
  const holder = object?.kind === "class" ? object.of : object;
  if (holder?.kind === "package")
    return (
      holder.from.modules.resolve(holder.from.path, holder.source).some(({ project }) => project.path === home.path) ||
      isTelling
    );
  const isFromLibrary = meanings.some(({ value }) => value?.kind === "external" && value.holder?.kind === "external");
  if (holder?.kind === "instance") return holder.type.file.project.path === home.path && (isTelling || !isFromLibrary);
  return isTelling && holder?.kind !== "external";
}
