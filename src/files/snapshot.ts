// The one owner of "this project's files, as of this call". Everything that lists, searches or indexes files starts at
// `snapshotOf`, and takes their stamps from it.

import { forEachConcurrent } from "../base/concurrent.ts";
import { sameItems } from "../base/derived.ts";
import type { Job } from "../base/job.ts";
import { compareCodePoints } from "../base/text.ts";
import { polling } from "../workspace/changes/change-source.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type FileEntry, FileTree } from "./file-tree.ts";
import { type Listing, type ListOptions, listTree } from "./listing.ts";
import { statsAt } from "./stats/packed-stats.ts";
import { batchesOf, StatPool } from "./stats/stat-pool.ts";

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
  /** When all files were last checked, and those for which the source of changes could not vouch even then. */
  private lastCheck = { at: 0, doubtful: [] as readonly FileEntry[] };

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
    if (this.isChecked(job)) return;
    const { tree, pool, lastCheck } = this;
    const { freshness } = tree;
    const isWhole = files === this.files;
    const named = (): FileEntry[] => freshness.namedSince(lastCheck.at).flatMap((path) => fileAt(files, path) ?? []);
    const suspects =
      isWhole && lastCheck.at > freshness.unknownAt ? [...new Set([...lastCheck.doubtful, ...named()])] : files;
    const due = suspects.filter((file) => !freshness.isChecked(job, file));
    await forEachConcurrent(job, batchesOf(due), { width: pool.concurrency, waitMs: Infinity }, async (batch) => {
      const packed = await pool.stat(job, tree.project.path, pathsOf(batch));
      for (const [index, file] of batch.entries()) tree.restamp(job, file, statsAt(packed, index));
    });
    if (!isWhole || job.began < this.lastCheck.at) return;
    const doubtful = job.began > freshness.unknownAt ? suspects.filter((file) => !freshness.vouchesFor(file)) : files;
    this.lastCheck = { at: job.began, doubtful };
  }

  /** Whether `check` has nothing to do. */
  isChecked(job: Job): boolean {
    const {
      lastCheck,
      tree: { freshness },
    } = this;
    if (lastCheck.at >= job.began) return true;
    return (
      lastCheck.at > freshness.unknownAt &&
      lastCheck.doubtful.length === 0 &&
      freshness.namedSince(lastCheck.at).length === 0
    );
  }
}

export function pathsOf(files: readonly { path: string }[]): string[] {
  return files.map(({ path }) => path);
}

/** The file at a path, among files that are sorted by code point. */
export function fileAt(files: readonly FileEntry[], path: string): FileEntry | undefined {
  return files[positionAmong(files, path)];
}

/** Negative when no file has the path. */
export function positionAmong(files: readonly FileEntry[], path: string): number {
  const position = firstFrom(files, path);
  return files[position]?.path === path ? position : -1;
}

/** Where a path is, or belongs, in a list that is sorted by code point. */
export function firstFrom(files: readonly { path: string }[], path: string): number {
  let low = 0;
  for (let high = files.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (compareCodePoints(files[middle]?.path as string, path) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

interface Known {
  tree: FileTree;
  /** By the options of the listing. */
  latest: Map<string, { snapshot: Snapshot; listedAt: number }>;
}

/** Ignored folders are large and busy, and seldom asked for. */
const UNWATCHED = polling("ignored files are not watched");

export class Snapshots {
  private readonly visible = new Map<string, Known>();
  private readonly withIgnored = new Map<string, Known>();

  constructor(private readonly workspace: Workspace) {}

  /** `snapshotOf`, but leaves it to the caller to report `listing.omissions`. It is no promise when nothing changed. */
  of(job: Job, project: Project, options: ListOptions = {}): Snapshot | Promise<Snapshot> {
    const { hidden, ignored, maxDepth, filesOnly, under } = options;
    const key = maxDepth || under ? [hidden || "", maxDepth, filesOnly, under].join() : hidden ? "hidden" : "";
    const known = this.knownOf(project, ignored);
    return job.once(known, key, () => {
      const { tree, latest } = known;
      const observer = job.once(known, "sync", () => tree.freshness.sync());
      const before = latest.get(key);
      if (before && before.listedAt > tree.freshness.listingChangedAt) return before.snapshot;
      return this.list(observer ? job.observedBy(observer) : job, known, key, options);
    });
  }

  /** The latest snapshot, if the source of changes vouches for its listing and for every stamp in it. */
  ifUnchanged(
    job: Job,
    project: Project,
    { hidden, under }: Pick<ListOptions, "hidden" | "under">,
  ): Snapshot | undefined {
    const { tree, latest } = this.knownOf(project);
    const before = under ? undefined : latest.get(hidden ? "hidden" : "");
    const isListed = before && before.listedAt > tree.freshness.listingChangedAt && tree.freshness.subscription.sync();
    return isListed && before.snapshot.isChecked(job) ? before.snapshot : undefined;
  }

  /** Spares `secretsIn` a listing for the rest of the call. The paths are those in dot-folders too. */
  knowSecrets(job: Job, project: Project, paths: readonly string[]): void {
    job.once(this, project.path, () => paths);
  }

  /** The files that are withheld for their secret names. */
  async secretsIn(job: Job, set: FileSet): Promise<readonly string[]> {
    const { project, hidden, ignored, under } = set;
    if (ignored || under || !job.hasDone(this, project.path))
      return pathsOf((await this.of(job, project, set)).listing.secrets);
    const known = job.once<readonly string[]>(this, project.path, () => []);
    return hidden ? known : known.filter((path) => !/(?:^|\/)\..*\//s.test(path));
  }

  /** Why the project's changes are found by polling. */
  whyPolled(project: Project): string | undefined {
    return this.knownOf(project).tree.freshness.subscription.problem;
  }

  private knownOf(project: Project, ignored?: boolean): Known {
    const { workspace } = this;
    const all = ignored ? this.withIgnored : this.visible;
    let known = all.get(project.path);
    if (!known?.tree.isOf(project)) {
      known = { tree: new FileTree(workspace, project, ignored ? UNWATCHED : workspace.changes), latest: new Map() };
      all.set(project.path, known);
    }
    return known;
  }

  private async list(job: Job, { tree, latest }: Known, key: string, options: ListOptions): Promise<Snapshot> {
    const listing = await listTree(job, this.workspace, tree, options);
    const before = latest.get(key)?.snapshot;
    const isSame = before && isSameListing(before.listing, listing);
    const snapshot = isSame ? before : new Snapshot(tree, this.workspace.use(StatPool), listing);
    if (!options.under && !options.ignored) latest.set(key, { snapshot, listedAt: listing.complete ? job.began : 0 });
    return snapshot;
  }
}

function isSameListing(a: Listing, b: Listing): boolean {
  const lists = ["files", "folders", "secrets", "ignored", "omissions"] as const;
  return a.complete === b.complete && lists.every((list) => sameItems(a[list], b[list]));
}

/** Looks at the disk at most once a call. Once warm, that costs nothing with a feed, and else one `lstat` a folder. */
export async function snapshotOf(
  job: Job,
  workspace: Workspace,
  project: Project,
  options?: ListOptions,
): Promise<Snapshot> {
  return reported(job, project, await workspace.use(Snapshots).of(job, project, options));
}

/** Tells the job what the listing left out. */
export function reported(job: Job, project: Project, snapshot: Snapshot): Snapshot {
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
