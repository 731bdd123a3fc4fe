import { fileNameOf } from "../../base/paths.ts";
import { typescriptGrammar } from "../javascript/grammars.ts";
import type { Language, Reading } from "../language.ts";
import { blank } from "../shared/source-text.ts";
import { afterBrackets, Translation } from "../shared/translation.ts";

const BINDING = /\{\{([\s\S]*?)\}\}|(?<=\s)([[(*][\w.()[\]@-]+)="([^"]*)"|@(?:else )?(if|for|switch|case) *(?=\()/g;

function statementFor(written: string, isEvent: boolean): string {
  if (isEvent) return `${written};`;
  // A pipe is named by its decorator, and what follows a semicolon is the directive's own syntax.
  const value = written.replace(/;[\s\S]*|(?<!\|)\|(?!\|)[^)]*|\sas\s+\w+/g, blank);
  const [, item, items] = /^\s*(?:let\s+)?(\w+)\s+of\s([\s\S]*)$/.exec(value) ?? [];
  return item ? `var[${item}]=${items};` : value.trim() ? `(${value});` : "";
}

/** Its names are members of the component in the script of the same name. */
function read(text: string, path: string): Reading {
  const code = new Translation(text);
  code.put(0, `(()=>{with(import(${JSON.stringify(`./${fileNameOf(path).replace(/\.html$/, "")}`)})){`);
  const markup = text.replace(/<!--[\s\S]*?(?:-->|$)/g, blank);
  for (const { 0: whole, 1: shown, 2: attribute, 3: value, 4: block, index } of markup.matchAll(BINDING)) {
    const open = index + whole.length;
    const written = block ? markup.slice(open + 1, afterBrackets(markup, open) - 1) : (shown ?? value ?? "");
    code.put(index, statementFor(written, attribute?.startsWith("(") ?? false));
  }
  code.put(text.length, "}});");
  return { grammar: typescriptGrammar, text: code.toString(), isTranslated: true };
}

export const angular: Language = {
  id: "angular",
  name: "Angular template",
  extensions: [],
  claims: {
    extensions: [".html"],
    name: /\.component\.html$/,
    text: /\s(?:\([\w.]+\)|\*ng[A-Z]\w*|\[\(?[\w.]+\)?\])="|^[ \t]*@(?:if|for) \(/m,
  },
  isNamedByFile: true,
  grammar: typescriptGrammar,
  read,
};
