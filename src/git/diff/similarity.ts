import { hasNul } from "./contents.ts";

/** Git's default for a rename or a copy. */
export const LEAST_SIMILARITY = 0.5;
const MAX_CHUNK_BYTES = 64;
const LENGTH_BITS = 7;

/** A file as a bag of chunks: its lines, cut at 64 bytes. Each number is a chunk's hash over its length; they are sorted. */
export interface Fingerprint {
  size: number;
  chunks: Uint32Array;
}

export function fingerprintOf(content: Buffer): Fingerprint {
  const skipsCr = !hasNul(content);
  const chunks: number[] = [];
  let hash = 0;
  let length = 0;
  for (let at = 0; at < content.length; at++) {
    const byte = content[at] as number;
    if (byte === 0x0d && skipsCr && content[at + 1] === 0x0a) continue;
    hash = Math.imul(hash ^ byte ^ (hash >>> 15), 0x9e3779b1);
    if (++length < MAX_CHUNK_BYTES && byte !== 0x0a && at + 1 < content.length) continue;
    chunks.push(((hash >>> LENGTH_BITS) << LENGTH_BITS) | length);
    hash = length = 0;
  }
  return { size: content.length, chunks: new Uint32Array(chunks).sort() };
}

/** Whether two files of these sizes can be similar enough for a rename. */
export function areSizesAlike(a: number, b: number): boolean {
  return a > 0 && b > 0 && Math.min(a, b) >= Math.max(a, b) * LEAST_SIMILARITY;
}

/** The share of the larger file that both have, as git measures it; 0 when their sizes alone rule out a rename. */
export function similarityOf(a: Fingerprint, b: Fingerprint): number {
  if (!areSizesAlike(a.size, b.size)) return 0;
  let shared = 0;
  for (let i = 0, j = 0; i < a.chunks.length && j < b.chunks.length; ) {
    const x = a.chunks[i] as number;
    const y = b.chunks[j] as number;
    if (x === y) shared += x & (2 ** LENGTH_BITS - 1);
    if (x <= y) i++;
    if (y <= x) j++;
  }
  return shared / Math.max(a.size, b.size);
}
