import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { isInside } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { Indexer } from "../../index/indexer.ts";
import type { Located, ProjectIndex } from "../../index/project-index.ts";
import { languageOf } from "../../languages/index.ts";
import { type Definition, isCallable } from "../../languages/shared/facts.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import { definitionAround } from "../../symbols/enclosing.ts";
import { findSymbols } from "../../symbols/find.ts";
import { NameQuery, placedIn } from "../../symbols/name-query.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Modules, modulesOf } from "../modules/modules.ts";
import { type Found, mostLikelyMeant, readSymbol } from "./choice.ts";
import type { Direction } from "./directions.ts";
import type { Target } from "./link.ts";

export interface TargetRequest {
  symbol: string;
  project?: Project;
  /** A file or folder. */
  path?: string;
  /** Any line of the definition. */
  line?: number;
  /** What will be asked of it, which says what kind of definition is meant. */
  direction?: Direction;
}

/** The symbols that a request could mean. More than one means that it is ambiguous, unless `areOneSymbol`. */
export async function findTargets(job: Job, workspace: Workspace, request: TargetRequest): Promise<Target[]> {
  const { symbol, project, line, direction } = request;
  if (symbol.trim() === "")
    throw new LensError(`The symbol ${quoted(symbol)} is blank; give a name such as "Cart.add".`);
  const { name, file } = readSymbol(symbol);
  const query = new NameQuery(name);
  workspace.use(Indexer).waitLonger(job, /[\p{L}\p{N}_]+/u.exec(query.shortName)?.[0]);
  const named = project
    ? namedIn(await modulesOf(job, workspace, project), query)
    : await namedAnywhere(job, workspace, query);
  const near = within(file, within(request.path, named));
  const picked = line === undefined ? mostLikelyMeant(near, direction) : atLine(near, line);
  const groups = Map.groupBy(picked, (found) => `${found.project.path}\0${found.path}\0${found.definition.name}`);
  return [...groups.values()].map((group) => ({
    project: (group[0] as Found).project,
    path: (group[0] as Found).path,
    definitions: group.map(({ definition }) => definition) as Target["definitions"],
  }));
}

/** Those in a file or folder; failing that, those in a file whose path ends so. */
function within(place: string | undefined, all: Found[]): Found[] {
  const inside = all.filter(({ path }) => place === undefined || isInside(place, path));
  return inside.length > 0 ? inside : all.filter(({ path }) => path.endsWith(`/${place}`));
}

function namedIn({ index, around }: Modules, query: NameQuery): Found[] {
  const { project } = index;
  const isMeant = ({ path, definition }: Located): boolean => {
    const content = index.contentOf(path);
    // A package need not be named like its folder.
    const location = [project.name, path, ...around.namespaces.declaredBy(path)].join("/");
    return content !== undefined && query.isExact(placedIn(location, content, definition));
  };
  const found = query.exactNames.flatMap((name) => index.definitionsNamed(name)).filter(isMeant);
  const isSource = ({ path }: Located): number => Number(roleOf(path) === "source");
  return found
    .map(({ path, definition }) => {
      const holder = index.factsOf(path)?.definitions[definition.parent];
      return {
        project,
        path,
        definition,
        isLocal: !definition.exported && isCallable(holder),
        isGenerated: index.fileAt(path)?.isGenerated,
      };
    })
    .sort((a, b) => isSource(b) - isSource(a));
}

/** Only a sole project with hits is indexed for this: with several, the name is most likely ambiguous anyway. */
async function namedAnywhere(job: Job, workspace: Workspace, query: NameQuery): Promise<Found[]> {
  const hits = await findSymbols(job, workspace, { projects: await workspace.registry.all(job), name: query.text });
  const exact = hits.filter(({ match }) => match === "exact");
  const near =
    exact.length > 0
      ? exact
      : hits.filter(({ match, path }) => match === "member" && rulesOf(languageOf(path)?.id).compilesPackagesWhole);
  const projects = [...new Set(near.map(({ project }) => project))];
  if (projects.length > 1) return exact.map((found) => ({ ...found, isLocal: false }));
  return projects[0] ? namedIn(await modulesOf(job, workspace, projects[0]), query) : [];
}

function atLine(all: Found[], line: number): Found[] {
  const named = all.filter(({ definition }) => definition.line === line);
  if (named.length > 0) return named;
  const around = all.filter(({ definition }) => definition.start <= line && line <= definition.end);
  return around.filter((found, at) => around[at + 1]?.path !== found.path);
}

export function definitionAt(index: ProjectIndex, path: string, line: number, name?: string): Definition | undefined {
  const named = name === undefined ? [] : (index.contentOf(path)?.definitionsNamed(name) ?? []);
  return (
    named.find((found) => found.line === line) ?? definitionAround(index.factsOf(path)?.definitions ?? [], line, name)
  );
}
