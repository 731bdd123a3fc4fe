import type { Job } from "../../base/job.ts";
import type { Lru } from "../../base/lru.ts";
import { corrupt, throwIfOverdue, throwIfTooLarge } from "../errors.ts";
import { ByteReader } from "./byte-reader.ts";
import { applyDelta } from "./delta.ts";
import type { HashKind, Oid } from "./format.ts";
import { compressedBound, inflate } from "./inflate.ts";
import type { PackIndex } from "./pack-index.ts";
import type { PagedFile } from "./paged-file.ts";

const WHAT = "pack";
const MAX_HEADER_BYTES = 48;
const OFFSET_DELTA = 6;
const NAMED_DELTA = 7;
const OBJECT_OVERHEAD_BYTES = 400;

export const OBJECT_TYPES = ["commit", "tree", "blob", "tag"] as const;
export type ObjectType = (typeof OBJECT_TYPES)[number];

export interface GitObject {
  type: ObjectType;
  content: Buffer;
  /** Set once the content has been hashed. */
  oid?: Oid;
  /** What a parser made of the content, kept for as long as the object is cached. */
  parsed?: unknown;
}

export type ObjectCache = Lru<number | string, GitObject>;

export function cacheObject(cache: ObjectCache, key: number | string, object: GitObject): GitObject {
  // A commit's parsed form is about as large as its text.
  const weight = object.content.length * (object.type === "commit" ? 2 : 1) + OBJECT_OVERHEAD_BYTES;
  if (weight <= cache.capacity / 4) cache.set(key, object, weight);
  return object;
}

interface PackEntry {
  offset: number;
  kind: number;
  size: number;
  dataStart: number;
  baseOffset: number | undefined;
}

export class Pack {
  constructor(
    readonly index: PackIndex,
    private readonly file: PagedFile,
    private readonly hash: HashKind,
    private readonly cache: ObjectCache,
  ) {}

  /** Walks down to a whole object and applies the deltas on the way back, so that only one is in memory at a time. */
  read(job: Job, offset: number, maxBytes: number): GitObject {
    const deltas: PackEntry[] = [];
    const baseLimit = job.limits.git_object_bytes;
    let object = this.cache.get(this.file.address + offset);
    for (let at = offset; !object; ) {
      const entry = this.entryAt(at);
      if (entry.baseOffset === undefined) {
        const type = OBJECT_TYPES[entry.kind - 1];
        if (!type) throw corrupt(WHAT, "an object's type is unknown");
        object = this.keep(entry, type, this.dataOf(entry, at === offset ? maxBytes : baseLimit));
      } else if (deltas.push(entry) > job.limits.git_delta_depth) {
        throw corrupt(WHAT, `a chain of deltas loops, or is longer than ${job.limits.git_delta_depth}`);
      } else {
        at = entry.baseOffset;
        object = this.cache.get(this.file.address + at);
      }
    }
    for (let entry = deltas.pop(); entry; entry = deltas.pop()) {
      throwIfOverdue(job);
      const delta = this.dataOf(entry, baseLimit);
      object = this.keep(
        entry,
        object.type,
        applyDelta(object.content, delta, deltas.length === 0 ? maxBytes : baseLimit),
      );
    }
    return object;
  }

  /** A delta starts with the size of its base, and then that of its result. */
  sizeAt(job: Job, offset: number): number {
    const entry = this.entryAt(offset);
    if (entry.baseOffset === undefined) return entry.size;
    const delta = new ByteReader(this.dataOf(entry, job.limits.git_object_bytes), WHAT);
    delta.sizeVarint();
    return delta.sizeVarint();
  }

  private keep(entry: PackEntry, type: ObjectType, content: Buffer): GitObject {
    return cacheObject(this.cache, this.file.address + entry.offset, {
      type,
      content,
      oid: undefined,
      parsed: undefined,
    });
  }

  private entryAt(offset: number): PackEntry {
    const reader = new ByteReader(this.file.upTo(offset, MAX_HEADER_BYTES), WHAT);
    const first = reader.byte();
    const kind = (first >> 4) & 7;
    const size = (first & 0x0f) + (first & 0x80 ? reader.sizeVarint() * 16 : 0);
    let baseOffset: number | undefined;
    if (kind === OFFSET_DELTA || kind === NAMED_DELTA) {
      baseOffset =
        kind === OFFSET_DELTA
          ? offset - reader.offsetVarint()
          : this.index.offsetOf(reader.text(this.hash.bytes, "hex"));
      if (baseOffset === undefined || baseOffset <= 0) throw corrupt(WHAT, "a delta's base is missing");
    }
    return { offset, kind, size, dataStart: offset + reader.at, baseOffset };
  }

  private dataOf({ size, dataStart }: PackEntry, maxBytes: number): Buffer {
    throwIfTooLarge(size, maxBytes);
    return inflate(this.file.upTo(dataStart, compressedBound(size)), size, WHAT);
  }
}
