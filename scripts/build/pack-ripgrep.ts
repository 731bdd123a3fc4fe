import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { checkout, pack, packagePath } from "./pack.ts";

export function packSidecar({ platform, arch }: { platform: string; arch: string }): void {
  const fileName = platform === "win32" ? "rg.exe" : "rg";
  const native = readFileSync(packagePath(`@vscode/ripgrep-universal/bin/${platform}-${arch}/${fileName}`));
  pack("rg", native);
  writeFileSync(join(checkout, "assets/packed/rg.sha256"), Bun.SHA256.hash(native, "hex"));
}

packSidecar(process);

// The package's own loader is bypassed: it trusts a copy of the wasm that it finds in the temp directory.
const { getCompressedBytes } = await import(packagePath("ripgrep/lib/_rg.wasm.mjs"));
pack("rg.wasm", brotliDecompressSync(getCompressedBytes()));
