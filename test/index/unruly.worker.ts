// Stands in for the parser thread, and misbehaves as the file's name says.

/** A wasm module whose start function is `loop br 0 end`: what a grammar's scanner does when it hangs. */
const SPINNING_WASM = Buffer.from("0061736d01000000010401600000030201000801000a0901070003400c000b0b", "hex");

self.onmessage = ({ data: { path, bytes } }) => {
  if (path === undefined) return;
  if (path === "hang in wasm") new WebAssembly.Instance(new WebAssembly.Module(SPINNING_WASM));
  while (path === "hang") performance.now();
  if (path === "throw") throw new Error("out of bounds");
  if (path === "exit") process.exit(1);
  self.postMessage({ packed: bytes });
};
