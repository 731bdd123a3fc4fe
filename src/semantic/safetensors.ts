// The safetensors format: a 64-bit length, a JSON header of that length, then the tensors' little-endian bytes.
import * as z from "zod";

const ARRAY_TYPES = {
  F64: Float64Array,
  F32: Float32Array,
  F16: Float16Array,
  I64: BigInt64Array,
  I32: Int32Array,
  I16: Int16Array,
  I8: Int8Array,
  U32: Uint32Array,
  U16: Uint16Array,
  U8: Uint8Array,
};
const LENGTH_BYTES = 8;

const count = z.int().nonnegative();
const entry = z.object({
  dtype: z.enum(Object.keys(ARRAY_TYPES) as (keyof typeof ARRAY_TYPES)[]),
  shape: z.array(count),
  data_offsets: z.tuple([count, count]),
});

export interface Tensor {
  shape: number[];
  values: ArrayLike<number>;
}

/** Gives a function that reads one tensor by name. Both throw if the file is damaged. */
export function openTensors(file: Buffer): (name: string) => Tensor | undefined {
  const dataStart = LENGTH_BYTES + (file.length < LENGTH_BYTES ? Infinity : Number(file.readBigUInt64LE()));
  if (dataStart > file.length) throw new Error("it is no safetensors file");
  const header = JSON.parse(file.toString("utf8", LENGTH_BYTES, dataStart));
  return (name) => {
    if (header?.[name] === undefined) return undefined;
    const parsed = entry.safeParse(header[name]);
    if (!parsed.success) throw new Error(`its tensor ${name} is of a type that is not supported`);
    const { dtype, shape, data_offsets } = parsed.data;
    const bytes = file.subarray(dataStart + data_offsets[0], dataStart + data_offsets[1]);
    const expected = shape.reduce((product, size) => product * size, ARRAY_TYPES[dtype].BYTES_PER_ELEMENT);
    if (bytes.length !== expected) throw new Error(`its tensor ${name} is cut short`);
    // A copy, since a typed array must start at a multiple of its element's size.
    const values = new ARRAY_TYPES[dtype](new Uint8Array(bytes).buffer);
    return { shape, values: values instanceof BigInt64Array ? Float64Array.from(values, Number) : values };
  };
}
