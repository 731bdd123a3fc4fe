// Signatures of one length lie bit by bit side by side, so that one read tests a gram in many files. Nearly every read
// misses the processor's cache, and their number is the cost of a search.
import type { Requirement } from "./required.ts";
import { bitOf, secondHashOf } from "./signature.ts";

/** So many bits fit in one read of 32, wherever in a byte they start. */
const RUN_FILES = 24;
/** A run is a few files of one length: that length, the bits from one of their rows to the next, where they start, and how many. */
const RUN = { bytes: 0, stride: 1, firstBit: 2, files: 3, size: 4 } as const;

export interface PackedMatrix {
  runs: Uint32Array;
  /** `RUN_FILES` for each run. */
  slots: Uint32Array;
  bits: Uint8Array;
}

export async function packMatrix(signatures: readonly Uint8Array[], pause: () => Promise<void>): Promise<PackedMatrix> {
  const bits = new Uint8Array(signatures.reduce((sum, { length }) => sum + length, Uint32Array.BYTES_PER_ELEMENT));
  const [runs, slots]: [number[], number[]] = [[], []];
  let start = 0;
  for (const [bytes, alike] of Map.groupBy(signatures.keys(), (slot) => signatures[slot]?.length ?? 0)) {
    for (let first = 0; first < alike.length && bytes > 0; first += RUN_FILES) {
      const own = alike.slice(first, first + RUN_FILES);
      for (const [at, slot] of own.entries())
        spread(signatures[slot] as Uint8Array, bits, start + first + at, alike.length);
      runs.push(bytes, alike.length, start + first, own.length);
      slots.push(...own, ...Array<number>(RUN_FILES - own.length).fill(0));
      await pause();
    }
    start += bytes * 8 * alike.length;
  }
  return { runs: Uint32Array.from(runs), slots: Uint32Array.from(slots), bits };
}

function spread(signature: Uint8Array, bits: Uint8Array, firstBit: number, stride: number): void {
  for (let at = 0; at < signature.length; at++) {
    for (let left = signature[at] as number; left !== 0; left &= left - 1) {
      const bit = firstBit + (at * 8 + lowestBit(left)) * stride;
      bits[bit >>> 3] = (bits[bit >>> 3] as number) | (1 << (bit & 7));
    }
  }
}

const lowestBit = (mask: number): number => 31 - Math.clz32(mask & -mask);

function countBits(mask: number): number {
  const pairs = mask - ((mask >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export class SignatureMatrix {
  private readonly runs: Uint32Array;
  private readonly slots: Uint32Array;
  private readonly bits: DataView;
  /** For each run, the files that are still in question. */
  private readonly masks: Int32Array;
  private latest: { required: Requirement; slots: number[] } | undefined;
  private places: Map<number, number> | undefined;

  constructor({ runs, slots, bits }: PackedMatrix) {
    this.runs = runs;
    this.slots = slots;
    this.bits = new DataView(bits.buffer, bits.byteOffset, bits.length);
    this.masks = new Int32Array(runs.length / RUN.size);
  }

  signatureAt(slot: number): Uint8Array {
    const { runs, slots, bits } = this;
    const isUsed = (place: number): boolean =>
      place % RUN_FILES < (runs[Math.floor(place / RUN_FILES) * RUN.size + RUN.files] as number);
    this.places ??= new Map([...slots.keys()].filter(isUsed).map((place) => [slots[place] as number, place]));
    const place = this.places.get(slot);
    if (place === undefined) return new Uint8Array();
    const [bytes = 0, stride = 0, firstBit = 0] = runs.subarray(Math.floor(place / RUN_FILES) * RUN.size);
    const signature = new Uint8Array(bytes);
    for (let at = 0, bit = firstBit + (place % RUN_FILES); at < bytes * 8; at++, bit += stride)
      signature[at >>> 3] =
        (signature[at >>> 3] as number) | (((bits.getUint8(bit >>> 3) >>> (bit & 7)) & 1) << (at & 7));
    return signature;
  }

  /** The slots of the files that may meet a requirement. */
  slotsMeeting(required: Requirement): readonly number[] {
    if (this.latest?.required !== required) this.latest = { required, slots: this.findSlots(required) };
    return this.latest.slots;
  }

  private findSlots(required: Requirement): number[] {
    const { runs, slots, masks } = this;
    for (let run = 0; run < masks.length; run++) masks[run] = (1 << (runs[run * RUN.size + RUN.files] as number)) - 1;
    const found: number[] = [];
    if (!this.keepMeeting(required, masks)) return found;
    for (let run = 0; run < masks.length; run++)
      for (let left = masks[run] as number; left !== 0; left &= left - 1)
        found.push(slots[run * RUN_FILES + lowestBit(left)] as number);
    return found;
  }

  /** False when no file is left. It reorders the grams, so that the next project tests the rarest first. */
  private keepMeeting({ grams, choices }: Requirement, masks: Int32Array): boolean {
    let count = 0;
    for (let run = 0; run < masks.length; run++) count += countBits(masks[run] as number);
    for (let at = 0, shareBefore = 0; at < grams.length && count > 0; at++) {
      const gram = grams[at] as number;
      const kept = this.keepWith(gram, masks);
      if (kept / count < shareBefore) {
        grams[at] = grams[at - 1] as number;
        grams[at - 1] = gram;
      }
      shareBefore = kept / count;
      count = kept;
    }
    for (const options of count > 0 ? choices : []) {
      const met = new Int32Array(masks.length);
      for (const option of options) {
        const own = masks.slice();
        this.keepMeeting(option, own);
        for (let run = 0; run < own.length; run++) met[run] = (met[run] as number) | (own[run] as number);
      }
      masks.set(met);
    }
    return count > 0;
  }

  /**
   * Counts the files that are left. With no branch on what a read gives, many are under way at once. The two reads are
   * written out because, compiled ahead of time, a method for them makes the loop over half again as slow.
   */
  private keepWith(gram: number, masks: Int32Array): number {
    const { runs, bits } = this;
    const second = secondHashOf(gram);
    let kept = 0;
    for (let run = 0, at = 0; run < masks.length; run++, at += RUN.size) {
      if (masks[run] === 0) continue;
      const bytes = runs[at + RUN.bytes] as number;
      const stride = runs[at + RUN.stride] as number;
      const firstBit = runs[at + RUN.firstBit] as number;
      const one = firstBit + bitOf(gram, bytes) * stride;
      const other = firstBit + bitOf(second, bytes) * stride;
      const mask =
        (masks[run] as number) &
        (bits.getInt32(one >>> 3, true) >> (one & 7)) &
        (bits.getInt32(other >>> 3, true) >> (other & 7));
      masks[run] = mask;
      kept += countBits(mask);
    }
    return kept;
  }
}
