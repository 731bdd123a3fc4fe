import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { checkout, pack, packagePath } from "./pack.ts";

const fileName = process.platform === "win32" ? "rg.exe" : "rg";
const native = readFileSync(
  packagePath(`@vscode/ripgrep-universal/bin/${process.platform}-${process.arch}/${fileName}`),
);
pack("rg", native);
writeFileSync(join(checkout, "assets/packed/rg.sha256"), Bun.SHA256.hash(native, "hex"));

// The package's own loader is bypassed: it trusts a copy of the wasm that it finds in the temp directory.
const { getCompressedBytes } = await import(packagePath("ripgrep/lib/_rg.wasm.mjs"));
pack("rg.wasm", brotliDecompressSync(getCompressedBytes()));
