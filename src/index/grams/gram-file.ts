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
    const { ends } = this;
    const slots: number[] = [];
    for (let slot = 0; slot + 1 < ends.length; slot++) {
      const start = ends[slot] as number;
      const length = (ends[slot + 1] as number) - start;
      if (length > 0 && this.meets(start, length, required)) slots.push(slot);
    }
    return slots;
  }

  private meets(start: number, length: number, { grams, choices }: Requirement): boolean {
    const { signatures } = this;
    for (let at = 0; at < grams.length; at++) {
      const gram = grams[at] as number;
      const bit = bitOf(gram, length);
      if (((signatures[start + (bit >>> 3)] as number) & (1 << (bit & 7))) !== 0) continue;
      // A gram that rules a file out moves forward, so that the rarest ones come to be tested first.
      if (at > 0) {
        grams[at] = grams[at - 1] as number;
        grams[at - 1] = gram;
      }
      return false;
    }
    return (
      choices.length === 0 || choices.every((options) => options.some((option) => this.meets(start, length, option)))
    );
  }
}
