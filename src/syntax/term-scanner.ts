// Indexing meets the same few thousand identifiers a million times. This finds their terms without making a string.
import { IS_WORD_CHARACTER } from "../base/text.ts";
import { termsOfText } from "./terms.ts";

const SLOTS = 1 << 16;
/** The table is emptied at this many tokens, since a fuller one has slow lookups. */
const MAX_TOKENS = SLOTS / 2;
const FNV_PRIME = 0x01000193;
const MURMUR_PRIME = 0x5bd1e995;

/** An open-addressed table. Two independent hashes stand for a token's text. */
const hashes = new Int32Array(SLOTS * 2);
const termsAt: (Int32Array | undefined)[] = new Array(SLOTS).fill(undefined);
let tokenCount = 0;

/** Calls `visit` with the terms of each token of a text: together, what `termsOfText` gives. */
export function scanTerms(text: string, visit: (terms: Int32Array) => void): void {
  let [start, first, second] = [0, 0, 0];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code >= 128 || IS_WORD_CHARACTER[code] === 1) {
      first = Math.imul(first ^ code, FNV_PRIME);
      second = Math.imul((second + code) ^ (second >>> 15), MURMUR_PRIME);
      continue;
    }
    if (at > start) visit(termsAt[slotOf(first, second)] ?? learn(first, second, text.slice(start, at)));
    start = at + 1;
    first = 0;
    second = 0;
  }
}

function slotOf(first: number, second: number): number {
  let slot = second >>> 16;
  while (termsAt[slot] && (hashes[slot * 2] !== first || hashes[slot * 2 + 1] !== second)) slot = (slot + 1) % SLOTS;
  return slot;
}

function learn(first: number, second: number, token: string): Int32Array {
  if (++tokenCount > MAX_TOKENS) {
    termsAt.fill(undefined);
    tokenCount = 1;
  }
  const slot = slotOf(first, second);
  hashes[slot * 2] = first;
  hashes[slot * 2 + 1] = second;
  termsAt[slot] = Int32Array.from(termsOfText(token));
  return termsAt[slot];
}

export function termSetOf(text: string): Set<number> {
  const found = new Set<number>();
  scanTerms(text, (terms) => {
    for (const term of terms) found.add(term);
  });
  return found;
}
