import { OPTIONS, readComponent, tagsIn } from "../javascript/components.ts";
import { typescriptGrammar } from "../javascript/grammars.ts";
import type { Language } from "../language.ts";

const BINDING = /\{\{([\s\S]*?)\}\}|(?<=\s)((?:v-|[:@#])[\w:.[\]-]*)=(?:"([^"]*)"|'([^']*)')/g;

function statementFor(directive: string, value: string): string {
  const [, names, items] = (directive === "v-for" && /^\s*\(?([\s\S]*?)\)?\s+(?:in|of)\s([\s\S]*)$/.exec(value)) || [];
  if (items) return `var[${names}]=${items};`;
  if (/^(?:#|v-slot)/.test(directive)) return `var[${value}]=[];`;
  if (!/^(?:@|v-on:)/.test(directive)) return `(${value});`;
  return /^\s*[\w$.]+\s*$/.test(value) ? `${value}();` : `${value};`;
}

function* readMarkup(markup: string): Iterable<[number, string]> {
  yield* tagsIn(markup);
  for (const { 1: text, 2: directive = "", 3: double, 4: single, index } of markup.matchAll(BINDING)) {
    const value = text ?? double ?? single ?? "";
    if (value.trim()) yield [index, statementFor(directive, value)];
  }
}

export const vue: Language = {
  id: "vue",
  name: "Vue",
  extensions: [".vue"],
  isNamedByFile: true,
  grammar: typescriptGrammar,
  read: (text, path) => readComponent(text, path, readMarkup, `with(${OPTIONS}.methods)with(${OPTIONS}.computed)`),
};
