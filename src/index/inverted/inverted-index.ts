// Which of a worktree's files define a name or hold a term, as the index last had them. It only points at files: what
// they hold is then taken from the index, so a call that spans many projects need load no more than its hits.
import { rmSync } from "node:fs";
import { forEachConcurrent } from "../../base/concurrent.ts";
import type { Job } from "../../base/job.ts";
import { isUnchanged } from "../../base/stamp.ts";
import type { Entry } from "../../files/file-tree.ts";
import type { FileSet } from "../../files/listing.ts";
import { statsAt } from "../../files/stats/packed-stats.ts";
import type { StatPool } from "../../files/stats/stat-pool.ts";
import { FORMAT } from "../cache/schema.ts";
import { BlockFile, DamagedBlock } from "./block-file.ts";
import { keyOf, Segment, type Stamped } from "./segment.ts";

/** Searching this share of a project's files for each call costs less than writing its inverted index again. */
const TOLERATED_SHARE = 0.02;

export function isWorthRewriting(changed: number, files: number): boolean {
  return changed > files * TOLERATED_SHARE;
}

/** Lends each segment to `read`. Gives the file's checksum, or undefined if it is absent or damaged. */
async function readSegments(job: Job, path: string, read: (segment: Segment) => void): Promise<number | undefined> {
  const file = BlockFile.open(path, FORMAT);
  if (!file) return undefined;
  try {
    for (const segment of Segment.allIn(file)) {
      read(segment);
      await job.yieldIfDue();
    }
    return file.checksum;
  } catch (error) {
    if (!(error instanceof DamagedBlock)) throw error;
    discard(path);
    return undefined;
  } finally {
    file.close();
  }
}

/** So that the next build writes it again. */
function discard(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // In a cache that cannot be written it stays, and each call finds it wanting.
  }
}

export interface Stamps {
  checksum: number;
  of(path: string): Stamped | undefined;
}

export async function readStamps(job: Job, file: string): Promise<Stamps | undefined> {
  const byKey = new Map<number, Stamped>();
  const checksum = await readSegments(job, file, (segment) => segment.readStamps(byKey));
  return checksum === undefined ? undefined : { checksum, of: (path) => byKey.get(keyOf(path)) };
}

interface Subject {
  /** The inverted index's own. */
  file: string;
  tree: string;
  listing: FileSet;
}

const BATCH_FILES = 512;

/** An inverted index as one call found it. A look-up gives undefined if it has since been replaced, or proves damaged. */
export class InvertedIndex {
  /** Files that it says nothing of, since they changed or were skipped. */
  readonly unknown: Entry[] = [];
  readonly partlyParsed: Entry[] = [];
  private readonly pathsBySlot: (string | undefined)[] = [];
  private changed = 0;

  private constructor(
    private readonly job: Job,
    private readonly file: string,
    private readonly checksum: number,
    readonly listing: FileSet,
  ) {}

  /** Compares each listed file with its stamp. */
  static async check(job: Job, { file, tree, listing }: Subject, pool: StatPool): Promise<InvertedIndex | undefined> {
    const stamps = await readStamps(job, file);
    if (!stamps) return undefined;
    const invertedIndex = new InvertedIndex(job, file, stamps.checksum, listing);
    const { files } = listing;
    const batches = Array.from({ length: Math.ceil(files.length / BATCH_FILES) }, (_, index) =>
      files.slice(index * BATCH_FILES, (index + 1) * BATCH_FILES),
    );
    let unchecked = batches.length;
    await forEachConcurrent(job, batches, { width: pool.concurrency, waitMs: job.remainingMs }, async (batch) => {
      invertedIndex.sort(
        batch,
        await pool.stat(
          job,
          tree,
          batch.map(({ path }) => path),
        ),
        stamps,
      );
      unchecked--;
    });
    return unchecked === 0 ? invertedIndex : undefined;
  }

  get isOutdated(): boolean {
    return isWorthRewriting(this.changed, this.listing.files.length);
  }

  /** For each term, how often each file has it. The counts stop at a handful. */
  async filesWithTerms(terms: readonly number[]): Promise<Map<string, number>[] | undefined> {
    const found = terms.map(() => new Map<string, number>());
    const isSound = await this.read((segment) => {
      for (const [index, term] of terms.entries()) this.find(segment, [term], found[index] as Map<string, number>);
    });
    return isSound ? found : undefined;
  }

  /** The files that define one of these short names, or of those picked from all names, given one to a line. */
  async filesDefining(names: readonly string[] | ((lines: string) => string[])): Promise<string[] | undefined> {
    const found = new Map<string, number>();
    const isSound = await this.read((segment) =>
      this.find(segment, (typeof names === "function" ? names(segment.names()) : names).map(keyOf), found),
    );
    return isSound ? [...found.keys()] : undefined;
  }

  private sort(files: readonly Entry[], stats: Float64Array, stamps: Stamps): void {
    for (const [index, entry] of files.entries()) {
      const stamp = stamps.of(entry.path);
      const isCurrent = stamp && isUnchanged(stamp, statsAt(stats, index));
      if (!isCurrent) this.changed++;
      if (!isCurrent || stamp.extent === "skipped") this.unknown.push(entry);
      else this.pathsBySlot[stamp.slot] = entry.path;
      if (isCurrent && stamp.extent === "partly parsed") this.partlyParsed.push(entry);
    }
  }

  private async read(visit: (segment: Segment) => void): Promise<boolean> {
    return (await readSegments(this.job, this.file, visit)) === this.checksum;
  }

  private find(segment: Segment, keys: readonly number[], into: Map<string, number>): void {
    segment.find(keys, (slot, count) => {
      const path = this.pathsBySlot[slot];
      if (path !== undefined) into.set(path, Math.max(count, into.get(path) ?? 0));
    });
  }
}
