// Which of a worktree's files define a name or hold a term, as the index last had them. It only points at files: what
// they hold is then taken from the index, so a call that spans many projects need load no more than its hits.

import { rmSync } from "node:fs";
import type { Job } from "../../base/job.ts";
import { isUnchanged } from "../../base/stamp.ts";
import type { FileEntry } from "../../files/file-tree.ts";
import { fileAt, type Snapshot } from "../../files/snapshot.ts";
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

/** An inverted index beside the files that it describes. A look-up gives undefined if it was replaced, or proves damaged. */
export class InvertedIndex {
  /** Files that changed since it was written. */
  private readonly changed = new Set<FileEntry>();
  private readonly skipped = new Set<FileEntry>();
  private readonly partlyParsed = new Set<FileEntry>();
  private readonly filesBySlot: (FileEntry | undefined)[] = [];
  private version: number;

  /** The snapshot must be checked. */
  constructor(
    private readonly file: string,
    stamps: Stamps,
    readonly snapshot: Snapshot,
    private readonly checksum: number = stamps.checksum,
  ) {
    this.version = snapshot.version;
    for (const entry of snapshot.files) {
      const stamp = stamps.of(entry.path);
      if (!stamp || !isUnchanged(stamp, entry.stamp)) this.changed.add(entry);
      else if (stamp.extent === "skipped") this.skipped.add(entry);
      else {
        this.filesBySlot[stamp.slot] = entry;
        if (stamp.extent === "partly parsed") this.partlyParsed.add(entry);
      }
    }
  }

  /** Takes in the changes that checks of its snapshot have found. False when there were too many to tell. */
  follow(): boolean {
    const { snapshot } = this;
    const changes = snapshot.changesSince(this.version);
    this.version = snapshot.version;
    for (const file of changes ?? []) if (fileAt(snapshot.files, file.path) === file) this.changed.add(file);
    return changes !== undefined;
  }

  get isOutdated(): boolean {
    return isWorthRewriting(this.changed.size, this.snapshot.files.length);
  }

  /** The files that it cannot answer for. */
  unknownFiles(withPartlyParsed = false): FileEntry[] {
    const unknown = this.changed.union(this.skipped);
    return [...(withPartlyParsed ? unknown.union(this.partlyParsed) : unknown)];
  }

  /** How often each file has one of some keys, which may be picked from a segment's names. */
  async find(job: Job, keysIn: (segment: Segment) => readonly number[]): Promise<Map<string, number> | undefined> {
    const found = new Map<string, number>();
    const checksum = await readSegments(job, this.file, (segment) =>
      segment.find(keysIn(segment), (slot, count) => {
        const file = this.filesBySlot[slot];
        if (file && !this.changed.has(file)) found.set(file.path, Math.max(count, found.get(file.path) ?? 0));
      }),
    );
    return checksum === this.checksum ? found : undefined;
  }
}
