// The one hop along the call graph that widens a ranking. It is a hint, so it stays inside each row's project.
import { LensError } from "../base/errors.ts";
import { localCallees } from "../graph/trace/local-callees.ts";
import type { Project } from "../workspace/project.ts";
import type { Passage } from "./passage.ts";
import type { Search } from "./routes/search.ts";
import { fileKey, isInScope } from "./scope.ts";

/** The hop starts from the functions among this many rows. */
const SEEDS = 3;
const MAX_MODULES = 4;
const SYMBOLS_PER_MODULE = 3;

export interface Reached {
  project: Project;
  path: string;
  symbols: string[];
}

/** What the best passages call, by file, less what the passages show already. */
export async function reachedFrom(search: Search, passages: readonly Passage[]): Promise<Reached[]> {
  const owned = passages.map((passage) => ({ ...passage, definition: search.texts.ownerOf(passage) }));
  const shown = new Set(owned.map((passage) => `${fileKey(passage)} ${passage.definition?.name}`));
  const modules = new Map<string, Reached>();
  for (const [project, seeds] of Map.groupBy(owned.slice(0, SEEDS), ({ project }) => project)) {
    for (const { path, definition } of await calleesIn(search, project, seeds)) {
      const key = fileKey({ project, path });
      if (shown.has(`${key} ${definition.name}`) || !isInScope(search.sets, project, path)) continue;
      shown.add(`${key} ${definition.name}`);
      modules.getOrInsert(key, { project, path, symbols: [] }).symbols.push(definition.name);
    }
  }
  return [...modules.values()]
    .sort((a, b) => b.symbols.length - a.symbols.length)
    .slice(0, MAX_MODULES)
    .map((module) => ({ ...module, symbols: module.symbols.slice(0, SYMBOLS_PER_MODULE) }));
}

async function calleesIn(search: Search, project: Project, seeds: readonly Passage[]): ReturnType<typeof localCallees> {
  const { job, workspace, texts } = search;
  const index = (await search.corpus()).indexed.get(project);
  const callers = seeds.flatMap((seed) => {
    const definition = texts.ownerOf(seed);
    return definition?.kind === "function" || definition?.kind === "method" ? [{ path: seed.path, definition }] : [];
  });
  try {
    return index && callers.length > 0 ? await localCallees(job, workspace, index, callers) : [];
  } catch (error) {
    job.throwIfCancelled();
    if (!(error instanceof LensError)) throw error;
    job.omit("Time ran out before what the rows call was found.");
    return [];
  }
}
