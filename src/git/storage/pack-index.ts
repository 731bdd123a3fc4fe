import { corrupt } from "../errors.ts";
import type { HashKind, Oid } from "./format.ts";
import type { PagedFile } from "./paged-file.ts";

const WHAT = "pack index";
const SIGNATURE = 0xff744f63;
const FANOUT_BYTES = 256 * 4;
const GUESSED_PROBES = 6;
const LARGE_OFFSET = 0x80000000;

/** A pack's `.idx` file, version 1 or 2: sorted object names and their offsets. */
export class PackIndex {
  private readonly isVersion1: boolean;
  private readonly fanoutStart: number;
  private readonly count: number;

  constructor(
    private readonly file: PagedFile,
    private readonly hash: HashKind,
  ) {
    this.isVersion1 = file.uint32(0) !== SIGNATURE;
    if (!this.isVersion1 && file.uint32(4) !== 2) throw corrupt(WHAT, "its version is unknown");
    this.fanoutStart = this.isVersion1 ? 0 : 8;
    this.count = this.countUpTo(255);
    if (this.namePosition(this.count) > file.size) throw corrupt(WHAT, "it is cut short");
  }

  offsetOf(oid: Oid): number | undefined {
    for (let rank = this.firstNear(oid); rank < this.count; rank++) {
      const name = this.nameAt(rank);
      if (name === oid) return this.offsetAt(rank);
      if (name > oid) break;
    }
    return undefined;
  }

  *namesStartingWith(prefix: string): Generator<Oid> {
    for (let rank = this.firstNear(prefix.padEnd(8, "0")); rank < this.count; rank++) {
      const name = this.nameAt(rank);
      if (name.startsWith(prefix)) yield name;
      else if (name > prefix) return;
    }
  }

  /** The first name whose leading four bytes are not below those of `oid`. */
  private firstNear(oid: Oid): number {
    const leading = Number.parseInt(oid.slice(0, 8), 16);
    const firstByte = leading >>> 24;
    let low = firstByte === 0 ? 0 : this.countUpTo(firstByte - 1);
    let high = this.countUpTo(firstByte);
    if (low > high || high > this.count) throw corrupt(WHAT, "it is out of order");
    let lowValue = firstByte * 2 ** 24;
    let highValue = lowValue + 2 ** 24;
    for (let probes = 0; low < high; probes++) {
      // Hashes are spread evenly, so a name's value tells where to look. Halving takes over should they not be.
      const share = probes < GUESSED_PROBES ? (leading - lowValue) / (highValue - lowValue + 1) : 0.5;
      const probe = low + Math.floor((high - low) * (share >= 0 && share < 1 ? share : 0.5));
      const value = this.file.uint32(this.namePosition(probe));
      if (value < leading) {
        low = probe + 1;
        lowValue = value;
      } else {
        high = probe;
        highValue = value;
      }
    }
    return low;
  }

  private countUpTo(firstByte: number): number {
    return this.file.uint32(this.fanoutStart + firstByte * 4);
  }

  private namePosition(rank: number): number {
    const table = this.fanoutStart + FANOUT_BYTES;
    return this.isVersion1 ? table + rank * (4 + this.hash.bytes) + 4 : table + rank * this.hash.bytes;
  }

  private nameAt(rank: number): Oid {
    return this.file.hex(this.namePosition(rank), this.hash.bytes);
  }

  private offsetAt(rank: number): number {
    if (this.isVersion1) return this.file.uint32(this.namePosition(rank) - 4);
    const offsets = this.namePosition(this.count) + this.count * 4;
    const offset = this.file.uint32(offsets + rank * 4);
    if (offset < LARGE_OFFSET) return offset;
    const large = offsets + this.count * 4 + (offset - LARGE_OFFSET) * 8;
    return this.file.uint32(large) * 2 ** 32 + this.file.uint32(large + 4);
  }
}
