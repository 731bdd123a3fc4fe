import wasm from "../../../assets/packed/grammars/rust.wasm.gz" with { type: "file" };
import query from "../../../assets/queries/rust.scm" with { type: "text" };
import { blankRanges } from "../source-text.ts";
import { C_COMMENTS, type Grammar, type Language } from "./language.ts";

const ITEM_START = String.raw`(?:pub|fn|struct|enum|union|trait|impl|mod|use|type|static|extern|macro_rules|(?:unsafe|const|async) \w+|if #)\b|if #\[|[\w:]+! ?\{`;
const ATTRIBUTES_AND_COMMENTS = String.raw`(?:\s|//[^\n]*\n|#!?\[(?:[^\[\]]|\[[^\]]*\])*\]){0,4000}`;
/** The start of a macro call that stands as a statement and whose content begins like an item. */
const ITEM_MACRO = new RegExp(
  String.raw`(?<=^[ \t]*)(?![\w:]*quote)[\w:]+! ?[{(](?=${ATTRIBUTES_AND_COMMENTS}(?:${ITEM_START}))`,
  "my",
);
const MACRO_CALL = /! ?\{|!\(\s*(?:pub|static|#)/;
/** Comments and literals, so that brackets inside them are passed over; then what `openMacroBlocks` acts on. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\b[bc]?r(#*)"[\s\S]*?(?:"\1|$)|"(?:[^"\\]+|\\[\s\S])*"?|'(?:[^'\\]|\\.[^']{0,8})'|\b\w[\w:]*! ?[{(]|(?<=static )ref\b|\b(?:else )?if #|\belse\b|[{}()]/g;

/** Blanks the `name! {` and `}` around items, which would otherwise be parsed as a bag of tokens. */
function openMacroBlocks(text: string): string {
  if (!MACRO_CALL.test(text)) return text;
  const hidden: [number, number][] = [];
  const open: (Opened | undefined)[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const span: [number, number] = [index, index + token.length];
    if (token === "}" || token === ")") {
      const block = open.pop();
      if (block) hidden.push(...block, [index, index + (text[index + 1] === ";" ? 2 : 1)]);
    } else if (/^[{(]$|^\w[\w:]*!/.test(token)) {
      ITEM_MACRO.lastIndex = index;
      open.push(token.length > 1 && ITEM_MACRO.test(text) ? [span] : undefined);
    } else if (/^(?:ref|else|if)\b/.test(token)) {
      // The extra words of `lazy_static!` and `cfg_if!`; the `#` stays to start an attribute.
      open.at(-1)?.push([index, span[1] - (token.endsWith("#") ? 1 : 0)]);
    }
  }
  return blankRanges(text, hidden);
}

/** The ranges to blank once a macro block is seen to close. */
type Opened = [number, number][];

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
  readings: (text) => [{ grammar, text: openMacroBlocks(text) }],
};
