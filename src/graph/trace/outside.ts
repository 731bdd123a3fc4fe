// A type or function from outside the workspace has no definition here, but the code that names it can still be found.
import type { Job } from "../../base/job.ts";
import { candidates, mentions } from "../../index/candidates.ts";
import { type ExprId, isMention, type Mention } from "../../languages/shared/usage-form.ts";
import { NameQuery } from "../../symbols/name-query.ts";
import { isCodeFile } from "../../syntax/file-role.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Direction } from "./directions.ts";
import { type Link, linkTo } from "./link.ts";
import { selfOf } from "./resolve/evaluate.ts";
import { meaningsOf } from "./resolve/names.ts";
import { Programs } from "./resolve/program.ts";
import type { SourceFile } from "./resolve/source-file.ts";

export async function outsideLinks(
  job: Job,
  workspace: Workspace,
  project: Project | undefined,
  symbol: string,
  direction: Direction,
): Promise<Link[]> {
  const isOfSubtypes = direction === "subtypes" || direction === "implementors";
  if (!/^[\w$.:#\\]+$/.test(symbol) || !(isOfSubtypes || direction === "callers" || direction === "references"))
    return [];
  const { shortName } = new NameQuery(symbol);
  const qualifier = symbol.split(/[.:#\\]+/).at(-2);
  const sets = (project ? [project] : await workspace.registry.all(job)).map((one) => ({ project: one }));
  const need = { ...mentions(shortName), filter: ({ path }: { path: string }) => isCodeFile(path) };
  const links: Link[] = [];
  for (const { project: holder, counts } of await candidates(job, workspace, sets, need)) {
    if (!counts.keys().some(isCodeFile)) continue;
    const program = await workspace.use(Programs).of(job, holder);
    const paths = await program.ask(job, () => program.pathsMentioning(holder, shortName));
    const found = await program.settle(job, paths, (path) =>
      program.filesAt(holder, [path]).flatMap((file) => {
        const names = [
          shortName,
          ...file.renamingsOf(shortName).flatMap(({ kind, name }) => (kind === "import" ? [name] : [])),
        ];
        const ids = [...new Set(names)]
          .flatMap((name) => file.mentionsOf(name))
          .filter((id) => isOutside(file, id, qualifier));
        if (isOfSubtypes) return subtypesIn(file, new Set(ids));
        return ids
          .filter((id) => direction === "references" || file.callOf(id) !== undefined)
          .map((id): Link => ({ project: holder, path, line: (file.expr(id) as Mention)[2], confidence: "likely" }));
      }),
    );
    for (const link of found) links.push(link);
    program.reportGaps(job);
  }
  return links;
}

/** Whether a mention surely means something from a library, and from the one that the caller named. */
function isOutside(file: SourceFile, id: ExprId, qualifier: string | undefined): boolean {
  const [meaning, other] = meaningsOf(file, id);
  const value = meaning?.value;
  if (!value || other || meaning.entities.length > 0 || value.isGuess) return false;
  const holder = value.kind === "external" ? value.holder : undefined;
  const source = value.kind === "package" ? value.source : holder?.kind === "external" ? holder.name : "";
  const [op, name, , space] = file.expr(id) as Mention;
  // A bare name that nothing imports is a type of the language's own, or else only a guess.
  const isBound = op === "member" || file.named(name).length > 0 || space === "type" || /^[A-Z]/.test(name);
  return isBound && (qualifier === undefined || source === "" || source.split(/\W+/).includes(qualifier));
}

function subtypesIn(file: SourceFile, mentions: ReadonlySet<ExprId>): Link[] {
  const lineOf = (base: ExprId): number | undefined => {
    const expr = file.expr(base);
    const id = expr?.[0] === "instance" ? expr[1] : base;
    const name = file.expr(id);
    return mentions.has(id) && isMention(name) ? name[2] : undefined;
  };
  return file.usage.scopes.flatMap(({ bases = [], interfaces = [] }, scope): Link[] => {
    const line = [...bases, ...interfaces].map(lineOf).find(Boolean);
    const self = line ? selfOf(file, scope) : undefined;
    if (self?.kind === "instance" && self.type.name !== "") return [linkTo(self.type, "likely")];
    return line ? [{ project: file.project, path: file.path, line, confidence: "likely" }] : [];
  });
}
