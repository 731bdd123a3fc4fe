import wasm from "../../../assets/packed/grammars/python.wasm.gz" with { type: "file" };
import query from "../../../assets/queries/python.scm" with { type: "text" };
import { HASH_COMMENTS, type Language } from "./language.ts";

export const python: Language = {
  id: "python",
  name: "Python",
  extensions: [".py", ".pyi", ".pyw"],
  fileNames: ["SConstruct", "SConscript"],
  shebangs: ["python", "pypy"],
  testFiles: /^test_|_test\.py$|^(?:conftest|tests)\.py$/,
  grammar: {
    id: "python",
    wasm,
    query,
    comments: HASH_COMMENTS,
    isExported: ({ shortName }) => !shortName.startsWith("_") || /^__\w+__$/.test(shortName),
  },
};
