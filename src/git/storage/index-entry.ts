import type { Stats } from "node:fs";
import type { ByteString } from "../../base/byte-string.ts";
import type { Stamp } from "../../base/stamp.ts";
import type { Oid } from "./format.ts";
import { canonicalMode } from "./modes.ts";

/** Where the fixed fields are in an entry. */
export const FIELD = { ctime: 0, mtime: 8, inode: 20, mode: 24, size: 36, oid: 40 } as const;

export const FLAG = {
  assumeUnchanged: 0x8000,
  extended: 0x4000,
  skipWorktree: 0x4000_0000,
  intentToAdd: 0x2000_0000,
} as const;

/** Doubles hold today's times to about a quarter of a microsecond. */
const TIME_TOLERANCE_MS = 0.001;

/** One path of the index. Its fields stay in the file's bytes until they are asked for. */
export class IndexEntry {
  readonly mode: number;
  /** The last hash taken of the file, so that one whose times alone changed is not read on every call. */
  hashed: { stamp: Stamp; conversion: string; oid: Oid } | undefined = undefined;

  constructor(
    /** A sparse index ends the path of a whole directory with a slash. */
    readonly path: ByteString,
    private readonly flags: number,
    private readonly bytes: Buffer,
    private readonly at: number,
    private readonly hashBytes: number,
  ) {
    this.mode = canonicalMode(this.field(FIELD.mode));
  }

  /** An entry for a file that the index holds only through its directory. */
  static unlisted(path: ByteString, mode: number, oid: Oid): IndexEntry {
    const bytes = Buffer.concat([Buffer.alloc(FIELD.oid), Buffer.from(oid, "hex")]);
    bytes.writeUInt32BE(mode, FIELD.mode);
    return new IndexEntry(path, FLAG.skipWorktree, bytes, 0, oid.length / 2);
  }

  withPath(path: ByteString): IndexEntry {
    return new IndexEntry(path, this.flags, this.bytes, this.at, this.hashBytes);
  }

  get oid(): Oid {
    return this.bytes.toString("hex", this.at + FIELD.oid, this.at + FIELD.oid + this.hashBytes);
  }

  /** 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs. */
  get stage(): number {
    return (this.flags >> 12) & 3;
  }

  /** The file's size when it was staged, modulo 2³². Zero also means "not recorded". */
  get size(): number {
    return this.field(FIELD.size);
  }

  has(flag: keyof typeof FLAG): boolean {
    return (this.flags & FLAG[flag]) !== 0;
  }

  /** Whether the file's times and inode are those recorded, and old enough to prove that it has not changed. */
  isVouchedFor(stats: Stats, indexMtimeMs: number, trustCtime: boolean): boolean {
    const inode = this.field(FIELD.inode);
    return (
      this.timeEquals(FIELD.mtime, stats.mtimeMs) &&
      // A file written in the same tick as the index can have changed again without a trace.
      stats.mtimeMs < (this.field(FIELD.mtime + 4) === 0 ? indexMtimeMs - (indexMtimeMs % 1000) : indexMtimeMs) &&
      (!trustCtime || this.timeEquals(FIELD.ctime, process.platform === "win32" ? stats.birthtimeMs : stats.ctimeMs)) &&
      (inode === 0 || inode === stats.ino % 2 ** 32)
    );
  }

  /** Whether this is the very file that was staged, even if it has since been edited in place. */
  wasStagedFrom(stats: Stats): boolean {
    // Git for Windows records no inode, and the time of creation as the ctime.
    if (process.platform === "win32") return this.timeEquals(FIELD.ctime, stats.birthtimeMs);
    // Inodes are reused, so the file must also be as old as the entry.
    const existedThen = stats.birthtimeMs > 0 && Math.floor(stats.birthtimeMs / 1000) <= this.field(FIELD.ctime);
    return (
      this.field(FIELD.inode) === stats.ino % 2 ** 32 && (existedThen || this.timeEquals(FIELD.ctime, stats.ctimeMs))
    );
  }

  private timeEquals(field: number, timeMs: number): boolean {
    const [seconds, nanoseconds] = [this.field(field), this.field(field + 4)];
    if (nanoseconds === 0) return Math.floor(timeMs / 1000) === seconds;
    return Math.abs(seconds * 1000 + nanoseconds / 1e6 - timeMs) < TIME_TOLERANCE_MS;
  }

  private field(offset: number): number {
    return this.bytes.readUInt32BE(this.at + offset);
  }
}
