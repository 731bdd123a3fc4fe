import wasm from "../../../assets/packed/grammars/rust.wasm.gz" with { type: "file" };
import { C_COMMENTS, type Grammar, type Language } from "../language.ts";
import query from "./definitions.scm" with { type: "text" };
import { openMacroBlocks } from "./macros.ts";

const grammar: Grammar = {
  id: "rust",
  wasm,
  query,
  comments: C_COMMENTS,
  splitImport: (written) => [written.replace(/\s+as\s+\w+$/, "").replace(/::\s*[{*][\s\S]*/, "")],
  isExported: ({ head, kind, owner }) =>
    /^pub\b/.test(head) ||
    kind === "macro" ||
    owner?.kind === "interface" ||
    owner?.kind === "enum" ||
    /\sfor\s/.test(owner?.head ?? ""),
};

export const rust: Language = {
  id: "rust",
  name: "Rust",
  extensions: [".rs"],
  testFiles: /^tests?\.rs$|_tests?\.rs$/,
  grammar,
  read: (text) => ({ grammar, text: openMacroBlocks(text) }),
};
