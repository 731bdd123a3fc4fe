import { LensError } from "../../base/errors.ts";

/** Engines join hundreds of names into one pattern, so theirs may be longer than a caller's. */
const MAX_BUILT_LENGTH = 24_000;

/** A regex that matches exactly this text. */
export function literalPattern(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$#&~-]/g, "\\$&");
}

export function patternOf(
  query: string,
  {
    fixedStrings,
    multiline,
    maxLength = MAX_BUILT_LENGTH,
  }: { fixedStrings: boolean; multiline: boolean; maxLength?: number },
): string {
  if (query.includes("\0")) throw new LensError("The query holds a NUL, and binary files are not searched.");
  if (!multiline && /[\r\n]/.test(query))
    throw new LensError(
      "The query holds a line break, but a search matches one line at a time; pass `multiline: true`.",
    );
  if (query.length > maxLength) throw new LensError(`The query is over ${maxLength} characters; shorten it.`);
  return (fixedStrings ? literalPattern(query) : query).replace(/\r\n?|\n/g, "\\n");
}

/** Whether a pattern turns Unicode off, which lets it match bytes that are no text. */
export function matchesRawBytes(pattern: string): boolean {
  return /\(\?[a-zA-Z]*-[a-zA-Z]*u/.test(pattern);
}

const PIECE = /\\[pPxuU]\{[^}]*\}|\\[pP][A-Za-z]|\\x[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\\.|\[\^|./gsu;
const HIGH_BYTE = String.raw`[\x80-\xFF]`;

/** A pattern's escapes and single characters, in order. */
export function piecesOf(pattern: string): string[] {
  return pattern.match(PIECE) ?? [];
}

/**
 * ripgrep reads every file as UTF-8, where `é`, `.` and `\w` cannot match a Latin-1 letter. This is the pattern
 * over bytes that finds those lines in the same pass; what it finds is checked again on the decoded text.
 * Undefined when the pattern cannot match such a letter.
 */
export function latin1Twin(pattern: string, ignoreCase: boolean): string | undefined {
  const pieces = piecesOf(pattern);
  const anyCase = ignoreCase || /\(\?[a-zA-Z]*i/.test(pattern);
  let needed = false;
  const twin = pieces.map((piece, index) => {
    const inRange = pieces[index - 1] === "-" || pieces[index + 1] === "-";
    const replacement = overBytes(piece, anyCase && !inRange);
    needed ||= replacement !== undefined;
    return replacement ?? piece;
  });
  return needed ? `(?-u:${twin.join("")})` : undefined;
}

/** The byte-level form of one piece of a pattern, if it could match a Latin-1 letter. */
function overBytes(piece: string, anyCase: boolean): string | undefined {
  if ([".", "[^", "\\S", "\\W", "\\D"].includes(piece)) return piece;
  if (piece === "\\w") return `[\\w${HIGH_BYTE}]`;
  if (/^\\[pP]/.test(piece)) return String.raw`[\x01-\x09\x0B\x0C\x0E-\xFF]`;
  const hex = /^\\[xuU]\{?([0-9A-Fa-f]+)/.exec(piece)?.[1];
  const code = hex === undefined ? (piece.codePointAt(0) as number) : Number.parseInt(hex, 16);
  if (code < 0x80 || code > 0xff) return undefined;
  const byte = (value: number): string => `\\x${value.toString(16)}`;
  return anyCase && code >= 0xc0 ? `[${byte(code | 0x20)}${byte(code & ~0x20)}]` : byte(code);
}
