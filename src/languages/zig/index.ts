import wasm from "../../../assets/packed/grammars/zig.wasm.gz" with { type: "file" };
import type { Language } from "../language.ts";
import query from "./definitions.scm" with { type: "text" };

export const zig: Language = {
  id: "zig",
  name: "Zig",
  extensions: [".zig"],
  testFiles: /(?:^|_)tests?\.zig$/,
  grammar: {
    id: "zig",
    wasm,
    query,
    comments: { line: ["//"] },
    isExported: ({ head, kind, owner }) =>
      /^(?:pub|export)\b/.test(head) || kind === "field" || (owner?.kind === "enum" && head === ""),
  },
};
