import { LensError, NotFoundError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { counted, quoted } from "../../base/text.ts";
import { Indexer } from "../../index/indexer.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { describeRequirement, mostNeeded } from "../deps/projects.ts";
import { FileGraph } from "../files/file-graph.ts";
import { reportMentions, reportMentionsOfFile } from "../mentions.ts";
import type { ModuleFile } from "../modules/layout.ts";
import { projectGraph } from "../packages/project-graph.ts";
import { areOneSymbol } from "../trace/choice.ts";
import { findTargets } from "../trace/trace.ts";
import { Affected, type ImpactRow } from "./affected.ts";
import type { Change } from "./change.ts";
import { coChanges } from "./co-change.ts";
import { diffChanges } from "./diff-changes.ts";
import { importersOf } from "./importers.ts";
import { testsBeside } from "./named-tests.ts";
import { danglingUses, usersOf } from "./users.ts";

export interface ImpactRequest {
  project: Project;
  relative_path?: string;
  symbol?: string;
  revision?: string;
  depth: number;
  /** The files that reach what changed from other services. */
  remoteDependents?(changes: Change[]): Promise<ImpactRow[]>;
}

export interface Impact {
  changes: Change[];
  projects: ImpactRow[];
  dependents: ImpactRow[];
  tests: ImpactRow[];
  coChanges: ImpactRow[];
}

const CHANGES_SOUGHT = 3;
const CANDIDATES_SHOWN = 10;

/** What a change to a file, a symbol, a revision or the working tree reaches. */
export async function impactOf(job: Job, workspace: Workspace, request: ImpactRequest): Promise<Impact> {
  const { project, depth } = request;
  workspace.use(Indexer).waitLonger(job);
  const graph = new FileGraph(job, workspace);
  const changes = await changesAskedFor(graph, request);
  const paths = changes.map(({ path }) => path);
  const reached = await reachOf(graph, project, changes, depth, (await request.remoteDependents?.(changes)) ?? []);
  const modules = await graph.modulesOf(project);

  const { test = [], other = [] } = Object.groupBy(reached, ({ file }) => (roleOf(file) === "test" ? "test" : "other"));
  const tests = new Affected();
  const beside = await testsBeside(job, modules, paths);
  for (const row of [...test, ...beside]) tests.add({ ...row, reason: "test" });
  if (changes.length > 0 && reached.length + beside.length === 0 && !job.isUnfinished) {
    await explainNoUse(graph, project, changes);
  }
  graph.reportGaps();
  return {
    changes,
    projects: await projectsReached(graph, project, paths, reached),
    dependents: other,
    tests: tests.rows(project),
    coChanges: changes.length > 0 ? await coChanges(job, workspace, project, paths) : [],
  };
}

async function explainNoUse({ job, workspace }: FileGraph, project: Project, changes: Change[]): Promise<void> {
  let isMentioned = false;
  for (const { path, definitions } of changes.slice(0, CHANGES_SOUGHT)) {
    const [first] = definitions;
    const isKnown = (file: ModuleFile, line: number): boolean =>
      file.project.path === project.path && file.path === path && definitions.some((own) => own.line === line);
    const found = first
      ? await reportMentions(job, workspace, { word: first.shortName, home: project, isKnown })
      : await reportMentionsOfFile(job, workspace, { project, path });
    isMentioned ||= found;
  }
  if (changes.length > CHANGES_SOUGHT) job.omit(`Only the first ${CHANGES_SOUGHT} changes were looked for by name.`);
  else if (!isMentioned && !job.isUnfinished) job.omit("Nothing was seen to use it, and no other file has its name.");
}

async function changesAskedFor(graph: FileGraph, request: ImpactRequest): Promise<Change[]> {
  const { project, relative_path: path, symbol, revision } = request;
  if ([path, symbol, revision].filter((given) => given !== undefined).length > 1) {
    throw new LensError(
      'Give at most one of relative_path, symbol and revision. A symbol may name its file: "src/a.ts:run".',
    );
  }
  if (symbol !== undefined) return symbolChanges(graph, project, symbol);
  if (path === undefined) return diffChanges(graph.job, graph.workspace, await graph.modulesOf(project), revision);
  return (await graph.filesAt(project, path)).map((file) => ({ path: file.path, definitions: [], importers: "all" }));
}

async function symbolChanges({ job, workspace }: FileGraph, project: Project, given: string): Promise<Change[]> {
  const targets = await findTargets(job, workspace, { project, symbol: given });
  if (targets.length === 0) {
    const advice = "find_symbol forgives case and typos.";
    throw new NotFoundError(`Symbol not found: ${quoted(given)} is not defined in ${project.label}. ${advice}`);
  }
  if (areOneSymbol(targets)) return targets.map(({ path, definitions }) => ({ path, definitions, importers: "none" }));
  const shown = targets.slice(0, CANDIDATES_SHOWN).map((found) => `${found.path}:${found.definitions[0].name}`);
  const rest = targets.length > shown.length ? `, and ${targets.length - shown.length} more` : "";
  throw new LensError(`The symbol ${quoted(given)} is ambiguous; use one of: ${shown.join(", ")}${rest}`);
}

async function reachOf(
  graph: FileGraph,
  project: Project,
  changes: Change[],
  depth: number,
  remote: ImpactRow[],
): Promise<ImpactRow[]> {
  const users = await usersOf(graph, project, changes, depth);
  // An edit whose definitions have no known user may still be felt through the file as a whole.
  const widened = changes.map(
    (change): Change =>
      change.importers === "direct" && users.length === 0 ? { ...change, importers: "all" } : change,
  );
  const importers = await importersOf(graph, project, widened, depth);
  const affected = new Affected();
  for (const row of [...users, ...remote, ...(await danglingUses(graph, project, changes, importers)), ...importers])
    affected.add(row);
  return affected.rows(project);
}

/** The other projects that hold an affected file; and, when a package's manifest changes, those that require it. */
async function projectsReached(
  { job, workspace }: FileGraph,
  home: Project,
  paths: string[],
  reached: ImpactRow[],
): Promise<ImpactRow[]> {
  const graph = await projectGraph(job, workspace, home);
  const filesIn = Map.groupBy(reached, ({ project }) => project.path);
  const byManifest = graph.linksTo(home).filter(({ to }) => paths.includes(to.file));
  const projects = [...reached, ...byManifest.map(({ from }) => from)].map(({ project }) => project);
  const others = new Map(projects.filter(({ path }) => path !== home.path).map((project) => [project.path, project]));
  return [...others.values()].flatMap((project): ImpactRow[] => {
    const links = graph.linksFrom(project);
    const direct = links.filter(({ to }) => to.project.path === home.path);
    const [link] = mostNeeded(direct.length > 0 ? direct : links.filter(({ to }) => others.has(to.project.path)));
    const files = filesIn.get(project.path) ?? [];
    const effect = files.length > 0 ? `${counted(files.length, "file")} affected` : "its manifest changes";
    const evidence = link ? `${describeRequirement(link)}; ${effect}` : effect;
    return [{ project, file: link?.from.file ?? "", reason: "project", depth: files[0]?.depth ?? 1, evidence }];
  });
}
