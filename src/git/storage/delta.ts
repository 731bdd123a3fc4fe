import { corrupt, throwIfTooLarge } from "../errors.ts";
import { ByteReader } from "./byte-reader.ts";

const WHAT = "pack";
const COPY = 0x80;
const SHORT_RUN = 32;

/** A little-endian number of which only the bytes flagged in `present` are stored. */
function readSparse(reader: ByteReader, present: number): number {
  let value = 0;
  for (let bits = present, scale = 1; bits !== 0; bits >>= 1, scale *= 256) {
    if (bits & 1) value += reader.byte() * scale;
  }
  return value;
}

/** Rebuilds an object from its base and a delta: a list of runs to copy from the one or the other. */
export function applyDelta(base: Buffer, delta: Buffer, maxBytes: number): Buffer {
  const reader = new ByteReader(delta, WHAT);
  if (reader.sizeVarint() !== base.length) throw corrupt(WHAT, "a delta does not fit its base");
  const size = reader.sizeVarint();
  throwIfTooLarge(size, maxBytes);
  const result = Buffer.allocUnsafeSlow(size);
  let filled = 0;
  while (!reader.done) {
    const command = reader.byte();
    const source = command & COPY ? base : delta;
    const start = command & COPY ? readSparse(reader, command & 0x0f) : reader.skip(command);
    const length = command & COPY ? readSparse(reader, (command >> 4) & 0x07) || 0x10000 : command;
    if (length === 0 || start + length > source.length || filled + length > size) {
      throw corrupt(WHAT, "a delta reaches out of bounds");
    }
    if (length > SHORT_RUN) source.copy(result, filled, start, start + length);
    else for (let i = 0; i < length; i++) result[filled + i] = source[start + i] as number;
    filled += length;
  }
  if (filled !== size) throw corrupt(WHAT, "a delta is cut short");
  return result;
}
