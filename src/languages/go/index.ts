import wasm from "../../../assets/packed/grammars/go.wasm.gz" with { type: "file" };
import { C_COMMENTS, type Language } from "../language.ts";
import query from "./definitions.scm" with { type: "text" };

export const go: Language = {
  id: "go",
  name: "Go",
  extensions: [".go"],
  testFiles: /_test\.go$/,
  grammar: {
    id: "go",
    wasm,
    query,
    comments: C_COMMENTS,
    wrappers: ["type_declaration", "var_declaration", "const_declaration"],
    isExported: ({ shortName }) => /^\p{Lu}/u.test(shortName),
  },
};
