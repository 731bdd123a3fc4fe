import { join } from "node:path";
import type { Job } from "../base/job.ts";
import { pathsOf, Snapshots } from "../files/snapshot.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { bytesIn, cachedIndexes } from "./cache/folder.ts";
import type { IndexView } from "./index-view.ts";
import { Indexer } from "./indexer.ts";
import { updatedView } from "./open-index.ts";

export interface IndexStatus {
  project: Project;
  /** `behind`: the next call that needs the rest will index it. */
  state: "current" | "indexing" | "behind" | "not indexed";
  files: number;
  indexed: number;
  skipped: number;
  definitions: number;
  /** Files that are hidden for their secret names. */
  secrets: number;
  /** On disk, shared with the repository's other worktrees. */
  bytes: number;
  /** Why the index is kept in memory and not on disk. */
  bypassed: string | undefined;
  /** Why its changes are found by polling, and not by inotify. */
  whyPolled: string | undefined;
  /** What happened since the files were indexed. */
  changes: { path: string; change: "new" | "modified" | "deleted" }[];
  /** Files that are skipped, or only partly parsed. */
  gaps: { path: string; reason: string }[];
}

/** Compares a project's index with the disk, and indexes nothing. */
export async function indexStatus(job: Job, workspace: Workspace, project: Project): Promise<IndexStatus> {
  const indexer = workspace.use(Indexer);
  const view = await indexer.inspect(job, project);
  const { store, tree } = view.table;
  store.flush();
  const stored = new Set(store.pathsOf(tree));
  const modified = view.staleFiles.map(
    ({ path }) => ({ path, change: stored.has(path) ? "modified" : "new" }) as const,
  );
  // A file that is now secret or excluded is gone from the listing too, and must not be named.
  const deleted = [...(view.isWhole ? stored.difference(new Set(pathsOf(view.files))) : [])]
    .filter((path) => workspace.gate.allows(project, path) && !workspace.gate.holdsFile(project, path))
    .map((path) => ({ path, change: "deleted" }) as const);
  const changes = [...modified, ...deleted];
  const lagging = indexer.isBuilding(project) ? "indexing" : stored.size === 0 ? "not indexed" : "behind";
  return {
    ...totalsOf(view),
    state: changes.length === 0 ? "current" : lagging,
    bytes: bytesIn(store.connection.folder),
    changes: stored.size === 0 ? [] : changes,
    whyPolled: workspace.use(Snapshots).whyPolled(project),
  };
}

export function totalsOf(view: IndexView): Omit<IndexStatus, "state" | "bytes" | "changes" | "whyPolled"> {
  const gaps: IndexStatus["gaps"] = [];
  let [definitions, skipped] = [0, 0];
  view.forEach((path, { summary }) => {
    definitions += summary.definitionCount;
    if (summary.skipped) skipped++;
    if (summary.skipped || summary.hasErrors) gaps.push({ path, reason: summary.skipped ?? "partly parsed" });
  });
  const { project, staleCount, snapshot, table } = view;
  const { bypassed } = table.store.connection;
  const files = view.files.length;
  return {
    project,
    files,
    indexed: files - staleCount,
    skipped,
    definitions,
    secrets: snapshot.listing.secrets.length,
    bypassed,
    gaps,
  };
}

/** What changed, and then the state once that is indexed: only by reading a file is it known whether to skip it. */
export async function statusAfterCatchUp(job: Job, workspace: Workspace, project: Project): Promise<IndexStatus> {
  const { changes, whyPolled } = await indexStatus(job, workspace, project);
  const view = await updatedView(job, workspace, project);
  const { store } = view.table;
  store.flush();
  const state = view.staleCount === 0 ? "current" : "indexing";
  return { ...totalsOf(view), state, bytes: bytesIn(store.connection.folder), changes, whyPolled };
}

/** Where not every project can be listed, those that have an index say the most. */
export function withIndexesFirst(workspace: Workspace, projects: readonly Project[]): Project[] {
  const indexed = new Set(cachedIndexes(workspace.config.cacheDir).map(({ repository }) => repository));
  const hasIndex = ({ path }: Project): boolean => indexed.has(join(path, ".git")) || indexed.has(path);
  return [...projects.filter(hasIndex), ...projects.filter((project) => !hasIndex(project))];
}
