import wasm from "../../../assets/packed/grammars/bash.wasm.gz" with { type: "file" };
import { HASH_COMMENTS, type Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const bash: Language = {
  id: "bash",
  name: "Bash",
  extensions: [".sh", ".bash", ".zsh", ".ksh", ".bats"],
  shebangs: ["sh", "bash", "dash", "ash", "ksh", "zsh"],
  testFiles: /\.bats$|[-_.]test\.\w+$|^test[-_]/,
  grammar: { wasm, query, branches, comments: HASH_COMMENTS, isExported: () => true },
};
