import { termOf, termsOfText } from "../syntax/terms.ts";
import { fencedLines } from "./format/sections.ts";
import type { Note } from "./note.ts";

/** BM25's usual constants. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
/** The weight of a word in a note's name, title or keywords, relative to a word in its text. */
const LABEL_WEIGHT = 0.6;
const MAX_BLOCK_LENGTH = 800;

const COMMON_WORDS = new Set(
  `a an and are as at be by can do does for from how i in is it of on or our should that the this to was we what when
  where which who why will with`.split(/\s+/),
);

/** A text's search terms: the same as for code, plus emoji, which people use to mark notes. */
function termsOf(text: string): number[] {
  return [...termsOfText(text), ...(text.match(/\p{Extended_Pictographic}/gu) ?? []).map(termOf)];
}

function queryTerms(query: string): number[] {
  const telling = query.replace(/\b\w+\b/g, (word) => (COMMON_WORDS.has(word.toLowerCase()) ? " " : word));
  const terms = termsOf(telling);
  return [...new Set(terms.length > 0 ? terms : termsOf(query))];
}

/** A text's paragraphs and top-level list items. A heading stays with what follows it, and a code fence with its lead-in. */
function blocksOf(text: string): string[] {
  const lines = text.split("\n");
  const fenced = fencedLines(lines);
  const blocks: string[] = [];
  let block = "";
  for (const [at, line] of lines.entries()) {
    const begins = !fenced[at] && /^\S/.test(line) && (!lines[at - 1]?.trim() || /^(?:[-*+]|\d+[.)]|#+) /.test(line));
    if ((begins && !/^#+ .*\s*$/.test(block)) || block.length > MAX_BLOCK_LENGTH) {
      blocks.push(block);
      block = "";
    }
    block += `${line}\n`;
  }
  return [...blocks, block].map((each) => each.trim()).filter(Boolean);
}

/** The blocks of these notes that match a query, best first. */
export function rankBlocks<Item extends Note>(notes: readonly Item[], query: string): { note: Item; block: string }[] {
  const wanted = queryTerms(query);
  const candidates = notes.flatMap((note) => {
    const labels = new Set(termsOf([note.name, note.title ?? "", ...(note.keywords ?? [])].join(" ")));
    return (note.keywords ? [note.text] : blocksOf(note.text)).map((block) => {
      const terms = termsOf(block);
      const counts = wanted.map(
        (term) => terms.filter((each) => each === term).length + (labels.has(term) ? LABEL_WEIGHT : 0),
      );
      return { note, block, length: terms.length, counts };
    });
  });
  const meanLength = candidates.reduce((sum, { length }) => sum + length, 0) / candidates.length || 1;
  const rarity = wanted.map((_, term) => {
    const holders = candidates.filter(({ counts }) => counts[term]).length;
    return Math.log(1 + (candidates.length - holders + 0.5) / (holders + 0.5));
  });
  return candidates
    .map(({ note, block, length, counts }) => {
      const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / meanLength);
      const score = counts.reduce(
        (sum, count, term) => sum + ((rarity[term] as number) * count) / (count + damping),
        0,
      );
      return { note, block, score };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}
