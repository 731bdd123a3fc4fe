import type { ZlibOptions } from "node:zlib";
import { corrupt } from "../errors.ts";

const PEEK_BYTES = 1024;

/** Loading it takes 10 ms, which a call that reads no object is spared. */
const zlib = (): typeof import("node:zlib") => process.getBuiltinModule("node:zlib");

function run(compressed: Buffer, options: ZlibOptions, what: string): Buffer {
  try {
    return zlib().inflateSync(compressed, options);
  } catch {
    throw corrupt(what, "its compressed data is damaged, or longer than it claims");
  }
}

function exactly(size: number): ZlibOptions {
  return { maxOutputLength: Math.max(1, size), chunkSize: Math.max(zlib().constants.Z_MIN_CHUNK, size + 1) };
}

function checked(content: Buffer, size: number, what: string): Buffer {
  if (content.length !== size) throw corrupt(what, "its data is not as long as it claims");
  return content;
}

/** Inflates the zlib stream at the start of `compressed`, which must give `size` bytes, and never makes more. */
export function inflate(compressed: Buffer, size: number, what: string): Buffer {
  return checked(run(compressed, exactly(size), what), size, what);
}

/** As `inflate`, and also tells where the stream ended. */
export function inflateStream(compressed: Buffer, size: number, what: string): { content: Buffer; consumed: number } {
  const result = run(compressed, { ...exactly(size), info: true }, what);
  const { buffer, engine } = result as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
  return { content: checked(buffer, size, what), consumed: engine.bytesWritten };
}

/** The first bytes of a stream whose size is not yet known. */
export function inflateStart(compressed: Buffer, what: string): Buffer {
  return run(compressed.subarray(0, PEEK_BYTES), { finishFlush: zlib().constants.Z_SYNC_FLUSH }, what);
}

/** The most that any deflater makes of `size` bytes. */
export function compressedBound(size: number): number {
  return size + Math.ceil(size / 4) + 256;
}
