import wasm from "../../../assets/packed/grammars/csharp.wasm.gz" with { type: "file" };
import { flattenConditionals } from "../c/preprocessor.ts";
import { isDeclaredPublic, STATIC_MAIN } from "../java/index.ts";
import { C_COMMENTS, type Language } from "../language.ts";
import { CHARACTER, COMMENT, STRING, TRIPLE_QUOTED } from "../shared/bare-code.ts";
import { blank } from "../shared/source-text.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };
import { stackFrames } from "./stack-frames.ts";

const NOT_CODE = new RegExp(
  [COMMENT, TRIPLE_QUOTED, '@"(?:[^"]|"")*"', String.raw`\$?${STRING}`, CHARACTER].join("|"),
  "g",
);

/** The grammar takes one inside an expression for an operand. */
const PRAGMA = /^[ \t]*#[ \t]*(?:pragma|nullable)\b.*/gm;

export const csharp: Language = {
  id: "csharp",
  name: "C#",
  stackFrames,
  extensions: [".cs", ".csx"],
  lexicon: { hasBracketAnnotations: true, isTypeFirst: true },
  testFiles: /Tests?\.cs$/,
  grammar: {
    wasm,
    query,
    branches,
    prepare: (text) => flattenConditionals(text).replace(PRAGMA, blank),
    usage: async () => (await import("./usage.ts")).csharpReaders,
    comments: C_COMMENTS,
    isExported: isDeclaredPublic,
  },
  main: { line: STATIC_MAIN, paths: /\.cs$/ },
  // An interpolated string holds code, and is kept.
  bareCode: (text) => text.replace(NOT_CODE, (token) => (token.startsWith("$") ? token : blank(token))),
  links: { seesSiblings: true },
};
