// The route that answers a question about relations from the call graph.
import { counted, quoted } from "../../base/text.ts";
import { findTargets, type TraceRow, traceFrom } from "../../graph/trace/trace.ts";
import { roleOrder } from "../../index/importance.ts";
import type { Passage } from "../passage.ts";
import { fileKey, isInScope } from "../scope.ts";
import type { Relation } from "./relations.ts";
import type { Search } from "./search.ts";

/** A name with more definitions than this is too common to follow them all. */
const MAX_TARGETS = 8;
const LINES_AROUND = 2;

export async function relatedPassages(search: Search, { symbol, direction }: Relation): Promise<Passage[]> {
  const { job, workspace, sets } = search;
  const project = sets.length === 1 ? sets[0]?.project : undefined;
  const everywhere = await findTargets(job, workspace, { symbol, project, direction });
  const own = everywhere.filter((target) => sets.some((set) => set.project.path === target.project.path));
  const targets = own.length > 0 ? own : everywhere;
  if (targets.length === 0) return [];
  if (targets.length > 1) {
    const followed = targets.length > MAX_TARGETS ? `the first ${MAX_TARGETS}` : "all";
    job.omit(`${quoted(symbol)} has ${targets.length} definitions, and ${followed} were followed; trace picks one.`);
  }
  const { rows, unresolved } = await traceFrom(job, workspace, targets.slice(0, MAX_TARGETS), { direction });
  const inside = rows
    .filter((row) => isInScope(sets, row.project, row.file))
    .sort((a, b) => roleOrder(a.file) - roleOrder(b.file));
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
