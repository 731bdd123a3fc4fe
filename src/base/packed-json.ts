const decoder = new TextDecoder();

export function deflate(data: string | Uint8Array): Uint8Array {
  return Bun.deflateSync(data as string | Uint8Array<ArrayBuffer>, { level: 1, library: "libdeflate" });
}

export function inflate(packed: Uint8Array): Uint8Array {
  return Bun.inflateSync(packed as Uint8Array<ArrayBuffer>);
}

export function packJson(value: unknown): Uint8Array {
  return deflate(JSON.stringify(value));
}

export function unpackJson<Value>(packed: Uint8Array): Value {
  return JSON.parse(decoder.decode(inflate(packed)));
}
