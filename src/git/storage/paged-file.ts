import { closeSync, type Stats } from "node:fs";
import { LensError } from "../../base/errors.ts";
import { openRegularFile, readAt } from "../../base/files.ts";
import { corrupt } from "../errors.ts";
import { attempt } from "./files.ts";

/** A pack's neighbouring objects are read together, but its index is read at random. */
export const PAGE_BYTES = { pack: 16 * 1024, index: 2 * 1024 };
const MAX_DESCRIPTORS = 16;
const CLOSE_AFTER_MS = 200;

/** The pages and descriptors that all large files share. */
export class PagePool {
  /** By address, oldest first. Pages are looked at too often for their order of use to be worth keeping. */
  readonly pages = new Map<number, Buffer>();
  private readonly descriptors = new Map<PagedFile, number>();
  private closer: Timer | undefined;
  private nextAddress = 0;
  private bytes = 0;

  constructor(private readonly capacity: number) {}

  keep(address: number, page: Buffer): Buffer {
    this.pages.set(address, page);
    this.bytes += page.length;
    while (this.bytes > this.capacity) {
      const [oldest, { length }] = this.pages.entries().next().value as [number, Buffer];
      this.pages.delete(oldest);
      this.bytes -= length;
    }
    return page;
  }

  /** Gives a file its own range of numbers, so that one number can name a file and an offset in a cache. */
  reserve(size: number): number {
    this.nextAddress += size;
    return this.nextAddress - size;
  }

  descriptorOf(file: PagedFile): number {
    const open = this.descriptors.get(file);
    if (open !== undefined) return open;
    if (this.descriptors.size >= MAX_DESCRIPTORS) this.close();
    const { fd, stats } = openRegularFile(file.path);
    if (stats.size !== file.size) {
      closeSync(fd);
      throw new LensError("it changed while it was being read; call again");
    }
    this.descriptors.set(file, fd);
    // An open pack holds its disk space after a repack, and on Windows stops git from deleting it.
    this.closer ??= setTimeout(() => this.close(), CLOSE_AFTER_MS).unref();
    return fd;
  }

  close(): void {
    clearTimeout(this.closer);
    this.closer = undefined;
    for (const fd of this.descriptors.values()) closeSync(fd);
    this.descriptors.clear();
  }
}

/** One version of a file of any size, read by offset. */
export class PagedFile {
  readonly size: number;
  readonly address: number;

  constructor(
    private readonly pool: PagePool,
    readonly path: string,
    stats: Stats,
    private readonly pageBytes: number,
  ) {
    this.size = stats.size;
    this.address = pool.reserve(stats.size);
  }

  /** Up to `length` bytes; fewer only at the end of the file. */
  upTo(position: number, length: number): Buffer {
    if (!(position >= 0 && position < this.size)) throw corrupt("pack", "an offset is past its end");
    const wanted = Math.min(length, this.size - position);
    const within = position & (this.pageBytes - 1);
    if (within + wanted > this.pageBytes) return this.read(position, wanted);
    return this.page(position - within).subarray(within, within + wanted);
  }

  exactly(position: number, length: number): Buffer {
    if (position + length > this.size) throw corrupt("pack", "it is cut short");
    return this.upTo(position, length);
  }

  /** The big-endian number at `position`, which is a multiple of 4. */
  uint32(position: number): number {
    if (position + 4 > this.size) throw corrupt("pack", "it is cut short");
    const within = position & (this.pageBytes - 1);
    return this.page(position - within).readUInt32BE(within);
  }

  hex(position: number, length: number): string {
    const within = position & (this.pageBytes - 1);
    if (within + length > this.pageBytes || position + length > this.size)
      return this.exactly(position, length).toString("hex");
    return this.page(position - within).toString("hex", within, within + length);
  }

  private page(start: number): Buffer {
    const address = this.address + start;
    return (
      this.pool.pages.get(address) ??
      this.pool.keep(address, this.read(start, Math.min(this.pageBytes, this.size - start)))
    );
  }

  private read(position: number, length: number): Buffer {
    const bytes = attempt(this.path, () => readAt(this.pool.descriptorOf(this), position, length));
    if (bytes.length < length) throw corrupt("pack", "it is cut short");
    return bytes;
  }
}
