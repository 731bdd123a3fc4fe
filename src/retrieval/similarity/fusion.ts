// Reciprocal rank fusion of the ranking by words with the ranking by meaning.
import type { Document } from "../documents.ts";
import type { Ranked, Ranking, Scored } from "../ranking/rank.ts";

/** The usual constant is 60. A smaller one lets a first place stand, and that by words is the likelier to be right. */
const DAMPING = [2, 10] as const;
/** What meaning counts for, beside 1 for words, when one of the first few chunks has all of the question's words. */
const LEAST_WEIGHT = 0.1;
const CHUNKS_JUDGED = 3;
/** Further down, a place in the ranking by words is kept as it is. */
const FUSED = 200;

export interface Similar {
  document: Document;
  index: number;
  similarity: number;
}

interface Entry {
  index: number;
  gain: number;
}

/** Meaning counts for more the less of the question its words have found, and equally when they found nothing. */
export function weightOfMeaning({ chunks, known }: Ranking): number {
  const found = known * Math.max(0, ...chunks.slice(0, CHUNKS_JUDGED).map(({ coverage }) => coverage));
  return LEAST_WEIGHT + (1 - LEAST_WEIGHT) * (1 - found) ** 2;
}

/**
 * The two rankings seldom pick the same chunk of a file that both like. So a file's first place in one is fused with
 * its first in the other, and so on; its chunks then fill those places in the order of their own fused ranks.
 */
export function fuse(byWords: readonly Ranked[], byMeaning: readonly Similar[], weight: number): Scored[] {
  const files = new Map<Document, [words: Entry[], meaning: Entry[]]>();
  const lists = [byWords.slice(0, FUSED), byMeaning] as const;
  for (const side of [0, 1] as const) {
    for (const [rank, { document, index }] of lists[side].entries()) {
      const gain = ((side === 0 ? 1 : weight) * DAMPING[side]) / (DAMPING[side] + rank);
      files.getOrInsert(document, [[], []])[side].push({ index, gain });
    }
  }
  const fused = [...files].flatMap(([document, [words, meaning]]) => {
    const gains = new Map<number, number>();
    for (const { index, gain } of [...words, ...meaning]) gains.set(index, (gains.get(index) ?? 0) + gain);
    return [...gains]
      .sort((a, b) => b[1] - a[1])
      .map(([index, own], place): Scored => {
        const parts = { words: words[place]?.gain ?? 0, meaning: meaning[place]?.gain ?? 0 };
        const signals = () => byWords.find((chunk) => chunk.document === document && chunk.index === index)?.explain();
        return {
          document,
          index,
          score: parts.words + parts.meaning || own / (place + 1),
          explain: () => ({ ...parts, ...signals() }),
        };
      });
  });
  const isFused = ({ document, index }: Scored): boolean =>
    files.get(document)?.[1].some((entry) => entry.index === index) ?? false;
  return [...fused.sort((a, b) => b.score - a.score), ...byWords.slice(FUSED).filter((chunk) => !isFused(chunk))];
}
