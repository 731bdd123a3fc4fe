// tree-sitter's own wasm. Threads that share one module share its machine code, which is costly to make.
import runtimeWasm from "../../assets/packed/grammars/runtime.wasm.gz" with { type: "file" };
import { unpackAsset } from "../base/embedded.ts";

let shared: WebAssembly.Module | undefined;

/** The module that another thread gave this one, else a new one. */
export function runtimeModule(given?: WebAssembly.Module): WebAssembly.Module {
  shared ??= given ?? new WebAssembly.Module(unpackAsset(runtimeWasm));
  return shared;
}
