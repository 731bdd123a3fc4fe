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
  /**
   * For raw bytes: one pattern for both encodings, or the pattern and its Latin-1 twin if it needs one. Each further set is for when ripgrep rejects the
   * one before: version 13 has no half boundaries, and a twin may have no valid form.
   */
  raw: string[][];
  /** The lines on which a raw hit is also an exact one. */
  agreeOn: "utf8" | "ascii" | "none";
  ignoreCase: boolean;
  multiline: boolean;
}

export function patternsOf(options: PatternOptions): Patterns {
  const { fixedStrings = false, ignoreCase = false, word = false, multiline = false } = options;
  const plain = patternOf(options.query, { fixedStrings, multiline, maxLength: options.maxQueryLength });
  const spanning = (source: string): string => (multiline ? acrossCrlf(source) : source);
  // Unicode word boundaries never match beside a Latin-1 byte, and take ripgrep off its fast engine.
  const whole = (source: string): string => (word ? asWord(source, "-u") : source);
  const rawOf = (source: string): string[] => {
    const pattern = spanning(source);
    const twin = latin1Twin(pattern, ignoreCase);
    return (twin ? [pattern, twin] : [pattern]).map(whole);
  };
  const bounded = withAsciiBoundaries(plain);
  const raw = rawOf(bounded);
  const unbounded = bounded === plain ? raw : rawOf(plain);
  const hasTwin = raw.length > 1;
  const single = hasTwin ? withByteClasses(spanning(bounded)) : undefined;
  // The twin of a class such as \p{Lu} matches any byte.
  const isLoose = hasTwin && piecesOf(plain).some((piece) => /^\\p/i.test(piece));
  return {
    plain,
    exact: word ? asWord(plain, "u") : plain,
    raw: [
      ...(single ? [[whole(single)]] : []),
      raw,
      ...(bounded === plain ? [] : [unbounded]),
      ...(hasTwin ? [unbounded.slice(0, 1)] : []),
    ],
    agreeOn: isLoose ? "none" : hasTwin || word || bounded !== plain ? "ascii" : "utf8",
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
  return atomsOf(pattern)
    .map((atom) => (MAY_MATCH_LF.test(atom) ? String.raw`(?:\r?${atom})` : atom))
    .join("");
}

/** A character outside ASCII, in UTF-8 or Latin-1. */
const HIGH_CHARACTER = String.raw`[\x80-\xFF][\x80-\xBF]{0,3}`;
const WIDE_CLASS = /^(?:\.|\\[wWSD]|\[.*(?:\^|\\[wWSD]).*\])$/s;
/** What only a twin can say over bytes: a character outside ASCII, a property, a Unicode boundary, or flags `x` and `u`. */
const NEEDS_TWIN = /[^\0-\x7f]|\\[pPxuUB<>]|(?<!\(\?-u:)\\b|\(\?[a-zA-Z-]*[xu](?!:\\b\{)/;

/**
 * Has each wide class take any character outside ASCII. That needs no twin, and spares ripgrep the Unicode tables, which
 * for one `\w` take longer to compile than a few files take to search.
 */
function withByteClasses(pattern: string): string | undefined {
  if (NEEDS_TWIN.test(pattern)) return undefined;
  return atomsOf(pattern)
    .map((atom) => (WIDE_CLASS.test(atom) ? `(?-u:${atom}|${HIGH_CHARACTER})` : atom))
    .join("");
}

const WORD_ATOM = /^(?:[\p{L}\w]|\\[wd]|\[(?:\\[wd]|[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d|\w)+\])$/u;
const AT_LEAST_ONCE = /^(?:\+|\{[1-9].*)$/;
const QUANTIFIER = /^[*+?{]/;

/**
 * A Unicode `\b` takes ripgrep off its fast engine, at ten times the cost. Beside a word character, half of an ASCII
 * boundary means the same on an ASCII line, and matches no less on any other.
 */
function withAsciiBoundaries(pattern: string): string {
  // Where spaces are ignored, the atom beside another may not be its neighbour.
  if (/\(\?[a-zA-Z]*x/.test(pattern)) return pattern;
  const atoms = atomsOf(pattern);
  const is = (kind: RegExp, at: number): boolean => kind.test(atoms[at] ?? "");
  const rewrite = (atom: string, at: number): string => {
    if (atom !== "\\b" || is(QUANTIFIER, at + 1)) return atom;
    if (is(WORD_ATOM, at + 1) && (!is(QUANTIFIER, at + 2) || (is(AT_LEAST_ONCE, at + 2) && !is(QUANTIFIER, at + 3))))
      return String.raw`(?-u:\b{start-half})`;
    return is(WORD_ATOM, at - (is(AT_LEAST_ONCE, at - 1) ? 2 : 1)) ? String.raw`(?-u:\b{end-half})` : atom;
  };
  return atoms.map(rewrite).join("");
}

/** A pattern's pieces, with each class and each pair of braces as one. */
function atomsOf(pattern: string): string[] {
  const atoms: string[] = [];
  let classDepth = 0;
  for (const piece of piecesOf(pattern)) {
    const before = classDepth > 0 || /^\{[^}]*$/.test(atoms.at(-1) ?? "") ? (atoms.pop() as string) : "";
    // A bracket that comes first in a class is a literal one.
    const closesClass = piece === "]" && classDepth > 0 && !/(?<!\\)\[\^?$/.test(before);
    classDepth += piece.startsWith("[") ? 1 : closesClass ? -1 : 0;
    atoms.push(before + piece);
  }
  return atoms;
}
