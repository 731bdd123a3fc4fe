// An inverted index is a run of segments, each for a few hundred files. A segment's blocks are the files' stamps, the names
// that they define, and buckets of entries. An entry says that a file has a key, which is a term or the hash of a name.
// Only 26 bits of a key are kept, so a look-up can find a file too many, but never one too few.
import type { Stamp } from "../../base/stamp.ts";
import type { FileRecord } from "../cache/store.ts";
import type { Content } from "../content.ts";
import type { Postings } from "../postings.ts";
import { type BlockFile, numbersOf } from "./block-file.ts";

const BUCKETS = 64;
const BLOCK = { stamps: 0, names: 1, firstBucket: 2, count: 2 + BUCKETS } as const;
/** An entry, from its high bits down: the key's low 20 bits, the file's place in the segment, and a count. */
const ENTRY = { keyShift: 12, placeShift: 3, maxFiles: 512, maxCount: 7 } as const;
/** Bounds the memory that packing takes where files are large. */
const MAX_ENTRIES = 1_000_000;
const STAMP_NUMBERS = 6;

/** How much of a file its entries stand for. */
const EXTENTS = ["whole", "partly parsed", "skipped"] as const;
export type Extent = (typeof EXTENTS)[number];

export interface Stamped extends Stamp {
  /** Counts through all segments, and leaves gaps between them. */
  slot: number;
  extent: Extent;
}

export const keyOf = (nameOrPath: string): number => Bun.hash.crc32(nameOrPath);

/** By the bits above those that an entry holds. */
const bucketOf = (key: number): number => (key >>> (32 - ENTRY.keyShift)) % BUCKETS;

function extentOf({ summary: { skipped, hasErrors } }: Content): Extent {
  if (skipped) return skipped === "binary" ? "whole" : "skipped";
  return hasErrors ? "partly parsed" : "whole";
}

export class SegmentPacker {
  private readonly stamps: number[] = [];
  private readonly names = new Set<string>();
  private readonly buckets = Array.from({ length: BUCKETS }, (): number[] => []);
  private files = 0;
  private entries = 0;

  get isFull(): boolean {
    return this.files === ENTRY.maxFiles || this.entries >= MAX_ENTRIES;
  }

  add(
    path: string,
    { stamp: { size, mtimeMs, ctimeMs, ino }, content }: FileRecord,
    postings: Postings | undefined,
  ): void {
    this.stamps.push(keyOf(path), size, mtimeMs, ctimeMs, ino, EXTENTS.indexOf(extentOf(content)));
    for (const name of content.summary.names.match(/[^\n]+/g) ?? []) {
      this.names.add(name);
      this.enter(keyOf(name), 0);
    }
    postings?.forEachTerm(this.enter);
    this.files++;
  }

  blocks(): Uint8Array[] {
    const buckets = this.buckets.map((entries) => Buffer.from(new Uint32Array(entries).buffer));
    return [Buffer.from(new Float64Array(this.stamps).buffer), Buffer.from([...this.names].join("\n")), ...buckets];
  }

  private readonly enter = (key: number, count: number): void => {
    const entry = (key << ENTRY.keyShift) | (this.files << ENTRY.placeShift) | Math.min(count, ENTRY.maxCount);
    this.buckets[bucketOf(key)]?.push(entry);
    this.entries++;
  };
}

export class Segment {
  private constructor(
    private readonly file: BlockFile,
    private readonly index: number,
  ) {}

  static allIn(file: BlockFile): Segment[] {
    return Array.from({ length: file.count / BLOCK.count }, (_, index) => new Segment(file, index));
  }

  /** Adds each file's stamp, under the key of its path. */
  readStamps(into: Map<number, Stamped>): void {
    const { buffer, byteOffset, length } = this.block(BLOCK.stamps);
    const numbers = new Float64Array(buffer, byteOffset, length / Float64Array.BYTES_PER_ELEMENT);
    for (let at = 0; at < numbers.length; at += STAMP_NUMBERS) {
      into.set(numbers[at] as number, {
        size: numbers[at + 1] as number,
        mtimeMs: numbers[at + 2] as number,
        ctimeMs: numbers[at + 3] as number,
        ino: numbers[at + 4] as number,
        settled: true,
        slot: this.slotOf(at / STAMP_NUMBERS),
        extent: EXTENTS[numbers[at + 5] as number] as Extent,
      });
    }
  }

  /** One to a line. */
  names(): string {
    return this.block(BLOCK.names).toString();
  }

  /** Visits the files that have any of the keys. */
  find(keys: readonly number[], visit: (slot: number, count: number) => void): void {
    for (const [bucket, own] of Map.groupBy(keys, bucketOf)) {
      const wanted = new Set(own.map((key) => (key << ENTRY.keyShift) >>> ENTRY.keyShift));
      const entries = numbersOf(this.block(BLOCK.firstBucket + bucket));
      for (let at = 0; at < entries.length; at++) {
        const entry = entries[at] as number;
        if (!wanted.has(entry >>> ENTRY.keyShift)) continue;
        visit(this.slotOf((entry >>> ENTRY.placeShift) % ENTRY.maxFiles), entry & ENTRY.maxCount);
      }
    }
  }

  private slotOf(place: number): number {
    return this.index * ENTRY.maxFiles + place;
  }

  private block(number: number): Buffer {
    return this.file.block(this.index * BLOCK.count + number);
  }
}
