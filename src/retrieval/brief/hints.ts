import { quoted } from "../../base/text.ts";
import { chunkPassage, type Passage } from "../passage.ts";
import { definitionsOf, filesNamed } from "../routes/exact.ts";
import type { Search } from "../routes/search.ts";

/** A hint that fits many places takes no more of the brief than this. */
const PASSAGES_PER_HINT = 2;

/** What the caller's hints point at: a symbol's definition, or the part of a file or folder that bears on the task. */
export async function hintedPassages(search: Search, hints: readonly string[]): Promise<Passage[]> {
  const passages: Passage[] = [];
  for (const hint of new Set(hints.map((each) => each.trim()))) {
    const found = await passagesFor(search, hint);
    if (found.length === 0) search.job.omit(`The hint ${quoted(hint)} names no file, folder or symbol of the project.`);
    passages.push(...found.slice(0, PASSAGES_PER_HINT));
  }
  return passages;
}

async function passagesFor(search: Search, hint: string): Promise<Passage[]> {
  const { chunks } = await search.ranking();
  const bestWhere = (fits: (path: string) => boolean): Passage[] =>
    chunks
      .filter(({ document }) => fits(document.path))
      .slice(0, PASSAGES_PER_HINT)
      .map(({ document, index }) => chunkPassage(document, index));
  const files = await filesNamed(search, hint);
  const file = files.find(({ path }) => path === hint) ?? files[0];
  if (file) return /:\d/.test(hint) ? [file] : [...bestWhere((path) => path === file.path), file].slice(0, 1);
  const definitions = await definitionsOf(search, hint);
  if (definitions.length > 0) return definitions;
  const isBelow = (path: string): boolean => path.startsWith(`${hint.replace(/^\.\/|\/$/g, "")}/`);
  const first = (await search.corpus()).documents.find(({ path }) => isBelow(path));
  const best = bestWhere(isBelow);
  return best.length === 0 && first ? [chunkPassage(first, 0)] : best;
}
