import wasm from "../../../assets/packed/grammars/go.wasm.gz" with { type: "file" };
import { C_COMMENTS, type Language } from "../language.ts";
import { blanking, CHARACTER, COMMENT, STRING } from "../shared/bare-code.ts";
import { api } from "./api.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };
import { stackFrames } from "./stack-frames.ts";

/** Lower-case names before `:=`, after `var`, or before a type in a list of parameters or fields. */
const DECLARED =
  /(?<![\w.])[a-z]\w*(?:, \w+){0,9}(?= :=)|(?<=\bvar )[a-z]\w*|(?<=[(,] ?|^\t+)[a-z]\w*(?:, [a-z]\w*){0,9}(?= +(?:\*?\w|\[|\.\.\.))/gm;

/** Since Go 1.26 `new` also takes a value, where the grammar wants a type. Without the word, the value is left in parentheses. */
const NEW_OF_VALUE =
  /(?<![\w.]|func |\) )new(?=\(\s*(?:[-+!^&<\d"'`]|(?:map)?\[[^(){}\n]*(?<!struct|interface)\{|(?!(?:func|struct|interface|map|chan)\b)[\w.]+(?:[({]|\[\d|[-+*/%<>=!|&]| [-+*/%<>=!|&]+ )))/g;

/** Package-level names are spelled like its locals, so a name that a file also declares is taken for a local. */
function locals(code: string): Set<string> {
  return new Set([...code.matchAll(DECLARED)].flatMap(([names]) => names.split(/\W+/)));
}

export const go: Language = {
  id: "go",
  name: "Go",
  stackFrames,
  api,
  extensions: [".go"],
  testFiles: /_test\.go$/,
  lexicon: { hasDeclarationGroups: true },
  grammar: {
    wasm,
    query,
    branches,
    usage: async () => (await import("./usage.ts")).goReaders,
    unsupported: NEW_OF_VALUE,
    comments: C_COMMENTS,
    wrappers: ["type_declaration", "var_declaration", "const_declaration"],
    isExported: ({ shortName }) => /^\p{Lu}/u.test(shortName),
  },
  main: { line: /^func main\(/, paths: /\.go$/ },
  bareCode: blanking(COMMENT, STRING, CHARACTER, "`[^`]*`"),
  links: { seesSiblings: true, locals },
  declarationSites: {
    sites: [
      { before: /\b(?:func|type|var|const)[\s(]+$/ },
      { before: /\)\s*$/, after: /^\s*[([]/ },
      { before: /(?:^|[\n{;,])\s*$/, after: /^(?![.:])/ },
    ],
  },
};
