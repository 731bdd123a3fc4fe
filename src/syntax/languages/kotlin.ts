import wasm from "../../../assets/packed/grammars/kotlin.wasm.gz" with { type: "file" };
import query from "../../../assets/queries/kotlin.scm" with { type: "text" };
import { C_COMMENTS, isNotPrivate, type Language } from "./language.ts";

export const kotlin: Language = {
  id: "kotlin",
  name: "Kotlin",
  extensions: [".kt", ".kts"],
  testFiles: /Tests?\.kt$/,
  grammar: {
    id: "kotlin",
    wasm,
    query,
    comments: C_COMMENTS,
    splitName: (written) => [written.replaceAll("`", "")],
    splitImport: (written) => [written.split(/[\s;]+/)[1] ?? ""],
    isExported: isNotPrivate,
  },
};
