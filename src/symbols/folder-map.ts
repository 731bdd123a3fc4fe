import type { Job } from "../base/job.ts";
import { isInside } from "../base/paths.ts";
import type { IndexedFile } from "../index/content.ts";
import { KIND_ORDER, ROLE_ORDER, roleOrder } from "../index/importance.ts";
import type { ProjectIndex } from "../index/project-index.ts";
import { wordHashes } from "../index/words.ts";
import type { Definition, DefinitionKind } from "../languages/shared/facts.ts";

export interface MappedFile extends IndexedFile {
  path: string;
  /** Its main definitions, in source order. */
  main: Definition[];
}

/** Symbols shown for all the files together, so that a small folder is shown whole, and at least so many for each. */
const SYMBOLS_IN_MAP = 200;
const MIN_SYMBOLS_PER_FILE = 5;
/** A file counts for as much as this many of its best symbols. */
const SYMBOLS_THAT_COUNT = 3;
/** Mentions are counted in at most this many files, spread evenly. */
const FILES_SAMPLED = 4000;
/** As in `retry_policy`, `retryPolicy` and `Retry`; a plain word also turns up in prose. */
const DISTINCTIVE = /_|\p{Lu}/u;

type Reach = (shortName: string) => number;
const reachOfIndex = new WeakMap<ProjectIndex, Reach>();

/** The files below a folder with their main symbols, most important first. `folder` is empty for the whole project. */
export async function mapFolder(
  job: Job,
  index: ProjectIndex,
  folder: string,
  kind?: DefinitionKind,
): Promise<MappedFile[]> {
  const reach = reachOfIndex.get(index) ?? (await measureReach(job, index));
  reachOfIndex.set(index, reach);
  const files = [...index.entries()].filter(([path]) => isInside(folder, path));
  const perFile = kind ? Infinity : Math.max(MIN_SYMBOLS_PER_FILE, Math.floor(SYMBOLS_IN_MAP / files.length));
  const ranked: { file: MappedFile; tier: number; weight: number }[] = [];
  for (const [path, { summary: file }] of files) {
    const all = index.factsOf(path)?.definitions ?? [];
    const best = all
      .filter((definition) => (kind ? definition.kind === kind : isOutermost(definition, all)))
      .map((definition) => ({ definition, weight: weightOf(definition, reach) }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, perFile);
    const main = best.map(({ definition }) => definition).sort((a, b) => a.line - b.line);
    const tier = roleOrder(path) + (main.length === 0 ? ROLE_ORDER.length : 0);
    const weight = best.slice(0, SYMBOLS_THAT_COUNT).reduce((sum, symbol) => sum + symbol.weight, 0);
    ranked.push({ file: { ...file, path, main }, tier, weight: weight * Math.log2(2 + file.tokens) });
    await job.yieldIfDue();
  }
  return ranked.sort((a, b) => a.tier - b.tier || b.weight - a.weight).map(({ file }) => file);
}

function isOutermost({ parent }: Definition, all: readonly Definition[]): boolean {
  return parent < 0 || all[parent]?.kind === "module";
}

/** A symbol matters when other files use it, when it is large, and when it is offered to them. */
function weightOf({ shortName, name, kind, line, end, exported }: Definition, reach: Reach): number {
  const use = Math.log2(1 + reach(shortName)) * (DISTINCTIVE.test(shortName) && name === shortName ? 1 : 0.5);
  return ((1 + use + Math.log2(1 + end - line) / 2) * (exported ? 1 : 0.5)) / (1 + KIND_ORDER[kind] / 2);
}

/** How many code files mention a name, shared out among the files that define it. */
async function measureReach(job: Job, index: ProjectIndex): Promise<Reach> {
  const code = [...index.entries()].map(([, content]) => content).filter(({ summary }) => summary.definitionCount > 0);
  const stride = Math.ceil(code.length / FILES_SAMPLED);
  const [mentions, definers] = [new Map<number, number>(), new Map<string, number>()];
  for (const [position, { words, summary }] of code.entries()) {
    if (position % stride !== 0) continue;
    for (const hash of words ?? []) mentions.set(hash, (mentions.get(hash) ?? 0) + stride);
    for (const name of summary.names.split("\n")) definers.set(name, (definers.get(name) ?? 0) + stride);
    await job.yieldIfDue();
  }
  return (shortName) => {
    const counts = [...wordHashes(shortName)].map((hash) => mentions.get(hash) ?? 0);
    return counts.length === 0 ? 0 : Math.min(...counts) / (definers.get(shortName) ?? 1);
  };
}
