// A file's text as ripgrep searches it a second time: decoded and masked.
import { closeSync } from "node:fs";
import { openRegularFile, readAt, readRegularFile } from "../base/files.ts";
import { decodeText, isUtf16, normalizeLineEnds } from "../base/text.ts";
import { maskTokens } from "../workspace/masking.ts";
import { MASK_BYTE } from "./excerpt.ts";

/** Far longer than a key block, so that one which touches a piece ends within its neighbours. */
const PIECE_BYTES = 1024 * 1024;

interface Piece {
  end: number;
  lines: number;
  hasHit: boolean;
}

/** A file as UTF-8 that ends in LF, with `MASK_BYTE` for each token. */
export function searchableText(raw: Buffer): Buffer {
  // A lone surrogate marks the tokens, since decoded text is well-formed and never holds one.
  const text = maskTokens(normalizeLineEnds(decodeText(raw)), "\udfff");
  const parts = (text.endsWith("\n") ? text : `${text}\n`).split(/\udfff/u);
  return Buffer.concat(parts.flatMap((part) => [Buffer.of(MASK_BYTE), Buffer.from(part)]).slice(1));
}

export function countLines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(0x0a); at >= 0; at = bytes.indexOf(0x0a, at + 1)) count++;
  return count;
}

/** The lines that ripgrep matched, in order. With `isOpenEnded` it stopped at the last, so any later one may match too. */
interface WantedLines {
  lines: readonly number[];
  isOpenEnded: boolean;
}

/** Whole lines of a text, from `line` on. */
export interface Stretch {
  line: number;
  start: number;
  end: number;
}

export function stretchesAt(text: Buffer, { lines, isOpenEnded }: WantedLines): Stretch[] {
  const endOf = (start: number): number => text.indexOf(0x0a, start) + 1 || text.length;
  let [reached, start] = [1, 0];
  return lines.map((line) => {
    for (; reached < line; reached++) start = endOf(start);
    return { line, start, end: isOpenEnded && line === lines.at(-1) ? text.length : endOf(start) };
  });
}

/** `searchableText`, but in a large file the lines far from those wanted are empty. With `isOpenEnded`, all after them stay. */
export function searchableAround(path: string, wanted: WantedLines, maxBytes: number): Buffer {
  const { fd, stats } = openRegularFile(path);
  try {
    const isSmall = stats.size < 4 * PIECE_BYTES;
    if (isSmall || stats.size > maxBytes || isUtf16(readAt(fd, 0, 2)))
      return searchableText(readRegularFile(path, maxBytes));
    const pieces = piecesOf(fd, stats.size, wanted.lines);
    const openFrom = wanted.isOpenEnded ? pieces.findLastIndex(({ hasHit }) => hasHit) : Infinity;
    // The head tells whether the file is generated.
    const isKept = (at: number): boolean =>
      at === 0 || at > openFrom || [at - 1, at, at + 1].some((near) => pieces[near]?.hasHit);
    const parts: Buffer[] = [];
    let from = 0;
    for (const [at, { end, lines }] of pieces.entries()) {
      if (isKept(at) && isKept(at + 1) && end < stats.size) continue;
      parts.push(isKept(at) ? searchableText(readAt(fd, from, end - from)) : Buffer.alloc(lines, "\n"));
      from = end;
    }
    return Buffer.concat(parts);
  } finally {
    closeSync(fd);
  }
}

/** Runs of whole lines. `hits` are in order. */
function piecesOf(fd: number, size: number, hits: readonly number[]): Piece[] {
  const pieces: Piece[] = [];
  let [linesBefore, next] = [0, 0];
  for (let at = 0; at < size; at += PIECE_BYTES) {
    const bytes = readAt(fd, at, Math.min(PIECE_BYTES, size - at));
    const [lines, isLast] = [countLines(bytes), at + PIECE_BYTES >= size];
    if (lines === 0 && !isLast) continue;
    const [end, first] = [isLast ? size : at + bytes.lastIndexOf(0x0a) + 1, next];
    linesBefore += lines;
    while (next < hits.length && (isLast || (hits[next] as number) <= linesBefore)) next++;
    pieces.push({ end, lines, hasHit: next > first });
  }
  return pieces;
}
