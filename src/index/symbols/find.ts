import type { Job } from "../../base/job.ts";
import { compareCodePoints, counted } from "../../base/text.ts";
import type { Definition, DefinitionKind } from "../../syntax/facts.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Content } from "../content.ts";
import type { Survey } from "../survey.ts";
import { Candidates } from "./candidates.ts";
import { reportGaps } from "./gaps.ts";
import { compareKeys, KIND_ORDER, roleOrder } from "./importance.ts";
import { type Fit, NameQuery, placedIn } from "./name-query.ts";

export interface SymbolRequest {
  projects: readonly Project[];
  name: string;
  kind?: DefinitionKind;
}

export interface FoundSymbol extends Fit {
  project: Project;
  path: string;
  /** Of the file that the lines refer to. */
  hash: string;
  definition: Definition;
}

/** A wide call has only the projects of its best hits indexed. */
const PROJECTS_TO_INDEX = 4;

/** The definitions that fit a name best, most important first. The answer is the same with and without an index. */
export async function findSymbols(job: Job, workspace: Workspace, request: SymbolRequest): Promise<FoundSymbol[]> {
  const { projects, kind } = request;
  const query = new NameQuery(request.name);
  const candidates = new Candidates(job, workspace, projects);
  await candidates.checkIndexes();

  await candidates.addExact(query);
  const { exactNames } = query;
  let found = await collect(job, candidates.surveys, { query, kind }, (content) =>
    exactNames.flatMap((name) => content.definitionsNamed(name)),
  );
  const isExact = found[0]?.match === "exact";
  if (!isExact) {
    if (candidates.isComplete) await candidates.addSimilar(query);
    found = await collect(job, candidates.surveys, { query, kind }, (content) =>
      query.similarAmong(content.summary.names).flatMap((name) => content.definitionsNamed(name)),
    );
  }

  const hitProjects = [...new Set(found.map(({ project }) => project))];
  candidates.finish(projects.length === 1 ? projects : hitProjects.slice(0, PROJECTS_TO_INDEX));
  await reportGaps(job, workspace, candidates.surveys, { query, isExact });
  const secrets = found.length === 0 ? await candidates.countSecrets() : 0;
  if (secrets > 0) {
    job.omit(
      `${counted(secrets, "file")} with a secret name went unread; "reveal" in the config can admit source files.`,
    );
  }
  return found;
}

async function collect(
  job: Job,
  surveys: readonly Survey[],
  { query, kind }: { query: NameQuery; kind: DefinitionKind | undefined },
  definitionsIn: (content: Content) => Definition[],
): Promise<FoundSymbol[]> {
  let best: FoundSymbol[] = [];
  for (const survey of surveys) {
    const { project } = survey;
    survey.forEach((path, content) => {
      for (const definition of definitionsIn(content)) {
        if (kind && definition.kind !== kind) continue;
        const fit = query.fitOf(placedIn(`${project.name}/${path}`, content, definition));
        if (!fit || fit.rank > (best[0]?.rank ?? Infinity)) continue;
        if (fit.rank !== best[0]?.rank) best = [];
        best.push({ ...fit, project, path, hash: content.hash, definition });
      }
    });
    await job.breathe();
  }
  return sortedByImportance(best);
}

function sortedByImportance(symbols: FoundSymbol[]): FoundSymbol[] {
  const keyed = symbols.map((symbol) => {
    const { kind, exported, name } = symbol.definition;
    const role = roleOrder(symbol.path);
    return { symbol, key: [role, symbol.distance, KIND_ORDER[kind], Number(!exported), name.split(".").length] };
  });
  keyed.sort(
    (a, b) =>
      compareKeys(a.key, b.key) ||
      compareCodePoints(a.symbol.project.label, b.symbol.project.label) ||
      compareCodePoints(a.symbol.path, b.symbol.path) ||
      a.symbol.definition.line - b.symbol.definition.line,
  );
  return keyed.map(({ symbol }) => symbol);
}
