// Protobuf messages as plain values, keyed by field number. Milvus's own client compiles its messages with `eval`, which
// the executable forbids.
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

/** A number is a non-negative integer, a boolean or an enum. A list is a repeated field. */
type Value = number | string | Uint8Array | Float32Array | Message;
export interface Message {
  [field: number]: Value | readonly Value[];
}

export function encode(message: Message): Uint8Array {
  const writer = new BinaryWriter();
  for (const [key, values] of Object.entries(message)) {
    for (const value of [values].flat() as Value[]) {
      if (typeof value === "number") writer.tag(Number(key), WireType.Varint).uint32(value);
      else writer.tag(Number(key), WireType.LengthDelimited).bytes(bytesOf(value));
    }
  }
  return writer.finish();
}

function bytesOf(value: Exclude<Value, number>): Uint8Array {
  if (typeof value === "string") return Buffer.from(value);
  return ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : encode(value);
}

/** A message as it was received. A field that is absent reads as empty, or as 0. */
export class Received {
  private readonly numbers = new Map<number, number>();
  private readonly parts = new Map<number, Uint8Array[]>();

  constructor(bytes: Uint8Array = new Uint8Array()) {
    const reader = new BinaryReader(bytes);
    while (reader.pos < reader.len) {
      const [field, wireType] = reader.tag();
      if (wireType === WireType.Varint) this.numbers.set(field, Number(reader.int64()));
      else if (wireType === WireType.LengthDelimited) this.parts.getOrInsert(field, []).push(reader.bytes());
      else reader.skip(wireType, field);
    }
  }

  number(field: number): number {
    return this.numbers.get(field) ?? 0;
  }

  strings(field: number): string[] {
    return this.partsOf(field).map((bytes) => Buffer.from(bytes).toString());
  }

  floats(field: number): Float32Array {
    return new Float32Array(Bun.concatArrayBuffers(this.partsOf(field)));
  }

  messages(field: number): Received[] {
    return this.partsOf(field).map((bytes) => new Received(bytes));
  }

  message(field: number): Received {
    return new Received(this.partsOf(field).at(-1));
  }

  private partsOf(field: number): Uint8Array[] {
    return this.parts.get(field) ?? [];
  }
}
