// A file of numbered blocks, any of which can be read and checked alone. After the blocks comes a table with the end
// and checksum of each, then their count and the table's checksum.
import { closeSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { openRegularFile, readAt, tryLstat } from "../../base/files.ts";

const TRAILER_BYTES = 8;
const ROW_BYTES = 8;

export class DamagedBlock extends Error {}

/**
 * The old file serves until the new one is whole. The draft has a fixed name, so killed processes leave at most one. Of
 * two writers one may then put the other's unfinished draft in place, which has no table and so counts as absent.
 * Returns the file's checksum.
 */
export async function writeBlocks(
  path: string,
  version: number,
  blocks: AsyncIterable<Uint8Array> | Uint8Array[],
): Promise<number> {
  const draft = `${path}.draft`;
  rmSync(draft, { force: true, recursive: true });
  const fd = openSync(draft, "wx", 0o600);
  let checksum: number;
  try {
    const rows: number[] = [];
    let end = 0;
    for await (const block of blocks) {
      end += block.length;
      rows.push(end, Bun.hash.crc32(block));
      writeFileSync(fd, block);
    }
    checksum = Bun.hash.crc32(new Uint32Array(rows), version);
    writeFileSync(fd, new Uint32Array([...rows, rows.length / 2, checksum]));
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(fd);
  }
  if (tryLstat(path)?.isDirectory()) rmSync(path, { force: true, recursive: true });
  renameSync(draft, path);
  return checksum;
}

export class BlockFile {
  private constructor(
    private readonly fd: number,
    private readonly table: Uint32Array,
    /** Differs between files that hold different blocks. */
    readonly checksum: number,
  ) {}

  /** Undefined when the file is missing, unfinished or of another version. */
  static open(path: string, version: number): BlockFile | undefined {
    let fd: number | undefined;
    try {
      const file = openRegularFile(path);
      fd = file.fd;
      const tableEnd = file.stats.size - TRAILER_BYTES;
      const [count = Infinity, checksum] = tableEnd < 0 ? [] : numbersOf(readAt(fd, tableEnd, TRAILER_BYTES));
      if (count * ROW_BYTES <= tableEnd) {
        const table = numbersOf(readAt(fd, tableEnd - count * ROW_BYTES, count * ROW_BYTES));
        if (Bun.hash.crc32(table, version) === checksum) return new BlockFile(fd, table, checksum);
      }
    } catch {
      // Whatever keeps it from being read, the caller can do without it.
    }
    if (fd !== undefined) closeSync(fd);
    return undefined;
  }

  get count(): number {
    return this.table.length / 2;
  }

  block(index: number): Buffer {
    const start = this.table[index * 2 - 2] ?? 0;
    try {
      const bytes = readAt(this.fd, start, (this.table[index * 2] as number) - start);
      if (Bun.hash.crc32(bytes) === this.table[index * 2 + 1]) return bytes;
    } catch (cause) {
      throw new DamagedBlock("a block cannot be read", { cause });
    }
    throw new DamagedBlock("a block does not match its checksum");
  }

  close(): void {
    closeSync(this.fd);
  }
}

export function numbersOf({ buffer, byteOffset, length }: Uint8Array): Uint32Array {
  return new Uint32Array(buffer, byteOffset, length >>> 2);
}
