// The views that start from some files.
import { clip } from "../../base/text.ts";
import type { FileGraph, Step } from "../files/file-graph.ts";
import { importsUnread } from "../files/import-graph.ts";
import type { ModuleFile } from "../modules/layout.ts";
import { type DependencyRow, nodeOf, rowOf } from "./row.ts";

const MAX_EXTERNAL = 40;
const MAX_SOURCE_LENGTH = 80;

/** What the files import that is not on this machine. A relative path that leads nowhere is reported as a gap. */
export async function externalImports(graph: FileGraph, files: readonly ModuleFile[]): Promise<string[]> {
  const external = new Set<string>();
  for (const file of files) {
    if (file !== files[0] && graph.job.overdue) {
      graph.job.omitUnfinished(importsUnread(file.project));
      break;
    }
    await graph.job.yieldIfDue();
    const imports = await graph.importsOf(file.project);
    await imports.read(graph.job, [file]);
    const sources = imports.unresolvedIn(file).map((source) => clip(source, MAX_SOURCE_LENGTH));
    const lost = sources.filter((source) => source.startsWith("."));
    if (lost.length > 0) graph.job.omit(`${nodeOf(file)} imports ${lost.join(", ")}, which is no visible file.`);
    for (const source of sources) if (!lost.includes(source)) external.add(source);
  }
  const sorted = [...external].sort();
  const rest = sorted.length - MAX_EXTERNAL;
  return rest > 0 ? [...sorted.slice(0, MAX_EXTERNAL), `(${rest} more)`] : sorted;
}

async function routeBetween(graph: FileGraph, starts: ModuleFile[], ends: ModuleFile[]): Promise<Step[]> {
  const goals = new Set(ends);
  const steps = await graph.walk(starts, { direction: "imports", depth: Infinity, until: (file) => goals.has(file) });
  const stepTo = new Map(steps.map((step) => [step.file, step]));
  const route: Step[] = [];
  for (let step = steps.find(({ file }) => goals.has(file)); step; step = stepTo.get(step.link.from))
    route.unshift(step);
  return route;
}

/** A shortest chain of imports, with its start at depth 0. */
export async function shortestPath(
  graph: FileGraph,
  starts: ModuleFile[],
  ends: ModuleFile[],
): Promise<DependencyRow[]> {
  const [shared] = new Set(starts).intersection(new Set(ends));
  if (shared) return [{ file: shared, depth: 0, via: "" }];
  const route = await routeBetween(graph, starts, ends);
  if (route[0]) return [{ file: route[0].link.from, depth: 0, via: "" }, ...route.map(rowOf)];
  if ((await routeBetween(graph, ends, starts)).length > 0) {
    graph.job.omit("Imports lead only the other way; swap relative_path and to.");
  }
  return [];
}

/** Neighbours in both directions; at each depth, those with the most links to the others come first. */
export async function cluster(graph: FileGraph, starts: ModuleFile[], depth: number): Promise<DependencyRow[]> {
  const steps = await graph.walk(starts, { direction: "both", depth, follows: ({ kind }) => kind !== "package" });
  const ties = new Map([...starts, ...steps.map(({ file }) => file)].map((file) => [file, 0]));
  for (const { from, to, kind } of await graph.linksFrom([...ties.keys()])) {
    if (kind !== "package" && ties.has(to)) for (const end of [from, to]) ties.set(end, (ties.get(end) ?? 0) + 1);
  }
  return steps.sort((a, b) => a.depth - b.depth || (ties.get(b.file) ?? 0) - (ties.get(a.file) ?? 0)).map(rowOf);
}
