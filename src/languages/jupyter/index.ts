import type { Grammar, Language, Reading } from "../language.ts";
import { python } from "../python/index.ts";
import { Translation } from "../shared/translation.ts";

const STRING = /"(?:[^"\\\n]|\\.)*"/g;
/** A cell's type, and the lines of its source. Inside a JSON string the quotes would be escaped. */
const CELL_PART = /(?<!\\)"(?:cell_type": *"(\w+)"|source": *(\[(?:\s*"(?:[^"\\\n]|\\.)*",?)*))/g;

/** Jupyter saves each line of a cell on a line of the file, so its code can stand where it does there. */
function read(text: string): Reading {
  const code = new Translation(text);
  const parts = [...text.matchAll(CELL_PART)];
  const types = parts.flatMap(([, type]) => type ?? []);
  const isPython =
    /"language(?:_info)?": *(?:\{[^}]*?"name": *)?"(?!python|ipython)/i.exec(
      text.slice(text.lastIndexOf('"kernelspec"')),
    ) === null;
  for (const [cell, { 0: whole, 2: source = "", index }] of parts.filter(([, type]) => !type).entries()) {
    if (types[cell] !== "code" || !isPython || /^\[\s*"%%(?!time|capture)/.test(source)) continue;
    for (const line of source.matchAll(STRING)) {
      const written = (JSON.parse(line[0]) as string).replace(/\r?\n$/, "").replaceAll("\n", ";");
      code.put(index + whole.length - source.length + line.index, written.replace(/^(\s*)[%!].*/, "$1pass"));
    }
  }
  return { grammar: python.grammar as Grammar, text: code.toString(), isTranslated: true };
}

export const jupyter: Language = {
  id: "jupyter",
  name: "Jupyter",
  extensions: [".ipynb"],
  lexicon: { hasHashComments: true },
  scriptGuard: /"cells"/,
  grammar: python.grammar,
  read,
};
