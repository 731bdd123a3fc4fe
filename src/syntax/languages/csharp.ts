import wasm from "../../../assets/packed/grammars/csharp.wasm.gz" with { type: "file" };
import query from "../../../assets/queries/csharp.scm" with { type: "text" };
import { isDeclaredPublic } from "./java.ts";
import { C_COMMENTS, type Grammar, type Language } from "./language.ts";
import { flattenConditionals } from "./preprocessor.ts";

const grammar: Grammar = { id: "csharp", wasm, query, comments: C_COMMENTS, isExported: isDeclaredPublic };

export const csharp: Language = {
  id: "csharp",
  name: "C#",
  extensions: [".cs", ".csx"],
  testFiles: /Tests?\.cs$/,
  grammar,
  read: (text) => ({ grammar, text: flattenConditionals(text) }),
};
