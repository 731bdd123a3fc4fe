import { chunkPassage, type Found } from "../passage.ts";
import type { Ranked } from "../ranking/rank.ts";

export function rankedPassages(chunks: readonly Ranked[]): Found {
  const passages = {
    *[Symbol.iterator]() {
      for (const { document, index, score, explain } of chunks) {
        yield { ...chunkPassage(document, index), explain: () => ({ score, ...explain() }) };
      }
    },
  };
  return { passages, total: chunks.length };
}
