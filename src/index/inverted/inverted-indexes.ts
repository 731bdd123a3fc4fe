import { forEachConcurrent } from "../../base/concurrent.ts";
import { errorCode } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { isUnchanged, type Stamp, stampOf } from "../../base/stamp.ts";
import { snapshotOf } from "../../files/snapshot.ts";
import { StatPool } from "../../files/stats/stat-pool.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { invertedIndexIn } from "../cache/folder.ts";
import { FORMAT } from "../cache/schema.ts";
import type { FileRecord } from "../cache/store.ts";
import type { Stores } from "../cache/stores.ts";
import type { FileTable } from "../file-table.ts";
import type { IndexView } from "../index-view.ts";
import { writeBlocks } from "./block-file.ts";
import { InvertedIndex, isWorthRewriting, readStamps } from "./inverted-index.ts";
import { SegmentPacker } from "./segment.ts";

/** The inverted indexes of a process's projects: writes them from finished indexes, and checks them for calls. */
export class InvertedIndexes {
  /** By worktree. Finding a file again would mean opening the repository, and its stamps vouch for it wherever it is. */
  private readonly files = new Map<string, string>();
  private readonly opened = new Map<string, { stamp: Stamp; index: InvertedIndex }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly stores: Stores,
  ) {}

  /** 0 when the project has none. */
  bytesOf(job: Job, project: Project): number {
    return job.disk.tryLstat(this.fileOf(job, project))?.size ?? 0;
  }

  /** Those that the projects have, compared with the disk once for each call. */
  async of(job: Job, projects: readonly Project[]): Promise<Map<Project, InvertedIndex>> {
    const found = new Map<Project, InvertedIndex>();
    const concurrency = { width: this.workspace.use(StatPool).concurrency, waitMs: job.remainingMs };
    await forEachConcurrent(job, projects, concurrency, async (project) => {
      const index = await job.once(this, project.path, () => this.open(job, project));
      if (index) found.set(project, index);
    });
    return new Map(found);
  }

  /** Whether this call has checked it, and found few changes. */
  isCurrent(job: Job, project: Project): boolean {
    return job.hasDone(this, project.path) && this.opened.get(project.path)?.index.isOutdated === false;
  }

  private async open(job: Job, project: Project): Promise<InvertedIndex | undefined> {
    const [file, known] = [this.fileOf(job, project), this.opened.get(project.path)];
    const stats = job.disk.tryLstat(file);
    if (!stats) return void this.opened.delete(project.path);
    const snapshot = await snapshotOf(job, this.workspace, project);
    await snapshot.check(job);
    if (known?.index.snapshot === snapshot && isUnchanged(known.stamp, stats) && known.index.follow())
      return known.index;
    this.opened.delete(project.path);
    const stamps = await readStamps(job, file);
    if (!stamps) return undefined;
    const index = new InvertedIndex(file, stamps, snapshot);
    this.opened.set(project.path, { stamp: stampOf(stats), index });
    return index;
  }

  /** Writes the inverted index of a whole project's view, unless the one that is there will do. */
  async update(job: Job, { table, files }: IndexView): Promise<void> {
    const { connection } = table.store;
    // The first write makes the folder, and shows whether the cache can be written at all.
    if (!connection.exists) table.store.flush();
    if (connection.bypassed !== undefined) return;
    const file = invertedIndexIn(connection.folder, table.tree);
    this.files.set(table.tree, file);
    const records = files.flatMap(({ path }): [string, FileRecord][] => {
      const record = table.recordOf(path);
      return record?.stamp.settled ? [[path, record]] : [];
    });
    const stamps = await readStamps(job, file);
    const changed = records.filter(([path, { stamp }]) => !isUnchanged(stamps?.of(path), stamp));
    if (!isWorthRewriting(changed.length, files.length)) return;
    try {
      await writeBlocks(file, FORMAT, segmentsOf(job, this.workspace, table, records));
    } catch (error) {
      // It only saves time, so a disk that refuses it fails nothing.
      if (!errorCode(error)) throw error;
    }
  }

  private fileOf(job: Job, project: Project): string {
    return this.files.getOrInsertComputed(project.path, (tree) =>
      invertedIndexIn(this.stores.of(job, project).connection.folder, tree),
    );
  }
}

async function* segmentsOf(
  job: Job,
  { callPriority }: Workspace,
  table: FileTable,
  records: readonly [string, FileRecord][],
): AsyncGenerator<Uint8Array> {
  let packer = new SegmentPacker();
  for (const [path, { stamp, content }] of records) {
    if (packer.isFull) {
      yield* packer.blocks();
      packer = new SegmentPacker();
      await callPriority.yieldToCalls();
    }
    const postings = content.chunks && table.postingsOf(path, content, { isKept: false });
    if (postings || !content.chunks) packer.add(path, { stamp, content }, postings);
    await job.yieldIfDue();
  }
  yield* packer.blocks();
}
