const decoder = new TextDecoder();

export function packJson(value: unknown): Uint8Array {
  return Bun.deflateSync(JSON.stringify(value), { level: 1, library: "libdeflate" });
}

export function unpackJson<Value>(packed: Uint8Array): Value {
  return JSON.parse(decoder.decode(Bun.inflateSync(packed as Uint8Array<ArrayBuffer>)));
}
