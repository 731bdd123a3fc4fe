import wasm from "../../../assets/packed/grammars/python.wasm.gz" with { type: "file" };
import { HASH_COMMENTS, type Language } from "../language.ts";
import { api } from "./api.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };
import { stackFrames } from "./stack-frames.ts";

export const python: Language = {
  id: "python",
  name: "Python",
  stackFrames,
  api,
  extensions: [".py", ".pyi", ".pyw"],
  lexicon: { hasHashComments: true, joinsLiterals: true },
  fileNames: ["SConstruct", "SConscript"],
  shebangs: ["python", "pypy"],
  testFiles: /^test_|_test\.py$|^(?:conftest|tests)\.py$/,
  grammar: {
    wasm,
    query,
    branches,
    usage: async () => (await import("./usage.ts")).pythonReaders,
    comments: HASH_COMMENTS,
    isExported: ({ shortName }) => !shortName.startsWith("_") || /^__\w+__$/.test(shortName),
  },
  scriptGuard: /^if\s+__name__\s*==\s*["']__main__["']/m,
  declarationSites: {
    sites: [
      { before: /\b(?:def|class|type)\s+$/ },
      { before: /(?:^|[\n,;:=])[ \t]*$/, after: /^[ \t]*(?:[:\\]|(?:,[^\n:=]*)?=(?!=))/ },
    ],
  },
};
