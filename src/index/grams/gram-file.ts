// A project's signatures, each with the stamp that its file had. Files are known by a hash of the path, and sorted by it.
import { isUnchanged, type Stamp } from "../../base/stamp.ts";
import type { FileEntry } from "../../files/file-tree.ts";
import { FORMAT } from "../cache/schema.ts";
import { BlockFile, DamagedBlock, numbersOf } from "../inverted/block-file.ts";
import type { Requirement } from "./required.ts";
import { bitOf } from "./signature.ts";

const STAMP_NUMBERS = 4;

export interface Signed {
  path: string;
  stamp: Stamp;
  /** Undefined for a file that has to be searched whatever the pattern. */
  signature: Uint8Array | undefined;
}

const keyOf = (path: string): number => Bun.hash.crc32(path);

/** A file that is always searched has a signature with every bit set. */
const EVERY_GRAM = Uint8Array.of(0xff);

let survivors = new Int32Array(0);

export function packGramFile(files: readonly Signed[]): Uint8Array[] {
  const sorted = files.map((file) => ({ ...file, key: keyOf(file.path) })).sort((a, b) => a.key - b.key);
  const signatures = sorted.map(({ signature }) => signature ?? EVERY_GRAM);
  const ends = new Uint32Array(sorted.length + 1);
  for (const [slot, { length }] of signatures.entries()) ends[slot + 1] = (ends[slot] as number) + length;
  const keys = Uint32Array.from(sorted, ({ key }) => key);
  const stamps = new Float64Array(sorted.flatMap(({ stamp }) => [stamp.size, stamp.mtimeMs, stamp.ctimeMs, stamp.ino]));
  return [...[keys, ends, stamps].map(({ buffer }) => new Uint8Array(buffer)), Buffer.concat(signatures)];
}

export class GramFile {
  readonly bytes: number;
  private readonly keys: Uint32Array;
  private readonly ends: Uint32Array;
  private readonly stamps: Float64Array;
  private readonly signatures: Uint8Array;

  private constructor(file: BlockFile) {
    this.keys = numbersOf(file.block(0));
    this.ends = numbersOf(file.block(1));
    const stamps = file.block(2);
    this.stamps = new Float64Array(stamps.buffer, stamps.byteOffset, this.keys.length * STAMP_NUMBERS);
    this.signatures = file.block(3);
    this.bytes = this.signatures.length + stamps.length + 2 * this.keys.byteLength;
  }

  /** Undefined when it is missing or damaged. */
  static read(path: string): GramFile | undefined {
    const file = BlockFile.open(path, FORMAT);
    try {
      return file && new GramFile(file);
    } catch (error) {
      if (error instanceof DamagedBlock) return undefined;
      throw error;
    } finally {
      file?.close();
    }
  }

  get count(): number {
    return this.keys.length;
  }

  /** The place of a checked file's signature; negative if there is none for the file as it is now. */
  slotOf({ path, stamp }: FileEntry): number {
    const { keys, stamps } = this;
    const key = keyOf(path);
    let slot = 0;
    for (let high = keys.length; slot < high; ) {
      const middle = (slot + high) >>> 1;
      if ((keys[middle] as number) < key) slot = middle + 1;
      else high = middle;
    }
    for (; keys[slot] === key; slot++) {
      const at = slot * STAMP_NUMBERS;
      const stored = {
        size: stamps[at],
        mtimeMs: stamps[at + 1],
        ctimeMs: stamps[at + 2],
        ino: stamps[at + 3],
        settled: true,
      };
      if (isUnchanged(stored as Stamp, stamp)) return slot;
    }
    return -1;
  }

  signatureAt(slot: number): Uint8Array {
    return this.signatures.subarray(this.ends[slot], this.ends[slot + 1]);
  }

  /** The slots of the files that may meet a requirement. */
  slotsMeeting(required: Requirement): number[] {
    if (survivors.length < this.count) survivors = new Int32Array(this.count);
    const [slots, { ends }] = [survivors, this];
    let count = 0;
    for (let slot = 0; slot + 1 < ends.length; slot++) if (ends[slot] !== ends[slot + 1]) slots[count++] = slot;
    count = this.keepMeeting(required, slots, count);
    return count === 0 ? [] : Array.from(slots.subarray(0, count));
  }

  /** Keeps those of the first slots that may meet it, and counts them. It reorders the grams, so that the next project tests the rarest first. */
  private keepMeeting({ grams, choices }: Requirement, slots: Int32Array, given: number): number {
    let count = given;
    for (let at = 0, shareBefore = 0; at < grams.length && count > 0; at++) {
      const gram = grams[at] as number;
      const kept = this.keepWith(gram, slots, count);
      if (kept / count < shareBefore) {
        grams[at] = grams[at - 1] as number;
        grams[at - 1] = gram;
      }
      shareBefore = kept / count;
      count = kept;
    }
    for (const options of count > 0 ? choices : []) {
      const met = new Set<number>();
      for (const option of options) {
        const own = slots.slice(0, count);
        for (let at = this.keepMeeting(option, own, count); at > 0; at--) met.add(own[at - 1] as number);
      }
      slots.set([...met]);
      count = met.size;
    }
    return count;
  }

  /** Nearly every probe misses the processor's cache. With no branch on its result, many are under way at once. */
  private keepWith(gram: number, slots: Int32Array, count: number): number {
    const { ends, signatures } = this;
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const slot = slots[at] as number;
      const start = ends[slot] as number;
      const bit = bitOf(gram, (ends[slot + 1] as number) - start);
      slots[kept] = slot;
      kept += ((signatures[start + (bit >>> 3)] as number) >>> (bit & 7)) & 1;
    }
    return kept;
  }
}
