import wasm from "../../../assets/packed/grammars/python.wasm.gz" with { type: "file" };
import { HASH_COMMENTS, type Language } from "../language.ts";
import query from "./definitions.scm" with { type: "text" };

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
