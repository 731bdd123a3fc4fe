import wasm from "../../../assets/packed/grammars/rust.wasm.gz" with { type: "file" };
import { C_COMMENTS, type Language } from "../language.ts";
import { blanking, CHARACTER, COMMENT } from "../shared/bare-code.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };
import { rustPaths } from "./links.ts";
import { openMacroBlocks } from "./macros.ts";
import { stackFrames } from "./stack-frames.ts";

export const rust: Language = {
  id: "rust",
  name: "Rust",
  stackFrames,
  extensions: [".rs"],
  lexicon: { hasCharacters: true },
  testFiles: /^tests?\.rs$|_tests?\.rs$/,
  grammar: {
    wasm,
    query,
    branches,
    prepare: openMacroBlocks,
    usage: async () => (await import("./usage.ts")).rustReaders,
    comments: C_COMMENTS,
    splitImport: (written) => [written.replace(/\s+as\s+\w+$/, "").replace(/::\s*[{*][\s\S]*/, "")],
    isExported: ({ head, kind, owner }) =>
      /^pub\b/.test(head) ||
      kind === "macro" ||
      owner?.kind === "interface" ||
      owner?.kind === "enum" ||
      /\sfor\s/.test(owner?.head ?? ""),
  },
  inlineTests: /^#\[cfg\(test\)\]/m,
  // A program is known by its file's name, and `fn main` elsewhere is in a string or a doc test.
  main: { line: /^(?:pub )?(?:async )?fn main\(/, paths: /(?:^|\/)(?:main|bin\/\w+)\.rs$/ },
  bareCode: blanking(
    COMMENT,
    String.raw`\b[bc]?r(#*)"[\s\S]*?(?:"\1|$)`,
    String.raw`"(?:[^"\\]|\\[\s\S])*"`,
    CHARACTER,
  ),
  links: { paths: rustPaths },
  rootQualifier: "crate",
  declarationSites: {
    sites: [
      { before: /\b(?:fn|struct|enum|union|trait|type|mod|const|static|mut|ref|macro|macro_rules\s*!)\s+(?:r#)?$/ },
      { after: /^\s*:(?!:)/ },
      { before: /(?:^|[\n{,\]])\s*(?:r#)?$/, after: /^\s*(?:$|[,({=}/])/ },
    ],
    imports: /^[ \t]*(?:pub )?use\s[\w\s:,{}*]+;/gm,
  },
};
