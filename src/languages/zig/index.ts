import wasm from "../../../assets/packed/grammars/zig.wasm.gz" with { type: "file" };
import type { Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const zig: Language = {
  id: "zig",
  name: "Zig",
  extensions: [".zig"],
  testFiles: /(?:^|_)tests?\.zig$/,
  grammar: {
    wasm,
    query,
    branches,
    comments: { line: ["//"] },
    isExported: ({ head, kind, owner }) =>
      /^(?:pub|export)\b/.test(head) || kind === "field" || (owner?.kind === "enum" && head === ""),
  },
  inlineTests: /^test "/m,
  main: { line: /^(?:pub )?fn main\(/, paths: /\.zig$/ },
};
