// An executable of machine code has no compiler in it, so it only interprets wasm, five times slower, unless the build
// compiled a module of just those bytes. A grammar is nearly all tables, so its code is made a module of its own.
import { Language } from "web-tree-sitter";

const PREAMBLE_BYTES = 8;
const DATA_SECTION = 11;
/** One active segment, at `global.get` of some index. The index and `end` follow. */
const ONE_SEGMENT = [1, 0, 0x23];
const SEGMENT_HEAD_BYTES = ONE_SEGMENT.length + 2;

/** An unsigned LEB128 number, and where it ends. */
function numberAt(bytes: Uint8Array, start: number): [value: number, end: number] {
  let [value, at] = [0, start];
  do value += ((bytes[at] as number) & 0x7f) * 128 ** (at - start);
  while ((bytes[at++] as number) & 0x80);
  return [value, at];
}

/** The module with its data segment emptied, and what that held. */
export function splitGrammar(wasm: Uint8Array): { code: Uint8Array<ArrayBuffer>; tables: Uint8Array } {
  for (let at = PREAMBLE_BYTES; at < wasm.length; ) {
    const [size, start] = numberAt(wasm, at + 1);
    if (wasm[at] === DATA_SECTION && ONE_SEGMENT.every((byte, nth) => wasm[start + nth] === byte)) {
      const head = wasm.subarray(start, start + SEGMENT_HEAD_BYTES);
      const emptied = Uint8Array.of(DATA_SECTION, head.length + 1, ...head, 0);
      return {
        code: Buffer.concat([wasm.subarray(0, at), emptied, wasm.subarray(start + size)]),
        tables: wasm.subarray(numberAt(wasm, start + head.length)[1], start + size),
      };
    }
    at = start + size;
  }
  throw new TypeError("The grammar does not have one data segment");
}

/** The binding reads the tables as soon as it has made the instance, so making that is where they are put in. */
export function loadGrammar(wasm: Uint8Array): Language {
  const { code, tables } = splitGrammar(wasm);
  const { Instance } = WebAssembly;
  class Filled extends Instance {
    constructor(module: WebAssembly.Module, imports: { env: { memory: WebAssembly.Memory; __memory_base: number } }) {
      super(module, imports);
      new Uint8Array(imports.env.memory.buffer).set(tables, imports.env.__memory_base);
    }
  }
  Object.assign(WebAssembly, { Instance: Filled });
  try {
    return Language.loadSync(new WebAssembly.Module(code));
  } finally {
    Object.assign(WebAssembly, { Instance });
  }
}
