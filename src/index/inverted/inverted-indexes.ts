import { forEachConcurrent } from "../../base/concurrent.ts";
import { errorCode } from "../../base/errors.ts";
import { tryLstat } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import { isUnchanged } from "../../base/stamp.ts";
import { type FileSet, listFiles } from "../../files/listing.ts";
import { StatPool } from "../../files/stats/stat-pool.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { invertedIndexIn } from "../cache/folder.ts";
import { FORMAT } from "../cache/schema.ts";
import type { FileRecord } from "../cache/store.ts";
import type { Stores } from "../cache/stores.ts";
import type { Survey } from "../survey.ts";
import { writeBlocks } from "./block-file.ts";
import { InvertedIndex, isWorthRewriting, readStamps } from "./inverted-index.ts";
import { SegmentPacker } from "./segment.ts";

/** The inverted indexes of a process's projects: writes them from finished indexes, and checks them for calls. */
export class InvertedIndexes {
  /** By worktree. Finding a file again would mean opening the repository, and its stamps vouch for it wherever it is. */
  private readonly files = new Map<string, string>();
  private readonly checked = new WeakMap<Job, Map<string, InvertedIndex | undefined>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly stores: Stores,
  ) {}

  /** 0 when the project has none. */
  bytesOf(job: Job, project: Project): number {
    return tryLstat(this.fileOf(job, project))?.size ?? 0;
  }

  /** Those that the projects have, in their order, checked against the disk once for each call. */
  async of(job: Job, wanted: readonly { project: Project; listing?: FileSet }[]): Promise<Map<Project, InvertedIndex>> {
    const { workspace } = this;
    const pool = workspace.use(StatPool);
    const checked = this.checked.getOrInsertComputed(job, () => new Map());
    await forEachConcurrent(
      job,
      wanted,
      { width: pool.concurrency, waitMs: job.remainingMs },
      async ({ project, listing }) => {
        if (checked.has(project.path) || this.bytesOf(job, project) === 0) return;
        listing ??= await listFiles(job, workspace, project);
        const subject = { file: this.fileOf(job, project), tree: project.path, listing };
        checked.set(project.path, await InvertedIndex.check(job, subject, pool));
      },
    );
    return new Map(
      wanted.flatMap(({ project }) => {
        const invertedIndex = checked.get(project.path);
        return invertedIndex ? [[project, invertedIndex]] : [];
      }),
    );
  }

  /** Whether this call has checked it, and found few changes. */
  isCurrent(job: Job, project: Project): boolean {
    return this.checked.get(job)?.get(project.path)?.isOutdated === false;
  }

  /** Writes the inverted index of a whole project's survey, unless the one that is there will do. */
  async update(job: Job, { table, paths }: Survey): Promise<void> {
    const { connection } = table.store;
    // The first write makes the folder, and shows whether the cache can be written at all.
    if (!connection.exists) table.store.flush();
    if (connection.bypassed !== undefined) return;
    const file = invertedIndexIn(connection.folder, table.tree);
    this.files.set(table.tree, file);
    const records = paths.flatMap((path): [string, FileRecord][] => {
      const record = table.recordOf(path);
      return record?.stamp.settled ? [[path, record]] : [];
    });
    const stamps = await readStamps(job, file);
    const changed = records.filter(([path, { stamp }]) => !isUnchanged(stamps?.of(path), stamp));
    if (!isWorthRewriting(changed.length, paths.length)) return;
    try {
      await writeBlocks(file, FORMAT, segmentsOf(job, this.workspace, records));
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
  records: readonly [string, FileRecord][],
): AsyncGenerator<Uint8Array[]> {
  let packer = new SegmentPacker();
  for (const [path, record] of records) {
    if (packer.isFull) {
      yield packer.blocks();
      packer = new SegmentPacker();
      await callPriority.yieldToCalls();
    }
    packer.add(path, record);
    await job.yieldIfDue();
  }
  yield packer.blocks();
}
