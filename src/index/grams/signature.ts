// A file's signature is a Bloom filter of the 4-grams in its text, with case folded. Four bytes rule out far more files
// than three, above all among large ones, and at four bits a gram a workspace's signatures fit in memory.

import { isBinary } from "../../base/text.ts";
import { shownText } from "../../workspace/gate.ts";
import { maskTokens } from "../../workspace/masking.ts";

export const GRAM_BYTES = 4;
const BITS_PER_GRAM = 4;
/** Opening a small file by mistake costs as much as a large one, and ruling it out well takes little. */
const LEAST_BYTES = 128;
const HASH_BITS = 22;

const UPPER = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 0x61 && byte <= 0x7a ? byte - 0x20 : byte));
const seen = new Uint8Array(2 ** HASH_BITS / 8);
let distinct = new Uint32Array(0);

const hashOf = (gram: number): number => Math.imul(gram ^ (gram >>> 15), 0x9e3779b1) >>> (32 - HASH_BITS);

/** Each gram sets two bits, which rules out twice as many files as one does. */
export const secondHashOf = (hash: number): number => Math.imul(hash ^ (hash >>> 9), 0x85ebca6b) >>> (32 - HASH_BITS);

/** Which bit of a signature of this many bytes stands for a hash. */
export const bitOf = (hash: number, bytes: number): number => (hash * bytes * (8 / 2 ** HASH_BITS)) | 0;

/**
 * Letters that any regex could take for each other become the same bytes. Each character is folded by itself, so a
 * text's fold holds the fold of each of its parts.
 */
function folded(text: string): Buffer {
  const bytes = Buffer.from(text);
  return bytes.length === text.length ? bytes : Buffer.from(text.toLowerCase().toUpperCase());
}

/** The distinct hashes, in an array that the next call overwrites. */
function hashesIn(bytes: Uint8Array, asciiOnly: boolean): Uint32Array {
  if (distinct.length < bytes.length)
    distinct = new Uint32Array(Math.min(2 ** HASH_BITS, Math.max(2 ** 16, bytes.length)));
  const found = distinct;
  let [count, gram, run] = [0, 0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = UPPER[bytes[at] as number] as number;
    gram = (gram << 8) | byte;
    run = byte === 0x0a || (asciiOnly && (byte > 0x7e || (byte < 0x20 && byte !== 0x09))) ? 0 : run + 1;
    if (run < GRAM_BYTES) continue;
    const hash = hashOf(gram);
    const [slot, mask] = [hash >>> 3, 1 << (hash & 7)];
    if ((seen[slot] as number) & mask) continue;
    seen[slot] = (seen[slot] as number) | mask;
    found[count++] = hash;
  }
  for (let at = 0; at < count; at++) seen[(found[at] as number) >>> 3] = 0;
  return found.subarray(0, count);
}

/** The hashes of the grams in any text that holds a literal. */
export function gramsOf(literal: string): number[] {
  return [...hashesIn(folded(literal), false)];
}

/** Lengths go up by √2, so that many files share each. */
function lengthFor(grams: number): number {
  const bytes = Math.max(LEAST_BYTES, (grams * BITS_PER_GRAM) / 8);
  return grams === 0 ? 0 : Math.ceil(2 ** (Math.round(2 * Math.log2(bytes)) / 2));
}

/** Of the text as it is shown, so a masked token leaves no trace. Of a binary file, only its runs of ASCII count. */
export function signatureOf(raw: Uint8Array): Uint8Array {
  const hashes = isBinary(raw)
    ? hashesIn(Buffer.from(maskTokens(Buffer.from(raw).toString("latin1")), "latin1"), true)
    : hashesIn(folded(shownText(raw)), false);
  const signature = new Uint8Array(lengthFor(hashes.length));
  for (let at = 0; at < hashes.length; at++) {
    const bit = bitOf(hashes[at] as number, signature.length);
    const second = bitOf(secondHashOf(hashes[at] as number), signature.length);
    signature[bit >>> 3] = (signature[bit >>> 3] as number) | (1 << (bit & 7));
    signature[second >>> 3] = (signature[second >>> 3] as number) | (1 << (second & 7));
  }
  return signature;
}
