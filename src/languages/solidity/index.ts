import wasm from "../../../assets/packed/grammars/solidity.wasm.gz" with { type: "file" };
import { C_COMMENTS, type Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const solidity: Language = {
  id: "solidity",
  name: "Solidity",
  extensions: [".sol"],
  testFiles: /\.t\.sol$/,
  grammar: {
    wasm,
    query,
    branches,
    comments: C_COMMENTS,
    isExported: ({ shortName }) => !shortName.startsWith("_"),
  },
};
