import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { quoted } from "../../base/text.ts";
import { Indexer } from "../../index/indexer.ts";
import type { Located, ProjectIndex } from "../../index/project-index.ts";
import { findSymbols } from "../../index/symbols/find.ts";
import { NameQuery, placedIn } from "../../index/symbols/name-query.ts";
import type { Definition } from "../../syntax/facts.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { isInside } from "../folders.ts";
import { modulesOf } from "../modules/modules.ts";
import type { Target } from "./link.ts";

export interface TargetRequest {
  symbol: string;
  project?: Project;
  /** A file or folder. */
  path?: string;
  /** Any line of the definition. */
  line?: number;
}

interface Found extends Located {
  project: Project;
}

/** The symbols that a request could mean. More than one means that it is ambiguous. */
export async function findTargets(job: Job, workspace: Workspace, request: TargetRequest): Promise<Target[]> {
  const { symbol, project, path, line } = request;
  if (symbol.trim() === "")
    throw new LensError(`The symbol ${quoted(symbol)} is blank; give a name such as "Cart.add".`);
  const query = new NameQuery(symbol);
  workspace.use(Indexer).insist(job, /[\p{L}\p{N}_]+/u.exec(query.shortName)?.[0]);
  const named = project
    ? namedIn((await modulesOf(job, workspace, project)).index, query)
    : (await findSymbols(job, workspace, { projects: await workspace.registry.all(job), name: symbol })).filter(
        ({ match }) => match === "exact",
      );
  const placed = named.filter((found) => path === undefined || isInside(path, found.path));
  const picked = line === undefined ? withoutLesser(placed) : atLine(placed, line);
  const groups = Map.groupBy(picked, (found) => `${found.project.path}\0${found.path}\0${found.definition.name}`);
  return [...groups.values()].map((group) => ({
    project: (group[0] as Found).project,
    path: (group[0] as Found).path,
    definitions: group.map(({ definition }) => definition) as Target["definitions"],
  }));
}

function namedIn(index: ProjectIndex, query: NameQuery): Found[] {
  const { project, contents } = index;
  const isMeant = ({ path, definition }: Located): boolean => {
    const content = contents.get(path);
    return content !== undefined && query.isExact(placedIn(`${project.name}/${path}`, content, definition));
  };
  const found = query.exactNames.flatMap((name) => index.definitionsNamed(name)).filter(isMeant);
  const isSource = ({ path }: Located): number => Number(roleOf(path) === "source");
  return found.map((located) => ({ project, ...located })).sort((a, b) => isSource(b) - isSource(a));
}

const HEADER_FILE = /\.h(?:h|pp|xx)?$/;
const C_FILE = /\.c(?:c|pp|xx)?$/;

/** A heading is meant only when no code has the name; a class, not its constructor; a function, not its prototype. */
function withoutLesser(all: Found[]): Found[] {
  const code = all.filter(({ definition }) => definition.kind !== "heading");
  const isConstructor = ({ path, definition: { name, shortName } }: Found): boolean =>
    code.some((other) => other.path === path && `${other.definition.name}.${shortName}` === name);
  const isPrototype = ({ project, path, definition }: Found): boolean =>
    HEADER_FILE.test(path) &&
    code.some(
      (other) => other.project === project && other.definition.name === definition.name && C_FILE.test(other.path),
    );
  return code.length > 0 ? code.filter((found) => !isConstructor(found) && !isPrototype(found)) : all;
}

function atLine(all: Found[], line: number): Found[] {
  const named = all.filter(({ definition }) => definition.line === line);
  if (named.length > 0) return named;
  const around = all.filter(({ definition }) => definition.start <= line && line <= definition.end);
  return around.filter((found, at) => around[at + 1]?.path !== found.path);
}

const CALLABLE = new Set<Definition["kind"]>(["function", "method", "macro"]);

/** The definition that a line belongs to: the one of that name on it, or else the innermost around it. */
export function definitionAt(index: ProjectIndex, path: string, line: number, name?: string): Definition | undefined {
  const around = index.factsOf(path)?.definitions.filter(({ start, end }) => start <= line && line <= end) ?? [];
  const named =
    name === undefined ? undefined : around.find((found) => found.line === line && found.shortName === name);
  // A callback that starts on the line of a call does not hold that call.
  const holds = (found: Definition, at: number): boolean =>
    found.line !== line || !CALLABLE.has(around[at - 1]?.kind ?? "type");
  return named ?? around.findLast(holds);
}
