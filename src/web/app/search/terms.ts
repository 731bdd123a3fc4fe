// What to mark in a hit.
import type { Pattern } from "../highlight/use-highlights.ts";

const STOP_WORDS = new Set("and are does for from how the that this what when where which why with".split(" "));
const WORD = /[\p{L}\p{N}_]+/gu;

/** A question's words and their parts, less the endings that ranking looks past. */
export function wordPattern(query: string): Pattern {
  const apart = query.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replaceAll("_", " ");
  const words = [...new Set([query, apart].flatMap((text) => text.toLowerCase().match(WORD) ?? []))];
  const telling = words.filter((word) => word.length > 2 && !STOP_WORDS.has(word));
  const forms = (telling.length > 0 ? telling : words).flatMap((word) => [
    word,
    word.replace(/(?<=.{4})(ing|ed|es|s)$/, ""),
  ]);
  return { source: forms.sort((a, b) => b.length - a.length).join("|"), flags: "iu" };
}

/** The last part of a symbol's name, as a whole word. */
export function namePattern(symbol: string): Pattern {
  const name = symbol.match(WORD)?.at(-1) ?? "";
  return { source: `(?<![\\p{L}\\p{N}_])${name}(?![\\p{L}\\p{N}_])`, flags: "u" };
}

/** The nearest JavaScript form of a ripgrep pattern. */
export function regexPattern(query: string): Pattern {
  const [prefix = "", flags = ""] = /^\(\?([a-zA-Z]+)\)/.exec(query) ?? [];
  const source = query.slice(prefix.length).replaceAll("(?P<", "(?<");
  return { source, flags: (flags.includes("i") ? "i" : "") + (/\\[pP]\{/.test(source) ? "u" : "") };
}
