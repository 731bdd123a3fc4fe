// Finds where a pasted message is written, though its values are filled in and so no line has its exact text.

import { roleOf } from "../../syntax/file-role.ts";
import { wordsOf } from "../../syntax/terms.ts";
import { chunkPassage, overlap, type Passage } from "../passage.ts";
import { exactPassages } from "./exact.ts";
import type { Search } from "./search.ts";

const FILES_READ = 5;
const CLAUSES_SOUGHT = 3;
/** Values are often rare words, which weigh much. */
const LEAST_COVERAGE = 0.35;
/** Fewer words in a row also turn up by chance. */
const LEAST_WORDS = 4;
/** A string is part of the message when this share of its words are, in order. */
const STRING_SHARE = 0.8;
/** The rest of a message is taken for values and a logger's prefix. */
const MESSAGE_SHARE = 0.5;
/** The condition that leads to a message says more than what follows it. */
const LINES = { before: 12, after: 4 };
const LONGEST_LINE = 500;

const STRING = /(["'`])((?:\\.|(?!\1)[^\\])*)\1/g;
const PLACEHOLDER = /[$#]?\{[^{}]*\}|\\\([^)]*\)|%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]|\$\w+|\\[a-z]/g;
const PROSE_LINE = /^\s*(?:\/[/*]|\*|#\s|--\s)|"""|'''/;

/** The places in the source whose strings make up the text. */
export async function messagePassages(search: Search, text: string): Promise<Passage[]> {
  const whole = await wholePassages(search, text);
  const cause = text.includes("\n") ? undefined : text.split(/: +/).slice(1).at(-1);
  // A long prefix can pass for the whole message, though its cause is written elsewhere.
  const causes = cause ? await wholePassages(search, cause) : [];
  const wrappers = whole.length > 0 ? whole : await clausePassages(search, text);
  const isNew = (passage: Passage): boolean => !wrappers.some((other) => overlap(other, passage));
  return [...causes.filter(isNew), ...wrappers];
}

/** A wrapped error, `loading config: no such site: x`, has a clause from each place that it passed. The last is its cause. */
async function clausePassages(search: Search, text: string): Promise<Passage[]> {
  const clauses = text.split(/: +/).map((clause) => clause.trim());
  if (clauses.length < 2 || text.includes("\n")) return [];
  const passages: Passage[] = [];
  for (const clause of clauses
    .filter((each) => /^\S+ \S+ \S/.test(each))
    .slice(-CLAUSES_SOUGHT)
    .reverse()) {
    for (const passage of (await exactPassages(search, clause)).slice(0, FILES_READ)) {
      if (roleOf(passage.path) !== "source") continue;
      const at = search.texts.linesIn(passage)?.findIndex((line) => startsString(line, clause)) ?? -1;
      if (at >= 0) passages.push(around(passage, passage.start + at));
    }
  }
  return passages;
}

const startsString = (line: string, clause: string): boolean =>
  !PROSE_LINE.test(line) && [...line.matchAll(STRING)].some(([, , string]) => string?.startsWith(clause));

function around(passage: Passage, anchor: number): Passage {
  const [start, end] = [Math.max(passage.start, anchor - LINES.before), Math.min(passage.end, anchor + LINES.after)];
  return { ...passage, start, end, anchor };
}

async function wholePassages(search: Search, text: string): Promise<Passage[]> {
  const words = wordsOf(text);
  if (words.length < LEAST_WORDS) return [];
  const { chunks } = await search.ranking();
  const likely = chunks
    .filter(({ coverage, document }) => coverage >= LEAST_COVERAGE && document.role === "source")
    .sort((a, b) => b.coverage - a.coverage);
  const byFile = Map.groupBy(likely, ({ document }) => document);
  return [...byFile.values().take(FILES_READ)].flat().flatMap(({ document, index, explain, score }) => {
    if (document.postings.isInTest(index)) return [];
    const passage = chunkPassage(document, index);
    const lines = search.texts.linesIn(passage) ?? [];
    const shared = lines.map((line) => sharedWords(line, words));
    // A message may be continued on the next line.
    const sizes = shared.map((own, at) => (own.length > 0 ? new Set([...own, ...(shared[at + 1] ?? [])]).size : 0));
    const most = Math.max(0, ...sizes);
    if (most < Math.max(LEAST_WORDS, words.length * MESSAGE_SHARE)) return [];
    return [{ ...around(passage, passage.start + sizes.indexOf(most)), explain: () => ({ score, ...explain() }) }];
  });
}

/** The positions among `words` of those that a line's strings supply. */
function sharedWords(line: string, words: readonly string[]): number[] {
  if (line.length > LONGEST_LINE || PROSE_LINE.test(line)) return [];
  return [...line.matchAll(STRING)].flatMap(([, , string = ""]) => {
    const own = wordsOf(string.replace(PLACEHOLDER, " "));
    const positions: number[] = [];
    for (const word of own) {
      const position = words.indexOf(word, (positions.at(-1) ?? -1) + 1);
      if (position >= 0) positions.push(position);
    }
    // A key or a name is no message.
    return /\S\s+\S/.test(string) && positions.length >= own.length * STRING_SHARE ? positions : [];
  });
}
