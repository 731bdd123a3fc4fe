import type { ByteString } from "../../base/byte-string.ts";
import { packJson, unpackJson } from "../../base/packed-json.ts";
import { type FileStats, isUnchanged, type Stamp } from "../../base/stamp.ts";
import type { Repository } from "../repository.ts";
import type { TrackedSet } from "./tracked.ts";

/** Listings with more entries than this are not kept. */
const MAX_KEPT_ENTRIES = 1000;
/** The packed copy is made anew once this share of the listings has changed. */
const REPACK_SHARE = 1 / 8;
const PACKED_OVERHEAD_BYTES = 512;

/** What a directory holds besides tracked files. */
export interface Listing {
  stamp: Stamp;
  hasIgnoreFile: boolean;
  entries: { path: ByteString; isDirectory: boolean }[];
}

const live = new WeakMap<TrackedSet, Listings>();

/**
 * The listings of tracked directories, which hold until the directory or the index changes. A packed copy outlives the
 * parsed index, so a sweep of more repositories than fit in memory still reads no directory twice.
 */
export class Listings {
  private changed = 0;

  private constructor(
    private readonly version: string,
    private readonly byDirectory: Map<ByteString, Listing>,
  ) {}

  static of(repo: Repository, tracked: TrackedSet): Listings {
    return live.getOrInsertComputed(tracked, ({ version }) => {
      const packed = repo.packedListings.get(repo.workTree, version);
      return new Listings(version, new Map(packed && unpackJson<[ByteString, Listing][]>(packed)));
    });
  }

  get(directory: ByteString, stats: FileStats): Listing | undefined {
    const listing = this.byDirectory.get(directory);
    return listing && isUnchanged(listing.stamp, stats) ? listing : undefined;
  }

  set(directory: ByteString, listing: Listing): void {
    if (listing.entries.length > MAX_KEPT_ENTRIES) return;
    this.byDirectory.set(directory, listing);
    this.changed++;
  }

  packIfDue(repo: Repository): void {
    if (this.changed <= this.byDirectory.size * REPACK_SHARE) return;
    this.changed = 0;
    // Copied, since the deflated bytes may be a view of a larger buffer.
    const packed = packJson([...this.byDirectory]).slice();
    repo.packedListings.set(repo.workTree, this.version, packed, packed.length + PACKED_OVERHEAD_BYTES);
  }
}
