// A project's signatures, each with the stamp that its file had. Files are known by a hash of the path, and sorted by it.
import { isUnchanged, type Stamp } from "../../base/stamp.ts";
import type { FileEntry } from "../../files/file-tree.ts";
import { FORMAT } from "../cache/schema.ts";
import { BlockFile, DamagedBlock, numbersOf, writeBlocks } from "../inverted/block-file.ts";
import { packMatrix, SignatureMatrix } from "./signature-matrix.ts";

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

export async function packGramFile(files: readonly Signed[], pause: () => Promise<void>): Promise<Uint8Array[]> {
  const sorted = files.map((file) => ({ ...file, key: keyOf(file.path) })).sort((a, b) => a.key - b.key);
  const signatures = sorted.map(({ signature }) => signature ?? EVERY_GRAM);
  const { runs, slots, bits } = await packMatrix(signatures, pause);
  const keys = Uint32Array.from(sorted, ({ key }) => key);
  const stamps = new Float64Array(sorted.flatMap(({ stamp }) => [stamp.size, stamp.mtimeMs, stamp.ctimeMs, stamp.ino]));
  return [keys, stamps, runs, slots, bits].map(({ buffer }) => new Uint8Array(buffer));
}

export class GramFile {
  readonly bytes: number;
  readonly checksum: number;
  readonly signatures: SignatureMatrix;
  private readonly keys: Uint32Array;
  private readonly stamps: Float64Array;

  private constructor(file: { checksum: number; block(index: number): Uint8Array }) {
    this.checksum = file.checksum;
    this.keys = numbersOf(file.block(0));
    const stamps = file.block(1);
    this.stamps = new Float64Array(stamps.buffer, stamps.byteOffset, this.keys.length * STAMP_NUMBERS);
    const [runs, slots, bits] = [numbersOf(file.block(2)), numbersOf(file.block(3)), file.block(4)];
    this.signatures = new SignatureMatrix({ runs, slots, bits });
    this.bytes = [this.keys, stamps, runs, slots, bits].reduce((sum, { byteLength }) => sum + byteLength, 0);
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

  /** What it returns shares the memory of `blocks`: a large project's are tens of megabytes. */
  static async write(path: string, blocks: Uint8Array[]): Promise<GramFile> {
    const checksum = await writeBlocks(path, FORMAT, blocks);
    return new GramFile({ checksum, block: (index) => blocks[index] as Uint8Array });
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
}
