// The words of a file as sorted 32-bit hashes: enough to tell which files mention a name, without keeping their text.
import { IS_WORD_CHARACTER } from "../base/text.ts";

export const FNV_OFFSET = 0x811c9dc5 | 0;
export const FNV_PRIME = 0x01000193;

/**
 * A word is a run of ASCII letters, digits and `_`, or any one character outside ASCII. Whatever a language counts as
 * an identifier, its words are then among those of a file that holds it.
 */
export function wordHashes(text: string): Int32Array {
  const hashes = new Set<number>();
  let hash = FNV_OFFSET;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < 128 && IS_WORD_CHARACTER[code] === 1) {
      hash = Math.imul(hash ^ code, FNV_PRIME);
      continue;
    }
    if (hash !== FNV_OFFSET) hashes.add(hash);
    if (code >= 128) hashes.add(code);
    hash = FNV_OFFSET;
  }
  if (hash !== FNV_OFFSET) hashes.add(hash);
  return new Int32Array([...hashes]).sort();
}

export function hasWord(sorted: Int32Array, hash: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < hash) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === hash;
}
