import { errorCode } from "../../base/errors.ts";
import { tryLstat } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import { isUnchanged } from "../../base/stamp.ts";
import { type FileSet, listFiles } from "../../search/file-set.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { concordanceIn } from "../cache/folder.ts";
import type { FileRecord } from "../cache/store.ts";
import type { Stores } from "../cache/stores.ts";
import { inLanes } from "../lanes.ts";
import { StatPool } from "../stats/stat-pool.ts";
import type { Survey } from "../survey.ts";
import { writeBlocks } from "./block-file.ts";
import { Concordance, isWorthRewriting, readStamps } from "./concordance.ts";
import { LAYOUT_VERSION, SegmentPacker } from "./segment.ts";

/** The concordances of a process's projects: writes them from finished indexes, and checks them for calls. */
export class Concordances {
  /** By worktree. Finding a file again would mean opening the repository, and its stamps vouch for it wherever it is. */
  private readonly files = new Map<string, string>();
  private readonly checked = new WeakMap<Job, Map<string, Concordance | undefined>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly stores: Stores,
  ) {}

  /** 0 when the project has none. */
  bytesOf(job: Job, project: Project): number {
    return tryLstat(this.fileOf(job, project))?.size ?? 0;
  }

  /** Those that the projects have, in their order, checked against the disk once for each call. */
  async of(job: Job, wanted: readonly { project: Project; listing?: FileSet }[]): Promise<Map<Project, Concordance>> {
    const { workspace } = this;
    const pool = workspace.use(StatPool);
    const checked = this.checked.getOrInsertComputed(job, () => new Map());
    await inLanes(job, wanted, { width: pool.lanes, waitMs: job.remainingMs }, async ({ project, listing }) => {
      if (checked.has(project.path) || this.bytesOf(job, project) === 0) return;
      listing ??= await listFiles(job, workspace, project);
      const subject = { file: this.fileOf(job, project), tree: project.path, listing };
      checked.set(project.path, await Concordance.check(job, subject, pool));
    });
    return new Map(
      wanted.flatMap(({ project }) => {
        const concordance = checked.get(project.path);
        return concordance ? [[project, concordance]] : [];
      }),
    );
  }

  /** Whether this call has checked it, and found few changes. */
  isCurrent(job: Job, project: Project): boolean {
    return this.checked.get(job)?.get(project.path)?.isOutdated === false;
  }

  /** Writes the concordance of a whole project's survey, unless the one that is there will do. */
  async update(job: Job, { ledger, paths }: Survey): Promise<void> {
    const { connection } = ledger.store;
    // The first write makes the folder, and shows whether the cache can be written at all.
    if (!connection.exists) ledger.store.flush();
    if (connection.bypassed !== undefined) return;
    const file = concordanceIn(connection.folder, ledger.tree);
    this.files.set(ledger.tree, file);
    const records = paths.flatMap((path): [string, FileRecord][] => {
      const record = ledger.recordOf(path);
      return record?.stamp.settled ? [[path, record]] : [];
    });
    const stamps = await readStamps(job, file);
    const changed = records.filter(([path, { stamp }]) => !isUnchanged(stamps?.of(path), stamp));
    if (!isWorthRewriting(changed.length, paths.length)) return;
    try {
      await writeBlocks(file, LAYOUT_VERSION, segmentsOf(job, this.workspace, records));
    } catch (error) {
      // It only saves time, so a disk that refuses it fails nothing.
      if (!errorCode(error)) throw error;
    }
  }

  private fileOf(job: Job, project: Project): string {
    return this.files.getOrInsertComputed(project.path, (tree) =>
      concordanceIn(this.stores.of(job, project).connection.folder, tree),
    );
  }
}

async function* segmentsOf(
  job: Job,
  { rightOfWay }: Workspace,
  records: readonly [string, FileRecord][],
): AsyncGenerator<Uint8Array[]> {
  let packer = new SegmentPacker();
  for (const [path, record] of records) {
    if (packer.isFull) {
      yield packer.blocks();
      packer = new SegmentPacker();
      await rightOfWay.giveWay();
    }
    packer.add(path, record);
    await job.breathe();
  }
  yield packer.blocks();
}
