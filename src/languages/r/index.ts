import wasm from "../../../assets/packed/grammars/r.wasm.gz" with { type: "file" };
import { HASH_COMMENTS, type Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const r: Language = {
  id: "r",
  name: "R",
  extensions: [".r"],
  shebangs: ["Rscript"],
  testFiles: /^test[-_]/,
  grammar: {
    wasm,
    query,
    branches,
    comments: HASH_COMMENTS,
    splitName: (written) => written.replace(/[`"']/g, "").split(/(?<=\w)\$(?=\w)/),
    isExported: ({ shortName }) => !shortName.startsWith("."),
  },
};
