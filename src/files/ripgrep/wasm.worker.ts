import packed from "../../../assets/packed/rg.wasm.gz" with { type: "file" };
import { unpackAsset } from "../../base/embedded.ts";
import { runWasi } from "./wasi.ts";
import type { WasmReply, WasmRequest } from "./wasm.ts";

declare const self: Worker;

const ripgrep = new WebAssembly.Module(unpackAsset(packed));
const reply = (message: WasmReply): void => self.postMessage(message);

self.onmessage = ({ data: { args, input, stop } }: MessageEvent<WasmRequest>) => {
  const fromBytes = input instanceof Uint8Array;
  const outcome = runWasi(ripgrep, {
    args: ["rg", ...args, "--threads=1", "--", ...(fromBytes ? ["-"] : input)],
    files: fromBytes ? [] : input,
    stdin: fromBytes ? input : new Uint8Array(),
    isStopped: () => Atomics.load(stop, 0) === 1,
    onStdout: (output) => reply({ output }),
  });
  reply({ outcome });
};
