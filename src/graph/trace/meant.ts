import type { Job } from "../../base/job.ts";
import type { Located } from "../../index/project-index.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { modulesOf } from "../modules/modules.ts";
import { Programs } from "./resolve/program.ts";
import { verdictOn } from "./resolve/referents.ts";

/** The definitions that a name on a line is, or refers to. */
export async function meantAt(
  job: Job,
  workspace: Workspace,
  { project, path, line, name }: { project: Project; path: string; line: number; name: string },
): Promise<{ found: (Located & { project: Project })[]; isOutside: boolean }> {
  const { index } = await modulesOf(job, workspace, project);
  const own = index
    .contentOf(path)
    ?.definitionsNamed(name)
    .find((definition) => definition.line === line);
  if (own) return { found: [{ project, path, definition: own }], isOutside: false };
  const program = await workspace.use(Programs).of(job, project);
  return program.ask(job, () => {
    const verdicts = program.filesAt(project, [path]).flatMap((file) =>
      file
        .mentionsOf(name)
        .filter((id) => file.expr(id)?.[2] === line)
        .map((id) => verdictOn(file, id)),
    );
    const entities = new Set(verdicts.flatMap(({ referents }) => referents.map(({ entity }) => entity)));
    const found = [...entities].flatMap(({ file, line, name }) =>
      (file.modules.index.contentOf(file.path)?.definitionsNamed(name) ?? [])
        .filter((definition) => definition.line === line)
        .map((definition) => ({ project: file.project, path: file.path, definition })),
    );
    return {
      found,
      isOutside: verdicts.length > 0 && verdicts.every(({ referents, isOpen }) => referents.length === 0 && !isOpen),
    };
  });
}
