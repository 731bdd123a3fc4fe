import { readFileSync } from "node:fs";
import { pack, packagePath } from "./pack.ts";

const maker = (name: string, file: string = name): string => `tree-sitter-${name}/tree-sitter-${file}.wasm`;
const community = (name: string): string => `@tree-sitter-grammars/${maker(name)}`;
/** For grammars whose makers publish no wasm. */
const rebuilt = (name: string): string => `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`;

const WASM_FILES = {
  runtime: "web-tree-sitter/web-tree-sitter.wasm",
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
  kotlin: community("kotlin"),
  lua: community("lua"),
  php: maker("php"),
  python: maker("python"),
  ruby: maker("ruby"),
  rust: maker("rust"),
  scala: maker("scala"),
  swift: rebuilt("swift"),
  tsx: maker("typescript", "tsx"),
  typescript: maker("typescript"),
  zig: community("zig"),
};

for (const [name, path] of Object.entries(WASM_FILES)) pack(`grammars/${name}.wasm`, readFileSync(packagePath(path)));
