// The routes that follow the call graph: an answer to a question about relations, and the hop that widens a ranking.
import { Job } from "../../base/job.ts";
import { counted, quoted } from "../../base/text.ts";
import { findTargets, type Target, type TraceRow, traceFrom } from "../../graph/trace/trace.ts";
import type { Project } from "../../workspace/project.ts";
import type { Passage } from "../passage.ts";
import { fileKey, isInScope } from "../scope.ts";
import type { Relation } from "./relations.ts";
import type { Search } from "./search.ts";

/** A name with more definitions than this is too common to follow them all. */
const MAX_TARGETS = 8;
const LINES_AROUND = 2;
/** The hop starts from the functions among this many rows. */
const SEEDS = 3;
const MAX_MODULES = 4;
const SYMBOLS_PER_MODULE = 3;

export async function relatedPassages(search: Search, { symbol, direction }: Relation): Promise<Passage[]> {
  const { job, workspace, parts } = search;
  const project = parts.length === 1 ? parts[0]?.project : undefined;
  const everywhere = await findTargets(job, workspace, { symbol, project });
  const own = everywhere.filter((target) => parts.some((part) => part.project.path === target.project.path));
  const targets = own.length > 0 ? own : everywhere;
  if (targets.length === 0) return [];
  if (targets.length > 1) {
    const followed = targets.length > MAX_TARGETS ? `the first ${MAX_TARGETS}` : "all";
    job.omit(`${quoted(symbol)} has ${targets.length} definitions, and ${followed} were followed; trace picks one.`);
  }
  const { rows, unresolved } = await traceFrom(job, workspace, targets.slice(0, MAX_TARGETS), { direction });
  const inside = rows.filter((row) => isInScope(parts, row.project, row.file));
  if (inside.length < rows.length)
    job.omit(`Outside the scope: ${counted(rows.length - inside.length, "more line")}; trace lists them.`);
  if (unresolved > 0)
    job.omit(`${counted(unresolved, "line matches", "lines match")} by name only; trace with guesses lists them.`);
  if (rows.length === 0)
    job.omit(
      `No ${direction} of ${quoted(symbol)} were found in the call graph, which does not see callbacks or reflection.`,
    );
  const passages = new Map<string, Passage>();
  for (const passage of inside.map(passageOf)) passages.getOrInsert(`${fileKey(passage)}:${passage.start}`, passage);
  return [...passages.values()];
}

function passageOf({ project, file: path, line, definition }: TraceRow): Passage {
  const { start, end } = definition ?? { start: Math.max(1, line - LINES_AROUND), end: line + LINES_AROUND };
  return { project, path, start, end, owner: definition, anchor: line };
}

export interface Reached {
  project: Project;
  path: string;
  symbols: string[];
}

/** What the best passages call, by file, less what the passages show already. */
export async function reachedFrom(search: Search, passages: readonly Passage[]): Promise<Reached[]> {
  const { indexed } = await search.corpus();
  const owned = passages.map((passage) => ({ ...passage, definition: search.texts.ownerOf(passage) }));
  const seeds = owned.slice(0, SEEDS).flatMap(({ project, path, definition }): Target[] => {
    const isCallable = definition?.kind === "function" || definition?.kind === "method";
    return isCallable && indexed.has(project) ? [{ project, path, definitions: [definition] }] : [];
  });
  // The hop is a hint and claims to be no more, so what it skips is not the caller's concern.
  const aside = new Job({ ...search.job.limits, call_ms: search.job.remainingMs }, search.job.signal);
  aside.selected = search.job.selected;
  const { rows } = await traceFrom(aside, search.workspace, seeds, { direction: "callees" });
  const shown = new Set(owned.map((passage) => `${fileKey(passage)} ${passage.definition?.name}`));
  const modules = new Map<string, Reached>();
  for (const { project, file: path, definition } of rows) {
    const key = fileKey({ project, path });
    if (!definition || shown.has(`${key} ${definition.name}`) || !isInScope(search.parts, project, path)) continue;
    shown.add(`${key} ${definition.name}`);
    modules.getOrInsert(key, { project, path, symbols: [] }).symbols.push(definition.name);
  }
  return [...modules.values()]
    .sort((a, b) => b.symbols.length - a.symbols.length)
    .slice(0, MAX_MODULES)
    .map((module) => ({ ...module, symbols: module.symbols.slice(0, SYMBOLS_PER_MODULE) }));
}
