import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { counted } from "../../base/text.ts";
import { Indexer } from "../../index/indexer.ts";
import { onlyHolderOf } from "../../workspace/holder.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { FileGraph } from "../files/file-graph.ts";
import { reportMentionsOfFile } from "../mentions.ts";
import type { ModuleFile } from "../modules/layout.ts";
import { directOnes, installedPackagesOf } from "../packages/installed.ts";
import { projectGraph } from "../packages/project-graph.ts";
import { cycles } from "./cycles.ts";
import { withNamings } from "./named-files.ts";
import { linksAround, projectRows } from "./projects.ts";
import { rootsOf } from "./roots.ts";
import { cluster, externalImports, shortestPath } from "./routes.ts";
import { type DependencyRow, rowOf } from "./row.ts";

type FileView = "imports" | "importers" | "path" | "cluster";
type ProjectView = "entry_points" | "orphans" | "cycles";

export interface DependencyRequest {
  view: FileView | ProjectView | "projects" | "packages";
  project?: string;
  relative_path?: string;
  to?: string;
  depth: number;
}

export interface Dependencies {
  rows: DependencyRow[];
  /** For `imports`: the modules that are not on this machine. */
  external?: string[];
}

export async function dependencies(job: Job, workspace: Workspace, request: DependencyRequest): Promise<Dependencies> {
  const { view, relative_path: path, to, depth } = request;
  if (to !== undefined && view !== "path") throw new LensError('"to" is only for view "path"; drop one of them.');
  const named = request.project === undefined ? undefined : await workspace.registry.resolve(job, request.project);
  if (view === "projects") {
    if (path !== undefined) throw new LensError('View "projects" takes no "relative_path"; drop one of them.');
    return { rows: projectRows(job, await projectGraph(job, workspace, named), named, depth) };
  }
  if (view === "packages") return { rows: await packageRows(job, workspace, named, depth) };
  workspace.use(Indexer).waitLonger(job);
  const graph = new FileGraph(job, workspace);
  const project = named ?? (path === undefined ? undefined : await onlyHolderOf(job, workspace, path));
  const found =
    view === "entry_points" || view === "orphans" || view === "cycles"
      ? { rows: await rowsOfProjects(graph, view, project ? [project] : await workspace.registry.all(job), path ?? "") }
      : await followFiles(graph, view, project, request);
  graph.reportGaps();
  return found;
}

/** At depth 1, the packages that are asked for by name; deeper, also those that came with them. */
async function packageRows(
  job: Job,
  workspace: Workspace,
  named: Project | undefined,
  depth: number,
): Promise<DependencyRow[]> {
  const rows: DependencyRow[] = [];
  let more = 0;
  for (const host of named ? [named] : await workspace.registry.all(job)) {
    const all = await installedPackagesOf(job, workspace, host);
    const shown = depth > 1 ? all : directOnes(all);
    more += all.length - shown.length;
    for (const { project, installed, requiredBy } of shown)
      rows.push({ file: { project, path: requiredBy ?? "" }, depth: requiredBy ? 1 : 2, via: installed.version() });
  }
  if (more > 0) job.omit(`${counted(more, "package")} came with those; \`depth: 2\` lists them too.`);
  return rows;
}

async function rowsOfProjects(
  graph: FileGraph,
  view: ProjectView,
  projects: Project[],
  path: string,
): Promise<DependencyRow[]> {
  const rows: DependencyRow[][] = [];
  for (const project of projects) {
    if (graph.job.overdue) {
      graph.job.omitUnfinished(
        `Time ran out after ${rows.length} of ${projects.length} projects; name one, or call again.`,
      );
      break;
    }
    const wanted = new Set(await graph.filesAt(project, path));
    const found =
      view === "cycles"
        ? await cycles(graph, project, wanted)
        : (await rootsOf(graph, project))[view].filter(({ file }) => wanted.has(file));
    rows.push(view === "orphans" ? await withNamings(graph, project, found) : found);
  }
  return rows.flat();
}

async function followFiles(
  graph: FileGraph,
  view: FileView,
  project: Project | undefined,
  { relative_path: path, to, depth }: DependencyRequest,
): Promise<Dependencies> {
  if (!project || path === undefined) throw new LensError(`View "${view}" needs "relative_path": a file or a folder.`);
  const starts = await graph.filesAt(project, path);
  if (view === "path") {
    if (to === undefined) throw new LensError('View "path" needs "to": the file or folder to reach.');
    return { rows: await shortestPath(graph, starts, await destination(graph, project, to)) };
  }
  const rows =
    view === "cluster"
      ? await cluster(graph, starts, depth)
      : (await graph.walk(starts, { direction: view, depth })).map(rowOf);
  const modules = await graph.modulesOf(project);
  if (rows.length === 0 && !starts.some((file) => modules.understands(file.path))) {
    graph.job.omit(`Imports are not read in files like ${path}; search finds where it is mentioned.`);
  }
  const [only] = starts.length === 1 && view === "importers" && rows.length === 0 ? starts : [];
  if (only) await reportMentionsOfFile(graph.job, graph.workspace, only);
  const external = view === "imports" ? await externalImports(graph, starts) : [];
  return { rows, external: external.length > 0 ? external : undefined };
}

/** `to` is a path in the project, else in one that it depends on; `project:path` says which. */
async function destination(graph: FileGraph, project: Project, to: string): Promise<ModuleFile[]> {
  const { job, workspace } = graph;
  if (workspace.gate.find(project, to)) return graph.filesAt(project, to);
  const [, label, path] = /^([^:]{2,}):(.*)$/s.exec(to) ?? [];
  if (label !== undefined) return graph.filesAt(await workspace.registry.resolve(job, label), path ?? "");
  const links = linksAround(await projectGraph(job, workspace, project), project, "dependencies", Infinity);
  const holders = [...new Set(links.map(({ link }) => link.to.project))].filter((other) =>
    workspace.gate.find(other, to),
  );
  if (holders.length === 0) return graph.filesAt(project, to);
  return (await Promise.all(holders.map((holder) => graph.filesAt(holder, to)))).flat();
}
