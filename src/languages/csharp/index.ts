import wasm from "../../../assets/packed/grammars/csharp.wasm.gz" with { type: "file" };
import { flattenConditionals } from "../c/preprocessor.ts";
import { isDeclaredPublic } from "../java/index.ts";
import { C_COMMENTS, type Grammar, type Language } from "../language.ts";
import query from "./definitions.scm" with { type: "text" };

const grammar: Grammar = { id: "csharp", wasm, query, comments: C_COMMENTS, isExported: isDeclaredPublic };

export const csharp: Language = {
  id: "csharp",
  name: "C#",
  extensions: [".cs", ".csx"],
  testFiles: /Tests?\.cs$/,
  grammar,
  read: (text) => ({ grammar, text: flattenConditionals(text) }),
};
