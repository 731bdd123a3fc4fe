// The code that uses changed definitions, or still names removed ones.

import { folderOf } from "../../base/paths.ts";
import { clip, counted } from "../../base/text.ts";
import type { Project } from "../../workspace/project.ts";
import type { FileGraph } from "../files/file-graph.ts";
import type { ModuleFile } from "../modules/layout.ts";
import { danglingMentions } from "../trace/dangling.ts";
import type { Direction } from "../trace/directions.ts";
import { type Target, type TraceRow, traceFrom } from "../trace/trace.ts";
import type { ImpactRow, Reason } from "./affected.ts";
import type { Change } from "./change.ts";

const MAX_TEXT_LENGTH = 80;
const MAX_REMOVED_NAMES = 20;

function rowOf(reason: Reason, [first, ...rest]: TraceRow[]): ImpactRow[] {
  if (!first) return [];
  const { project, file, line, definition, text, confidence, depth } = first;
  const place = `line ${line}${definition ? ` in ${definition.name}` : ""}${confidence === "exact" ? "" : ` [${confidence}]`}`;
  const more = rest.length > 0 ? `, and ${counted(rest.length, "more line")}` : "";
  return [{ project, file, reason, depth, evidence: `${place}${more}: ${clip(text, MAX_TEXT_LENGTH)}` }];
}

/** One row for each file and kind of use. Its evidence is the nearest such line. */
export async function usersOf(
  { job, workspace }: FileGraph,
  project: Project,
  changes: Change[],
  depth: number,
): Promise<ImpactRow[]> {
  const targets = changes.flatMap(({ path, definitions }) =>
    [...Map.groupBy(definitions, ({ name }) => name).values()].map(
      (same) => ({ project, path, definitions: same }) as Target,
    ),
  );
  const overridable = targets.filter(({ definitions: [{ kind }] }) => kind === "method");
  const searches: [Reason, Direction, Target[], number][] = [
    ["caller", "callers", targets, depth],
    ["implementor", "implementors", overridable, 1],
    ["reference", "references", targets, depth],
  ];
  const rows: ImpactRow[][] = [];
  for (const [reason, direction, from, steps] of searches) {
    const found = await traceFrom(job, workspace, from, { direction, depth: steps, dispatch: true });
    const byFile = Map.groupBy(found.rows, (row) => `${row.project.path}/${row.file}`);
    rows.push([...byFile.values()].flatMap((lines) => rowOf(reason, lines)));
    if (direction === "callers" && found.unresolved > 0) {
      job.omit(`Left out ${counted(found.unresolved, "call")} matched by name only; trace with guesses lists them.`);
    }
  }
  return rows.flat();
}

/** The files that could see a removed definition, and still name it. */
export async function danglingUses(
  graph: FileGraph,
  project: Project,
  changes: Change[],
  importers: ImpactRow[],
): Promise<ImpactRow[]> {
  const { job, workspace } = graph;
  const modules = await graph.modulesOf(project);
  const names = [...new Set(changes.flatMap(({ removed = [] }) => removed))].filter((name) =>
    /^[\p{L}\p{N}_$]+$/u.test(name),
  );
  if (names.length === 0) return [];
  if (names.length > MAX_REMOVED_NAMES)
    job.omit(`Only ${MAX_REMOVED_NAMES} of ${names.length} removed names were looked for.`);
  const reached = new Set(importers.map((row) => `${row.project.path}/${row.file}`));
  // Where files see each other without an import, no link is left to show who used the name.
  for (const { path } of changes) {
    for (const sibling of [path, ...modules.siblingsOf(path)]) reached.add(`${project.path}/${sibling}`);
    await job.yieldIfDue();
  }
  const goneFrom = new Set(changes.filter(({ path }) => !modules.layout.has(path)).map(({ path }) => folderOf(path)));
  const isNearGone = (path: string): boolean => goneFrom.has(folderOf(path)) && modules.understands(path);
  const projects = [...new Set([modules.project, ...importers.map((row) => row.project)])];
  const isInReach = ({ project: holder, path }: ModuleFile): boolean =>
    reached.has(`${holder.path}/${path}`) || (holder.path === project.path && isNearGone(path));
  const rows: ImpactRow[] = [];
  for (const name of names.slice(0, MAX_REMOVED_NAMES)) {
    for (const { project: holder, path, line } of await danglingMentions(job, workspace, {
      home: project,
      name,
      projects,
      isInReach,
    })) {
      rows.push({
        project: holder,
        file: path,
        reason: "reference",
        depth: 1,
        isBroken: true,
        evidence: `line ${line} names ${name}, which was removed`,
      });
    }
  }
  return rows;
}
