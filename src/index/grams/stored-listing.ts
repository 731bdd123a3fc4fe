// A command starts with nothing in memory, and listing a project would be most of its search. So the listing is stored beside
// the gram file, and a command only checks stamps.
import { sep } from "node:path";
import { sameItems } from "../../base/derived.ts";
import type { Job } from "../../base/job.ts";
import { stampOf } from "../../base/stamp.ts";
import { type FileEntry, newEntry } from "../../files/file-tree.ts";
import { isDotted } from "../../files/narrowing.ts";
import { ANY_ENTRIES, listingSettings, recordListing } from "../../files/recorded-listing.ts";
import { pathsOf, type Snapshot } from "../../files/snapshot.ts";
import { hasSameInode, hasSameStamp, packStats, statsAt } from "../../files/stats/packed-stats.ts";
import { StatPool } from "../../files/stats/stat-pool.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { BlockFile, DamagedBlock, writeBlocks } from "../inverted/block-file.ts";
import type { GramFile } from "./gram-file.ts";
import type { Requirement } from "./required.ts";

interface Names {
  /** The basis of the listing: absolute paths outside the project, and relative ones in it. */
  outside: string[];
  inside: string[];
  files: string[];
  secrets: string[];
}

/** Where a stored listing is, and what it belongs to. */
export interface ListingPlace {
  workspace: Workspace;
  project: Project;
  grams: GramFile;
  path: string;
}

const versionOf = (job: Job, { workspace, project, grams }: ListingPlace): number =>
  Bun.hash.crc32(listingSettings(job, workspace, project), grams.checksum);

/** `snapshot` has dot-files, and is checked. Nothing is written if the listing cannot be vouched for. */
export async function storeListing(job: Job, place: ListingPlace, { files }: Snapshot): Promise<void> {
  const { workspace, project, grams, path } = place;
  const recorded = await recordListing(job, workspace, project);
  if (!recorded || !sameItems(pathsOf(recorded.listing.files), pathsOf(files))) return;
  const isInside = (absolute: string): boolean => absolute.startsWith(project.path + sep);
  const paths = [...recorded.basis.keys()];
  const [outside, inside] = [paths.filter((each) => !isInside(each)), paths.filter(isInside)];
  const names: Names = {
    outside,
    inside: inside.map((absolute) => absolute.slice(project.path.length + 1)),
    files: pathsOf(files),
    secrets: pathsOf(recorded.listing.secrets),
  };
  const stamps = [
    ...[...outside, ...inside].map((each) => recorded.basis.get(each)),
    ...files.map(({ stamp }) => stamp),
  ];
  const numbers = [packStats(stamps), Int32Array.from(files, (file) => grams.slotOf(file))];
  const blocks = [Buffer.from(JSON.stringify(names)), ...numbers.map(({ buffer }) => new Uint8Array(buffer))];
  await writeBlocks(path, versionOf(job, place), blocks);
}

/** A project's files, dot-files included, as they are during one call. */
export class StoredListing {
  private constructor(
    private readonly job: Job,
    private readonly place: ListingPlace,
    private readonly names: Names,
    /** For each file, its place in the gram file; negative if that has nothing current for it. */
    private readonly slots: Int32Array,
    private readonly stats: Float64Array,
  ) {}

  /** Undefined when there is none, or a file may have come or gone since. */
  static async checked(job: Job, place: ListingPlace): Promise<StoredListing | undefined> {
    const stored = read(place.path, versionOf(job, place));
    if (!stored) return undefined;
    const { names, stamps, slots } = stored;
    const statAll = (paths: string[]): Promise<Float64Array> =>
      place.workspace.use(StatPool).statAll(job, place.project.path, paths);
    const holds = (stats: Float64Array, count: number, first: number): boolean => {
      for (let at = 0; at < count; at++) {
        const isSame = statsAt(stamps, first + at)?.size === ANY_ENTRIES ? hasSameInode : hasSameStamp;
        if (!isSame(stats, at, stamps, first + at)) return false;
      }
      return true;
    };
    const { outside, inside, files } = names;
    if (!holds(packStats(outside.map((path) => job.disk.tryLstat(path))), outside.length, 0)) return undefined;
    if (!holds(await statAll(inside), inside.length, outside.length)) return undefined;
    const [stats, first] = [await statAll(files), outside.length + inside.length];
    for (let at = 0; at < files.length; at++) if (!hasSameStamp(stats, at, stamps, first + at)) slots[at] = -1;
    return new StoredListing(job, place, names, slots, stats);
  }

  get secrets(): readonly string[] {
    return this.names.secrets;
  }

  /** In the order of a snapshot. */
  filesMeeting(required: Requirement, hidden = false): FileEntry[] {
    const { job, names, slots, stats } = this;
    const { grams, workspace, project } = this.place;
    const isMet = new Uint8Array(grams.count);
    for (const slot of grams.signatures.slotsMeeting(required)) isMet[slot] = 1;
    const found: FileEntry[] = [];
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at] as number;
      if (slot >= 0 && isMet[slot] === 0) continue;
      const path = names.files[at] as string;
      if ((!hidden && isDotted(path)) || !workspace.gate.allows(project, path)) continue;
      const now = statsAt(stats, at);
      found.push({ ...newEntry(path, "file"), stamp: now && stampOf(now), checkedAt: job.began });
    }
    return found;
  }
}

function read(path: string, version: number): { names: Names; stamps: Float64Array; slots: Int32Array } | undefined {
  const file = BlockFile.open(path, version);
  if (!file) return undefined;
  try {
    const [stamps, slots] = [file.block(1), file.block(2)];
    return {
      names: JSON.parse(file.block(0).toString()),
      stamps: new Float64Array(stamps.buffer, stamps.byteOffset, stamps.length / Float64Array.BYTES_PER_ELEMENT),
      slots: new Int32Array(slots.buffer, slots.byteOffset, slots.length / Int32Array.BYTES_PER_ELEMENT),
    };
  } catch (error) {
    if (error instanceof DamagedBlock) return undefined;
    throw error;
  } finally {
    file.close();
  }
}
