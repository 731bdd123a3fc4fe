// The one answer to "which files could match?". It may give files that do not, and never omits one that does.
//
// Each project is answered by the cheapest source that is at hand:
//   1. its index in memory;
//   2. else its inverted index on disk;
//   3. and ripgrep, for the files that the first source has no current record of, which may be all of them.
// Before 2 and 3, the text index rules out the files and projects that lack what ripgrep would look for.
// To find `Cart` in a project that is indexed but for one edited file, the index names `cart.ts`, and ripgrep reads the
// edited file alone.

import type { Job } from "../base/job.ts";
import type { FileEntry } from "../files/file-tree.ts";
import { literalPattern } from "../files/ripgrep/pattern.ts";
import type { Scan } from "../files/scan.ts";
import { type FileSet, fileAt, snapshotOf } from "../files/snapshot.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { filesThatMayMatch } from "./grams/narrow.ts";
import { Indexer } from "./indexer.ts";
import type { InvertedIndex } from "./inverted/inverted-index.ts";
import { indexOf, type ProjectIndex } from "./project-index.ts";

/** Reading this many files takes less time than unpacking and starting ripgrep. */
const READ_DIRECTLY = 1500;

/** How often each file has what is needed, by path. The counts stop at a handful. */
export type Counts = Map<string, number>;

/** What a file must hold, as each source can tell it. A source that is left out is not asked. */
export interface Need extends Pick<Scan, "filter" | "withinMs"> {
  inMemory?(index: ProjectIndex): readonly FileEntry[];
  /** Undefined when the inverted index proves damaged. */
  onDisk?(index: InvertedIndex): Promise<Counts | undefined>;
  /** Whether the files that were only partly parsed are searched too. */
  doubtsPartlyParsed?: boolean;
  search(): Pick<Scan, "patterns" | "ignoreCase" | "maxPerFile">;
  /** A closer look at a file that no index knows. A few files get this instead of ripgrep. */
  confirm?(project: Project, path: string): boolean;
}

export interface Candidates {
  project: Project;
  counts: Counts;
  /** The files that no index answered for; undefined for all of the set. */
  unindexed: readonly FileEntry[] | undefined;
  /** How many of `counts` an index gave. */
  indexedCount: number;
}

export const eachOnce = (files: readonly FileEntry[]): Counts => new Map(files.map(({ path }) => [path, 1]));

export function mentions(word: string): Need {
  return {
    inMemory: (index) => index.filesMentioning(word),
    search: () => ({ patterns: [literalPattern(word)], ignoreCase: false, maxPerFile: 1 }),
  };
}

/** One entry for each set, in order. */
export async function candidates(
  job: Job,
  workspace: Workspace,
  sets: readonly FileSet[],
  need: Need,
): Promise<Candidates[]> {
  const indexer = workspace.use(Indexer);
  const projects = sets.map(({ project }) => project);
  const inMemory = need.inMemory ? projects.filter((project) => indexer.isAtHand(job, project)) : [];
  const views = new Map((await indexer.viewsOf(job, inMemory)).map((view) => [view.project, view]));
  const rest = sets.filter(({ project }) => !views.has(project));
  const mayMatch = rest.length > 0 ? await filesThatMayMatch(job, workspace, rest, need.search().patterns) : [];
  const narrowed = new Map(mayMatch.map(({ project, files }) => [project, files]));
  const invertedIndexes = await indexer.invertedIndexes.of(job, need.onDisk ? [...narrowed.keys()] : []);
  const found: Candidates[] = [];
  for (const { project, files: given } of sets) {
    const files = views.has(project) ? given : narrowed.has(project) ? narrowed.get(project) : [];
    const [view, inverted] = [views.get(project), job.overdue ? undefined : invertedIndexes.get(project)];
    const counts = view
      ? eachOnce(need.inMemory?.(indexOf(workspace, view)) ?? [])
      : inverted && (await need.onDisk?.(inverted));
    const unknown = counts && (view?.staleFiles ?? inverted?.unknownFiles(need.doubtsPartlyParsed));
    const isInSet = (path: string): boolean => !files || fileAt(files, path) !== undefined;
    const own = new Map(counts?.entries().filter(([path]) => isInSet(path)));
    const unindexed = unknown?.filter(({ path }) => isInSet(path)) ?? files;
    found.push({ project, counts: own, unindexed, indexedCount: own.size });
  }
  await searchUnindexed(job, workspace, found, need);
  return found;
}

async function searchUnindexed(job: Job, workspace: Workspace, all: Candidates[], need: Need): Promise<void> {
  const { confirm, filter, withinMs } = need;
  const open = all.filter(({ unindexed }) => unindexed?.length !== 0);
  const suspects = new Map(open.map(({ project }): [Project, Counts] => [project, new Map()]));
  const unread = open.reduce((sum, { unindexed }) => sum + (unindexed?.length ?? Infinity), 0);
  if (confirm && unread <= READ_DIRECTLY) {
    for (const { project, unindexed = [] } of open)
      suspects.set(project, eachOnce(unindexed.filter((file) => filter?.(file, project) ?? true)));
  } else if (open.length > 0) {
    const { scanFiles } = await import("../files/scan.ts");
    await scanFiles(job, workspace, {
      ...need.search(),
      sets: open.map(({ project, unindexed }) => ({ project, files: unindexed })),
      filter,
      withinMs,
      onFile: ({ project, path }, spots) => suspects.get(project)?.set(path, spots.length),
    });
  }
  for (const { project, counts } of open) {
    for (const [path, count] of suspects.get(project) ?? []) {
      if (confirm?.(project, path) ?? true) counts.set(path, count);
      if (confirm) await job.yieldIfDue();
    }
  }
}

/** The files at some of a project's paths, in the order given. */
export async function filesAt(
  job: Job,
  workspace: Workspace,
  project: Project,
  paths: Iterable<string>,
): Promise<FileEntry[]> {
  const { files } = await snapshotOf(job, workspace, project);
  return [...paths].flatMap((path) => fileAt(files, path) ?? []);
}
