// The one owner of "this project's files, as of this call". Everything that lists, searches or indexes files starts at
// `snapshotOf`, and takes their stamps from it.
import { forEachConcurrent } from "../base/concurrent.ts";
import { sameItems } from "../base/derived.ts";
import type { Job } from "../base/job.ts";
import { compareCodePoints } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type ChangeSource, POLLING } from "./change-source.ts";
import { type FileEntry, FileTree } from "./file-tree.ts";
import { type Listing, type ListOptions, listTree } from "./listing.ts";
import { statsAt } from "./stats/packed-stats.ts";
import { StatPool } from "./stats/stat-pool.ts";

const BATCH_FILES = 512;

/** Some files of a project: those that a listing with these options finds, or those given, in the listing's order. */
export interface FileSet extends Pick<ListOptions, "under" | "hidden" | "ignored"> {
  project: Project;
  files?: readonly FileEntry[];
}

export type ListedFileSet = FileSet & Required<Pick<FileSet, "files">>;

/** A project's visible files. It is the same object until one of them comes or goes. */
export class Snapshot {
  /** Regular files, sorted by code point. */
  readonly files: readonly FileEntry[];
  private positions: Map<string, number> | undefined;

  constructor(
    private readonly tree: FileTree,
    private readonly pool: StatPool,
    readonly listing: Listing,
  ) {
    this.files = listing.files;
  }

  /** Rises with each changed stamp that a check finds. */
  get version(): number {
    return this.tree.version;
  }

  positionOf(path: string): number | undefined {
    this.positions ??= new Map(this.files.map((file, position) => [file.path, position]));
    return this.positions.get(path);
  }

  /** The files whose stamps changed after `version`. Undefined when that is too long ago to tell. */
  changesSince(version: number): readonly FileEntry[] | undefined {
    return this.tree.changesSince(version);
  }

  /** Brings the `stamp` of some files up to date. Nothing else stats them, so a plain search looks at folders only. */
  async check(job: Job, files: readonly FileEntry[] = this.files): Promise<void> {
    const { tree, pool } = this;
    const due = files.filter((file) => !tree.isChecked(job, file));
    const batches = Array.from({ length: Math.ceil(due.length / BATCH_FILES) }, (_, index) =>
      due.slice(index * BATCH_FILES, (index + 1) * BATCH_FILES),
    );
    await forEachConcurrent(job, batches, { width: pool.concurrency, waitMs: Infinity }, async (batch) => {
      const packed = await pool.stat(job, tree.project.path, pathsOf(batch));
      for (const [index, file] of batch.entries()) tree.restamp(job, file, statsAt(packed, index));
    });
  }
}

export function pathsOf(files: readonly { path: string }[]): string[] {
  return files.map(({ path }) => path);
}

/** The file at a path, among files that are sorted by code point. */
export function fileAt(files: readonly FileEntry[], path: string): FileEntry | undefined {
  let low = 0;
  for (let high = files.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (compareCodePoints((files[middle] as FileEntry).path, path) < 0) low = middle + 1;
    else high = middle;
  }
  return files[low]?.path === path ? files[low] : undefined;
}

export class Snapshots {
  source: ChangeSource = POLLING;
  private readonly known = new Map<string, { tree: FileTree; latest: Map<string, Snapshot> }>();

  constructor(private readonly workspace: Workspace) {}

  /** `snapshotOf`, but leaves it to the caller to report `listing.omissions`. */
  of(job: Job, project: Project, options: ListOptions = {}): Promise<Snapshot> {
    const key = [
      options.hidden || "",
      options.ignored || "",
      options.maxDepth,
      options.filesOnly,
      options.under,
    ].join();
    return job.once(this, `${project.path}\0${key}`, async () => {
      const { workspace, known } = this;
      if (!known.get(project.path)?.tree.isOf(project)) known.delete(project.path);
      const { tree, latest } = known.getOrInsertComputed(project.path, () => ({
        tree: new FileTree(workspace, project),
        latest: new Map(),
      }));
      job.once(tree, "", () => tree.suspect(this.source.sync(project)));
      const listing = await listTree(job, workspace, tree, options);
      const before = latest.get(key);
      if (before && isSameListing(before.listing, listing)) return before;
      const snapshot = new Snapshot(tree, workspace.use(StatPool), listing);
      if (!options.under && !options.ignored) latest.set(key, snapshot);
      return snapshot;
    });
  }
}

function isSameListing(a: Listing, b: Listing): boolean {
  const lists = ["files", "folders", "secrets", "ignored", "omissions"] as const;
  return a.complete === b.complete && lists.every((list) => sameItems(a[list], b[list]));
}

/** Looks at the disk at most once a call. Once warm, that costs one `lstat` a folder. */
export async function snapshotOf(
  job: Job,
  workspace: Workspace,
  project: Project,
  options?: ListOptions,
): Promise<Snapshot> {
  const snapshot = await workspace.use(Snapshots).of(job, project, options);
  const { complete, omissions } = snapshot.listing;
  if (!complete) {
    const sentence = `${project.label}: time ran out after listing ${snapshot.files.length} files. Call again to go on.`;
    job.omitUnfinished(sentence, { key: "unlisted", subject: project.label });
  }
  for (const sentence of omissions) job.omit(sentence);
  return snapshot;
}

export async function filesOf(job: Job, workspace: Workspace, set: FileSet): Promise<readonly FileEntry[]> {
  return set.files ?? (await snapshotOf(job, workspace, set.project, set)).files;
}
