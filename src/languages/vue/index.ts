import { tsxGrammar, typescriptGrammar } from "../javascript/grammars.ts";
import type { Language, Reading } from "../language.ts";
import { blankRanges, type Range } from "../shared/source-text.ts";

/** A comment, or a script element. An attribute such as `generic="T extends Map<K, V>"` may hold a `>`. */
const SCRIPT =
  /<!--[\s\S]*?(?:-->|$)|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'<>])*(?<!\/)>)([\s\S]*?)(?:<\/script\s*>|$)/g;

/** Blanks all but the scripts, which are read as TypeScript since that covers JavaScript too. */
function read(text: string): Reading {
  const markup: Range[] = [];
  let grammar = typescriptGrammar;
  let scriptEnd = 0;
  for (const { 1: tag, 2: script = "", index } of text.matchAll(SCRIPT)) {
    if (!tag || /\stype=["'][^"']*(?:json|template|importmap)/.test(tag)) continue;
    if (/\slang=["']?[jt]sx/.test(tag)) grammar = tsxGrammar;
    markup.push([scriptEnd, index + tag.length]);
    scriptEnd = index + tag.length + script.length;
  }
  return { grammar, text: blankRanges(text, [...markup, [scriptEnd, text.length]]) };
}

export const vue: Language = { id: "vue", name: "Vue", extensions: [".vue"], grammar: typescriptGrammar, read };
