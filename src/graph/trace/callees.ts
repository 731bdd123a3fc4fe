import { isMention, type Mention, UNWRITTEN } from "../../languages/shared/usage-form.ts";
import { compiledCallees, compilerOf } from "./compiled.ts";
import { type Link, linkTo, type Target, type Tracing } from "./link.ts";
import { verdictOn } from "./resolve/referents.ts";
import type { SourceFile } from "./resolve/source-file.ts";
import { definitionAt } from "./targets.ts";

/** The definitions that a symbol calls. A call that cannot be bound is a guess, on the line where it is made. */
export async function calleesOf(tracing: Tracing, { project, path, definitions }: Target): Promise<Link[]> {
  const { job, program } = tracing;
  const [file] = await program.ask(job, () => program.filesAt(project, [path]));
  if (!file) return [];
  const callees = [...file.callees].filter((id) => {
    const expr = file.expr(id);
    return (
      isMention(expr) &&
      expr[2] !== UNWRITTEN &&
      definitions.some(({ start, end }) => start <= expr[2] && expr[2] <= end)
    );
  });
  const compiler = await compilerOf(tracing, project);
  return program.settle(job, callees, (id) => compiledCallees(compiler, file, id, linksFrom(file, id)));
}

function linksFrom(file: SourceFile, id: number): Link[] {
  const { referents, isOpen } = verdictOn(file, id);
  const [, name, line] = file.expr(id) as Mention;
  if (referents.length === 0) {
    const isOurs = isOpen && file.definitionsNamed(name).length > 0;
    return isOurs ? [{ project: file.project, path: file.path, line, confidence: "name" }] : [];
  }
  const isDefinition = ({ project, path, line, name }: Link): boolean =>
    definitionAt(file.program.modulesOf(project).index, path, line, name)?.shortName === name;
  const links = referents.flatMap(({ entity, confidence, rivals = [] }) => {
    const link = linkTo(entity, rivals.length > 1 ? "name" : confidence);
    return isDefinition(link) ? [{ link, entity }] : [];
  });
  // A constructor says more than its class, and one signature stands for a function that has several.
  const constructors = links.filter(({ entity }) => entity.isConstructor);
  const chosen = constructors.length > 0 ? constructors : links;
  const isRestated = ({ entity }: (typeof links)[number], at: number): boolean =>
    !entity.file.rules.overloads &&
    chosen[at + 1]?.entity.file === entity.file &&
    chosen[at + 1]?.entity.scope === entity.scope;
  return chosen.filter((found, at) => !isRestated(found, at)).map(({ link }) => link);
}
