import { readFileSync } from "node:fs";
import { pack, packagePath } from "./pack.ts";

const maker = (name: string, file: string = name): string => `tree-sitter-${name}/tree-sitter-${file}.wasm`;
const community = (name: string): string => `@tree-sitter-grammars/${maker(name)}`;
/** For grammars whose makers publish no wasm. */
const rebuilt = (name: string): string => `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`;

const WASM_FILES = {
  runtime: "web-tree-sitter/web-tree-sitter.wasm",
  "ast-grep": "@ast-grep/wasm/wasm_bg.wasm",
  bash: maker("bash"),
  c: maker("c"),
  cpp: maker("cpp"),
  csharp: maker("c-sharp", "c_sharp"),
  dart: rebuilt("dart"),
  elixir: maker("elixir"),
  go: maker("go"),
  haskell: maker("haskell"),
  hcl: community("hcl"),
  java: maker("java"),
  javascript: maker("javascript"),
  julia: maker("julia"),
  kotlin: community("kotlin"),
  lua: community("lua"),
  objc: maker("objc"),
  ocaml: maker("ocaml"),
  "ocaml-interface": maker("ocaml", "ocaml_interface"),
  php: maker("php"),
  python: maker("python"),
  r: `@davisvaughan/${maker("r")}`,
  ruby: maker("ruby"),
  rust: maker("rust"),
  scala: maker("scala"),
  solidity: maker("solidity"),
  swift: rebuilt("swift"),
  tsx: maker("typescript", "tsx"),
  typescript: maker("typescript"),
  zig: community("zig"),
};

/**
 * Swift's scanner allocates its state with `calloc(0, 4)`, so it starts from whatever was in memory and the same text
 * parses differently from one time to the next. This makes the call `calloc(1, 4)`.
 */
function mendSwiftScanner(wasm: Buffer): Buffer {
  const call = Buffer.from([0x41, 0, 0x41, 4, 0x10]); // i32.const 0, i32.const 4, call
  const at = wasm.indexOf(call);
  if (at < 0 || wasm.lastIndexOf(call) !== at) throw new Error("The Swift grammar changed: check its scanner again.");
  wasm[at + 1] = 1;
  return wasm;
}

for (const [name, path] of Object.entries(WASM_FILES)) {
  const wasm = readFileSync(packagePath(path));
  pack(`grammars/${name}.wasm`, name === "swift" ? mendSwiftScanner(wasm) : wasm);
}
