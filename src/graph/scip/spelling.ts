import type { Document, Occurrence } from "./decode.ts";

const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const NOT_ASCII = /[^\0-\x7f]/;
/** Indexers give a few made-up ranges, as for macro output; lines that moved spoil nearly all that follow. */
const MAX_MISFIT_SHARE = 0.02;

/** An offset in the document's units as one in UTF-16 units. */
function unitsBefore(line: string, offset: number, encoding: Document["encoding"]): number {
  if (encoding === "utf8") return Buffer.from(line).toString("utf8", 0, offset).length;
  return encoding === "utf32" ? [...line].slice(0, offset).join("").length : offset;
}

/** The text that an occurrence spans; undefined when it leaves its line or cuts a word, as after an edit. */
export function spellingOf({ document, line, start, end }: Occurrence, lines: readonly string[]): string | undefined {
  const text = lines[line - 1] ?? "";
  const cutsWord = (at: number): boolean =>
    WORD_CHARACTER.test(text[at - 1] ?? "") && WORD_CHARACTER.test(text[at] ?? "");
  const guesses = !NOT_ASCII.test(text)
    ? [undefined]
    : document.encoding
      ? [document.encoding]
      : (["utf16", "utf8", "utf32"] as const);
  for (const encoding of guesses) {
    const [from, to] = [unitsBefore(text, start, encoding), unitsBefore(text, end, encoding)];
    const spelling = text.slice(from, to);
    if (from < to && to <= text.length && !cutsWord(from) && !cutsWord(to) && spelling === spelling.trim())
      return spelling;
  }
  return undefined;
}

/** rust-analyzer also marks the spaces around an overloaded operator. */
function isBesideOperator({ document, line, start, end }: Occurrence, lines: readonly string[]): boolean {
  const text = lines[line - 1] ?? "";
  const at = unitsBefore(text, start, document.encoding);
  return end === start + 1 && /[-+*/%<>=&|^] | [-+*/%<>=&|^!]/.test(text.slice(Math.max(0, at - 1), at + 2));
}

/** Times cannot tell an index that was copied in from another commit; the places that it names can. */
export function fitsText(document: Document, lines: readonly string[]): boolean {
  const misfits = document.occurrences.filter(
    (occurrence) => spellingOf(occurrence, lines) === undefined && !isBesideOperator(occurrence, lines),
  );
  return misfits.length <= document.occurrences.length * MAX_MISFIT_SHARE;
}
