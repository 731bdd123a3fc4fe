import type { Job } from "../base/job.ts";
import { compareCodePoints } from "../base/text.ts";
import type { Content } from "../index/content.ts";
import { compareKeys, KIND_ORDER, roleOrder } from "../index/importance.ts";
import type { IndexView } from "../index/index-view.ts";
import type { Definition, DefinitionKind } from "../languages/shared/facts.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Definers, defines, definesSimilar } from "./definers.ts";
import { type Gap, gapsMentioning, reportGaps } from "./gaps.ts";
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
  isGenerated?: boolean;
}

/** A wide call has only the projects of its best hits indexed. */
const PROJECTS_TO_INDEX = 4;

/** The definitions that fit a name best, most important first. The answer is the same with and without an index. */
export async function findSymbols(job: Job, workspace: Workspace, request: SymbolRequest): Promise<FoundSymbol[]> {
  const { projects, kind } = request;
  const query = new NameQuery(request.name);
  const definers = new Definers(job, workspace, projects);
  await definers.checkIndexes();

  const { exactNames } = query;
  let hits = new Hits(job, query, kind, () => exactNames);
  await definers.visit(defines(job, query), hits.addFrom);
  const isExact = hits.best[0]?.match === "exact";
  if (!isExact) {
    hits = new Hits(job, query, kind, (content) => query.similarAmong(content.summary.names));
    await definers.visit(definesSimilar(job, query), hits.addFrom);
  }

  const found = sortedByImportance(hits.best);
  const hitProjects = [...new Set(found.map(({ project }) => project))];
  definers.finish(projects.length === 1 ? projects : hitProjects.slice(0, PROJECTS_TO_INDEX));
  await reportGaps(job, workspace, hits.gaps, { query, isExact });
  return found;
}

/** Only exact matches, with no advice and no indexing in the background. */
export async function findExact(
  job: Job,
  workspace: Workspace,
  projects: readonly Project[],
  name: string,
): Promise<FoundSymbol[]> {
  const query = new NameQuery(name);
  const hits = new Hits(job, query, undefined, () => query.exactNames);
  await new Definers(job, workspace, projects).visit(defines(job, query), hits.addFrom);
  return sortedByImportance(hits.best.filter(({ match }) => match === "exact"));
}

/** What the files that were visited so far have to say of a name. */
class Hits {
  best: FoundSymbol[] = [];
  readonly gaps: Gap[] = [];

  constructor(
    private readonly job: Job,
    private readonly query: NameQuery,
    private readonly kind: DefinitionKind | undefined,
    private readonly namesIn: (content: Content) => readonly string[],
  ) {}

  readonly addFrom = async (view: IndexView): Promise<void> => {
    const { query, kind } = this;
    const { project } = view;
    view.forEach((path, content) => {
      for (const definition of this.namesIn(content).flatMap((name) => content.definitionsNamed(name))) {
        if (kind && definition.kind !== kind) continue;
        const fit = query.fitOf(placedIn(`${project.name}/${path}`, content, definition));
        if (!fit || fit.rank > (this.best[0]?.rank ?? Infinity)) continue;
        if (fit.rank !== this.best[0]?.rank) this.best = [];
        this.best.push({
          ...fit,
          project,
          path,
          hash: content.hash,
          definition,
          isGenerated: content.summary.isGenerated,
        });
      }
    });
    for (const gap of gapsMentioning(view, query)) this.gaps.push(gap);
    await this.job.yieldIfDue();
  };
}

function sortedByImportance(symbols: FoundSymbol[]): FoundSymbol[] {
  const keyed = symbols.map((symbol) => {
    const { kind, exported, name } = symbol.definition;
    const role = roleOrder(symbol.path);
    return {
      symbol,
      key: [
        Number(symbol.isGenerated ?? false),
        role,
        symbol.distance,
        KIND_ORDER[kind],
        Number(!exported),
        name.split(".").length,
      ],
    };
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
