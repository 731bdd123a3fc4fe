import type { ZlibOptions } from "node:zlib";
import { corrupt } from "../errors.ts";

const PEEK_BYTES = 1024;
/** Bun's own inflater cannot be told where to stop. Deflate expands at most 1,032 times, so it gets only this much. */
const MAX_UNBOUNDED_INPUT = 16 * 1024;
const WITH_HEADER = { windowBits: 15 } as const;

/** Loading it takes 10 ms, which a call that reads only small objects is spared. */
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
  if (content.length !== size)
    throw corrupt(what, `its data is ${content.length > size ? "longer" : "shorter"} than it claims`);
  return content;
}

function inflateSmall(compressed: Buffer, what: string): Buffer {
  try {
    // `Buffer.from` would copy the bytes, or allocate an ArrayBuffer for them.
    return Object.setPrototypeOf(Bun.inflateSync(compressed as Buffer<ArrayBuffer>, WITH_HEADER), Buffer.prototype);
  } catch {
    throw corrupt(what, "its compressed data is damaged");
  }
}

/** Inflates the zlib stream at the start of `compressed`, which must give `size` bytes. A false size cannot fill memory. */
export function inflate(compressed: Buffer, size: number, what: string): Buffer {
  const isSmall = compressed.length <= MAX_UNBOUNDED_INPUT;
  return checked(isSmall ? inflateSmall(compressed, what) : run(compressed, exactly(size), what), size, what);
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
