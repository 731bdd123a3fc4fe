// Exact search: the files that a path names, the definitions of a name, then every place that has the text.

import { firstFew } from "../../base/text.ts";
import { literalPattern } from "../../files/ripgrep/pattern.ts";
import { compareKeys, KIND_ORDER, roleOrder } from "../../index/importance.ts";
import type { FileHits } from "../../search/hits.ts";
import { searchText, type TextQuery } from "../../search/text-search.ts";
import { type FoundSymbol, findSymbols } from "../../symbols/find.ts";
import type { Document } from "../documents.ts";
import { chunkPassage, overlap, type Passage } from "../passage.ts";
import { rankedAlone } from "../ranking/rank.ts";
import { fileKey, isInScope } from "../scope.ts";
import type { Search } from "./search.ts";
import { isIdentifier } from "./shape.ts";

const BEST_FILES = 40;
/** Shown around a line in a file that has no chunks. */
const LINES_AROUND = 2;
const OPENING_LINES = 80;
/** How many chunks are read to see whether a sentence is a message in the source. */
const CHUNKS_PROBED = 8;
/** In words. */
const SHORTEST_MESSAGE = 3;
const QUESTION = /^(?:how|what|where|when|why|which|who)\b/i;

export async function exactPassages(search: Search, text: string): Promise<Passage[]> {
  const named = [...(await filesNamed(search, text)), ...(await definitionsOf(search, text))];
  const shown = Map.groupBy(named, fileKey);
  const isShown = (mention: Passage): boolean =>
    shown.get(fileKey(mention))?.some((passage) => overlap(passage, mention)) ?? false;
  const mentions = (await mentionsOf(search, text)).filter((mention) => !isShown(mention));
  // Beside a definition, a mention needs only its own line.
  return [...named, ...(named.length > 0 ? mentions.map((mention) => ({ ...mention, strength: 0 })) : mentions)];
}

/** Whether source code defines a plain word, as more than a member or a module. */
export async function isDefined(search: Search, word: string): Promise<boolean> {
  const { documents } = await search.corpus();
  return documents.some(
    ({ role, content }) =>
      role === "source" && content.definitionsNamed(word).some(({ kind }) => KIND_ORDER[kind] < KIND_ORDER.field),
  );
}

/** Whether a sentence stands word for word in the source, as an error message does. A short one must be inside quotes. */
export async function isMessage(search: Search, text: string): Promise<boolean> {
  const words = text.split(/\s+/).length;
  if (words < SHORTEST_MESSAGE || text.includes("\n") || QUESTION.test(text)) return false;
  const holdsIt = (line: string): boolean => {
    const at = line.indexOf(text);
    const isQuoted = ['"', "'", "`"].some((quote) => line.slice(0, at).split(quote).length % 2 === 0);
    return at >= 0 && (isQuoted || words > SHORTEST_MESSAGE);
  };
  const { chunks } = await search.ranking();
  const complete = chunks.filter(({ coverage, document }) => coverage > 0.999 && document.role === "source");
  return complete
    .slice(0, CHUNKS_PROBED)
    .some(({ document, index }) => search.texts.linesIn(chunkPassage(document, index))?.some(holdsIt));
}

/** `src/cart.ts`, `cart.ts` or `cart.ts:40`. */
export async function filesNamed(search: Search, text: string): Promise<Passage[]> {
  const [, spelled = text, line] = /^(.*?):(\d+)(?:[-:]\d+)?$/.exec(text) ?? [];
  const tail = `/${spelled.replaceAll("\\", "/").replace(/^\.?\//, "")}`;
  if (!/[./]|^[A-Z]\w*file$/.test(spelled)) return [];
  const files = search.sets.flatMap(({ project, files }) =>
    files.filter(({ path }) => `${project.path}/${path}`.endsWith(tail)).map(({ path }) => ({ project, path })),
  );
  const documents = await documentsByKey(search);
  return files
    .sort((a, b) => roleOrder(a.path) - roleOrder(b.path) || a.path.length - b.path.length)
    .map((file) =>
      line
        ? passageAt(file, documents.get(fileKey(file)), Math.max(1, Number(line)))
        : { ...file, start: 1, end: OPENING_LINES, anchor: 1 },
    );
}

export async function definitionsOf(search: Search, name: string): Promise<Passage[]> {
  if (!isIdentifier(name)) return [];
  const { job, workspace, sets } = search;
  const scores = new Map<string, number>();
  for (const { document, score } of (await search.ranking()).chunks) scores.getOrInsert(fileKey(document), score);
  const found = await findSymbols(job, workspace, { projects: sets.map(({ project }) => project), name });
  const kept = found.filter(
    ({ match, project, path, definition }) =>
      match === "exact" && definition.kind !== "heading" && isInScope(sets, project, path),
  );
  const keyed = [...Map.groupBy(kept, fileKey)].flatMap(([file, symbols]) =>
    symbols.map((symbol, place) => ({ symbol, key: [...importanceOf(symbol, place), -(scores.get(file) ?? 0)] })),
  );
  keyed.sort((a, b) => compareKeys(a.key, b.key));
  return keyed.map(({ symbol: { project, path, hash, definition } }) => {
    return {
      project,
      path,
      hash,
      start: definition.start,
      end: definition.end,
      owner: definition,
      anchor: definition.line,
    };
  });
}

/** Source first; then one definition of each file before a second of any. */
function importanceOf({ path, definition }: FoundSymbol, placeInFile: number): number[] {
  return [roleOrder(path), placeInFile, KIND_ORDER[definition.kind], Number(!definition.exported)];
}

/** One passage for each chunk that has the text, in the order of the ranking. */
async function mentionsOf(search: Search, text: string): Promise<Passage[]> {
  const { chunks } = await search.ranking();
  const documents = await documentsByKey(search);
  const passages = new Map<string, Passage>();
  const keyOf = (passage: Passage): string => `${fileKey(passage)}\0${String(passage.start).padStart(9)}`;
  const inPreambles = new Set<string>();
  for (const file of await linesWith(search, text)) {
    for (const [line] of file.lines) {
      const document = documents.get(fileKey(file));
      const chunk = document?.postings.chunkAt(line) ?? -1;
      if (chunk >= 0 && document?.postings.isPreamble(chunk)) inPreambles.add(file.path);
      else {
        const passage = passageAt(file, document, line);
        passages.getOrInsert(keyOf(passage), passage);
      }
    }
  }
  if (passages.size === 0 && inPreambles.size > 0)
    search.job.omit(
      `Only imports or licence headers have the text, in ${firstFew([...inPreambles])}; \`search\` lists them.`,
    );
  const files = new Set(passages.values().map(({ path }) => path));
  const mentioning = chunks.flatMap((chunk) => {
    const key = files.has(chunk.document.path) ? keyOf(chunkPassage(chunk.document, chunk.index)) : "";
    const passage = passages.get(key);
    passages.delete(key);
    return passage ? [{ ...chunk, passage }] : [];
  });
  const ranked = rankedAlone(mentioning).map(({ passage, score, explain }) => ({
    ...passage,
    explain: () => ({ score, ...explain() }),
  }));
  const rest = [...passages].sort(([a, x], [b, y]) => roleOrder(x.path) - roleOrder(y.path) || (a < b ? -1 : 1));
  return [...ranked, ...rest.map(([, passage]) => passage)];
}

/** Past `mention_lines`, mentions are taken from the best-ranked files alone. */
async function linesWith(search: Search, text: string): Promise<FileHits[]> {
  const { job, workspace, sets } = search;
  const find = (limit: number, filter?: TextQuery["filter"]): ReturnType<typeof searchText> =>
    searchText(job, workspace, { query: patternFor(text), sets, filter, limit });
  const all = await find(job.limits.mention_lines);
  if (!all.truncated) return all.files;
  job.omit(
    `Over ${job.limits.mention_lines} lines have the text, so "matched" counts only some of them; search lists the rest.`,
  );
  const ranked = new Set((await search.ranking()).chunks.map(({ document }) => document.path));
  const best = new Set(ranked.values().take(BEST_FILES));
  return best.size > 0 ? (await find(job.limits.mention_lines * 10, (path) => best.has(path))).files : all.files;
}

/** An identifier matches only as a whole word. Text of several lines is found by its longest. */
function patternFor(text: string): string {
  if (isIdentifier(text)) {
    const name = text.replace(/\(\)$/, "");
    return `${/^\w/.test(name) ? "(?-u:\\b)" : ""}${literalPattern(name)}${/\w$/.test(name) ? "(?-u:\\b)" : ""}`;
  }
  const lines = text.split(/[\0\r\n]/).map((line) => line.trim());
  return literalPattern(lines.reduce((longest, line) => (line.length > longest.length ? line : longest)));
}

function passageAt(
  { project, path }: Pick<Passage, "project" | "path">,
  document: Document | undefined,
  line: number,
): Passage {
  const index = document?.postings.chunkAt(line) ?? -1;
  if (document && index >= 0) return { ...chunkPassage(document, index), anchor: line };
  return { project, path, start: Math.max(1, line - LINES_AROUND), end: line + LINES_AROUND, anchor: line };
}

async function documentsByKey(search: Search): Promise<Map<string, Document>> {
  return new Map((await search.corpus()).documents.map((document) => [fileKey(document), document]));
}
