// The strings that hold a definition's name by chance: a word in a sentence, or the key of some data.
import type { Unit } from "../../../insight/unused/units.ts";
import type { Codebase } from "../../shared/unused/conventions.ts";

const STRING_OR_COMMENT = /[a-zA-Z]{0,2}(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|(?<= )# .*/g;
const SUBSCRIPT = /(?<=[\w\])])(?<!__dict__)(?:\[|\.get\()["'](\w+)["'][\]),]/g;
/** A table's keys may be walked to look up attributes of the same names. */
const COMPUTES_ATTRIBUTE = /\bgetattr\([^,]+,\s*[^\s"']/;

/** Gives a line of code without the strings that cannot mean a definition. */
export function withoutDataIn({ paths, text }: Codebase): (unit: Unit, path: string, code: string) => string {
  const keys = new Set(paths.flatMap((path) => [...text(path).matchAll(SUBSCRIPT)].map(([, key]) => key)));
  const computing = new Set(paths.filter((path) => COMPUTES_ATTRIBUTE.test(text(path))));
  return ({ owner, definition: { kind, shortName } }, path, code) => {
    // An annotation may be a string, and a list of names may be written as one.
    if (kind === "class" || code.includes(".split(")) return code;
    const word = RegExp.escape(shortName);
    // What stands between braces is a field of a format or a template.
    const inSentence = new RegExp(String.raw`(?<=[a-zA-Z] )(?<!\{[^}]*)${word}(?![\w(]|\.\w)`, "g");
    const rest = code.replace(STRING_OR_COMMENT, (text) =>
      /^#(?! *type:)/.test(text) ? "" : text.replace(inSentence, ""),
    );
    // What a module defines may be read by key from its namespace, which a method is not.
    if (!owner || !keys.has(shortName)) return rest;
    const unread = rest.replace(SUBSCRIPT, "");
    return computing.has(path)
      ? unread
      : unread.replace(new RegExp(String.raw`(?<=(?:^|[{,])\s*)["']${word}["']:`, "g"), "");
  };
}
