// The regexes behind one search. ripgrep first sees files as raw bytes, where Latin-1 letters and CRLF line ends would
// hide hits, so that pass gets patterns that match at least as much as the exact one does on the decoded text.
import { latin1Twin, patternOf, piecesOf } from "../files/ripgrep/pattern.ts";

export interface PatternOptions {
  query: string;
  fixedStrings?: boolean;
  ignoreCase?: boolean;
  /** Only matches that no word character touches, as with `rg -w`. */
  word?: boolean;
  /** A match may span lines, and each of those lines is then a hit. */
  multiline?: boolean;
  /** For a query that a caller typed. */
  maxQueryLength?: number;
}

export interface Patterns {
  /** The query as a regex, with nothing added: the one to blame if ripgrep rejects it. */
  plain: string;
  /** Decides the hits in decoded text. */
  exact: string;
  /** For raw bytes: the pattern, and its Latin-1 twin if it needs one. */
  raw: string[];
  /** The lines on which a raw hit is also an exact one. */
  agreeOn: "utf8" | "ascii" | "none";
  ignoreCase: boolean;
  multiline: boolean;
}

export function patternsOf(options: PatternOptions): Patterns {
  const { fixedStrings = false, ignoreCase = false, word = false, multiline = false } = options;
  const plain = patternOf(options.query, { fixedStrings, multiline, maxLength: options.maxQueryLength });
  const pattern = multiline ? acrossCrlf(plain) : plain;
  const twin = latin1Twin(pattern, ignoreCase);
  // The twin of a class such as \p{Lu} matches any byte.
  const isLoose = twin !== undefined && piecesOf(plain).some((piece) => /^\\p/i.test(piece));
  return {
    plain,
    exact: word ? asWord(plain, "u") : plain,
    // Unicode word boundaries never match beside a Latin-1 byte, and take ripgrep off its fast engine.
    raw: (twin ? [pattern, twin] : [pattern]).map((each) => (word ? asWord(each, "-u") : each)),
    agreeOn: isLoose ? "none" : twin || word ? "ascii" : "utf8",
    ignoreCase,
    multiline,
  };
}

function asWord(pattern: string, unicode: "u" | "-u"): string {
  return String.raw`(?${unicode}:\b{start-half})(?:${pattern})(?${unicode}:\b{end-half})`;
}

const MAY_MATCH_LF = /^(?:\\[nsWDpPxuU].*|\[.*|\.)$/s;

/** Lets a CR precede whatever could match a line feed. */
function acrossCrlf(pattern: string): string {
  const atoms: string[] = [];
  let classDepth = 0;
  for (const piece of piecesOf(pattern)) {
    const before = classDepth > 0 ? (atoms.pop() as string) : "";
    // A bracket that comes first in a class is a literal one.
    const closesClass = piece === "]" && classDepth > 0 && !/(?<!\\)\[\^?$/.test(before);
    classDepth += piece.startsWith("[") ? 1 : closesClass ? -1 : 0;
    atoms.push(before + piece);
  }
  return atoms.map((atom) => (MAY_MATCH_LF.test(atom) ? String.raw`(?:\r?${atom})` : atom)).join("");
}
