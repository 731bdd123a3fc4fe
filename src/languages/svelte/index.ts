import { readComponent, tagsIn } from "../javascript/components.ts";
import { typescriptGrammar } from "../javascript/grammars.ts";
import type { Language } from "../language.ts";
import { afterBrackets } from "../shared/translation.ts";

function statementFor(content: string, isHandler: boolean): string {
  const [, block, rest = ""] = /^([#:/@]\w+(?: if)?|\.\.\.)?([\s\S]*)$/.exec(content) ?? [];
  const [, items, item] = (block === "#each" && /^([\s\S]*)\sas\s+(\w+|\{[^}]*\}|\[[^\]]*\])/.exec(rest)) || [];
  if (item) return `var[${item}]=${items};`;
  if (block === "@const") return `var${rest};`;
  if (rest.trim() === "" || /^(?:#snippet|:then|:catch)$/.test(block ?? "")) return "";
  if (block === "#await") return `(${rest.replace(/\s(?:then|catch)\b[\s\S]*/, "")});`;
  return isHandler && /^[\w$.]+$/.test(rest) ? `${rest}();` : `(${rest});`;
}

function* readMarkup(markup: string): Iterable<[number, string]> {
  yield* tagsIn(markup);
  for (const { 1: action, index } of markup.matchAll(/\s(?:use|transition|in|out|animate):([\w$]+)/g))
    yield [index + 1, `${action}();`];
  for (let at = markup.indexOf("{"); at >= 0; ) {
    const end = afterBrackets(markup, at);
    yield [
      at,
      statementFor(markup.slice(at + 1, end - 1), /\son[\w:|]+=$/.test(markup.slice(Math.max(0, at - 60), at))),
    ];
    at = markup.indexOf("{", end);
  }
}

export const svelte: Language = {
  id: "svelte",
  name: "Svelte",
  extensions: [".svelte"],
  isNamedByFile: true,
  grammar: typescriptGrammar,
  read: (text, path) => readComponent(text, path, readMarkup),
};
