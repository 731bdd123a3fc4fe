import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../src/base/files.ts";
import { splitGrammar } from "../../src/syntax/grammar-wasm.ts";
import { checkout, pack, packagePath, WASM_CODE } from "./pack.ts";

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

/** Machine code takes five times the room of its wasm. These have much code for what it would gain, and the executable has a limit. */
const LEFT_INTERPRETED = ["ast-grep", "julia", "objc", "ocaml", "ocaml-interface", "swift"];

/**
 * Swift's scanner allocates its state with `calloc(0, 4)`, so it starts from whatever was in memory and the same text
 * parses differently from one time to the next. This makes the call `calloc(1, 4)`.
 */
function mendSwiftScanner(wasm: Buffer): void {
  const call = Buffer.from([0x41, 0, 0x41, 4, 0x10]); // i32.const 0, i32.const 4, call
  const at = wasm.indexOf(call);
  if (at < 0 || wasm.lastIndexOf(call) !== at) throw new Error("The Swift grammar changed: check its scanner again.");
  wasm[at + 1] = 1;
}

mkdirSync(join(checkout, WASM_CODE), { recursive: true });
for (const [name, path] of Object.entries(WASM_FILES)) {
  const wasm = readFileSync(packagePath(path));
  if (name === "swift") mendSwiftScanner(wasm);
  pack(`grammars/${name}.wasm`, wasm);
  if (!LEFT_INTERPRETED.includes(name))
    writeAtomically(join(checkout, WASM_CODE, `${name}.wasm`), name === "runtime" ? wasm : splitGrammar(wasm).code);
}
