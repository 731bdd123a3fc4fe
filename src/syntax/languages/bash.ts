import wasm from "../../../assets/packed/grammars/bash.wasm.gz" with { type: "file" };
import query from "../../../assets/queries/bash.scm" with { type: "text" };
import { HASH_COMMENTS, type Language } from "./language.ts";

export const bash: Language = {
  id: "bash",
  name: "Bash",
  extensions: [".sh", ".bash", ".zsh", ".ksh", ".bats"],
  shebangs: ["sh", "bash", "dash", "ash", "ksh", "zsh"],
  testFiles: /\.bats$|[-_.]test\.\w+$|^test[-_]/,
  grammar: { id: "bash", wasm, query, comments: HASH_COMMENTS, isExported: () => true },
};
