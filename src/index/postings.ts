// One file's chunks and the terms in them, packed so that a query reads them in place.
//
// They are stored with the file's other facts, by content. So a query counts terms over exactly the files in its scope,
// whatever other branches and worktrees have left in the cache, and across repositories.
import { splitLines } from "../base/text.ts";
import { type Chunk, chunksOf } from "../syntax/chunks.ts";
import type { Definition, FileFacts } from "../syntax/facts.ts";
import { isProse, structureOf } from "../syntax/sections.ts";
import { forEachTerm, termSetOf, wordsOf } from "../syntax/terms.ts";

/** Raise it whenever the same text would give other chunks or terms. */
export const POSTINGS_VERSION = 1;

/** The layout, in 32-bit numbers: the count of chunks and the file's length; each chunk; each posting, sorted by term. */
const HEADER = 2;
const CHUNK = { start: 0, end: 1, owner: 2, traits: 3, size: 4 } as const;
/** A chunk's traits: its length in terms, the words in its name, and flags. */
const TRAIT = { lengthMask: 0xffff, nameShift: 16, nameMask: 0xff, declares: 1 << 24, inTest: 1 << 25 } as const;
/** A posting is a term and its hit: the chunk, where in it the term occurs, and how often. */
const HIT = { chunkShift: 16, name: 1 << 15, context: 1 << 14, member: 1 << 13, commentShift: 6, count: 63 } as const;
const MAX_CHUNKS = 0x10000;

const COMMENT_LINE = /^\s*(?:\/[/*]|\*(?:\s|\/|$)|#(?:[\s#:]|$)|--(?:[\s-]|$)|<!--)/;
const DOCSTRING_QUOTES = /"""|'''/g;
const TEST_MODULE = /^(?:\w+\.)*tests?(?:\.|$)/;

export const chunkOfHit = (hit: number): number => hit >>> HIT.chunkShift;
/** The term is in the name that the chunk declares. */
export const isInName = (hit: number): boolean => (hit & HIT.name) !== 0;
/** The term is in the name of a definition around the chunk. */
export const isInContext = (hit: number): boolean => (hit & HIT.context) !== 0;
/** The term is in the name of a definition that is too small for a chunk of its own. */
export const isInMember = (hit: number): boolean => (hit & HIT.member) !== 0;
export const countInComments = (hit: number): number => (hit >>> HIT.commentShift) & HIT.count;
export const countInCode = (hit: number): number => hit & HIT.count;

export class Postings {
  readonly chunkCount: number;
  /** In terms. */
  readonly length: number;
  private readonly first: number;

  constructor(private readonly numbers: Uint32Array) {
    this.chunkCount = numbers[0] as number;
    this.length = numbers[1] as number;
    this.first = HEADER + this.chunkCount * CHUNK.size;
  }

  chunk(index: number): Chunk {
    const [start, end] = [this.field(index, CHUNK.start), this.field(index, CHUNK.end)];
    return { start, end, owner: this.field(index, CHUNK.owner) - 1, declares: this.has(index, TRAIT.declares) };
  }

  /** The index of the chunk that holds a line, or -1. */
  chunkAt(line: number): number {
    const index = firstWhere(this.chunkCount, (at) => this.field(at, CHUNK.end) >= line);
    return index < this.chunkCount && this.field(index, CHUNK.start) <= line ? index : -1;
  }

  lengthOf(index: number): number {
    return this.field(index, CHUNK.traits) & TRAIT.lengthMask;
  }

  /** How many words are in the name that a chunk declares; 0 if it declares none. */
  nameWordsOf(index: number): number {
    return (this.field(index, CHUNK.traits) >>> TRAIT.nameShift) & TRAIT.nameMask;
  }

  /** Whether a chunk is in a module of tests, as Rust keeps inside source files. */
  isInTest(index: number): boolean {
    return this.has(index, TRAIT.inTest);
  }

  /** How many chunks hold a term. */
  countOf(term: number): number {
    let count = 0;
    this.forEachHit(term, () => count++);
    return count;
  }

  /** Calls `visit` for each chunk that holds a term, in order. */
  forEachHit(term: number, visit: (hit: number) => void): void {
    const { numbers, first } = this;
    const position = firstWhere((numbers.length - first) / 2, (at) => (numbers[first + at * 2 + 1] as number) >= term);
    for (let at = first + position * 2; numbers[at + 1] === term; at += 2) visit(numbers[at] as number);
  }

  private field(index: number, field: number): number {
    return this.numbers[HEADER + index * CHUNK.size + field] as number;
  }

  private has(index: number, flag: number): boolean {
    return (this.field(index, CHUNK.traits) & flag) !== 0;
  }
}

/** Binary search: the first index below `count` that passes a test, which all later ones pass too; else `count`. */
function firstWhere(count: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function packPostings(path: string, text: string, facts: FileFacts): Uint32Array {
  const lines = splitLines(text);
  const definitions = structureOf(path, lines, facts);
  const structured = chunksOf(lines, definitions);
  const chunks = structured.length <= MAX_CHUNKS ? structured : chunksOf(lines, []);
  const isComment = isProse(path) ? lines.map(() => true) : commentLines(lines);
  const namedAt = Map.groupBy(definitions, ({ line }) => line);
  const [table, postings]: [number[], number[]] = [[], []];
  let fileLength = 0;
  for (const [index, chunk] of chunks.entries()) {
    const owner = definitions[chunk.owner];
    const tally = new Tally();
    for (let line = chunk.start; line <= chunk.end; line++) {
      tally.count(lines[line - 1] as string, isComment[line - 1] ? HIT.commentShift : 0);
      for (const named of namedAt.get(line) ?? []) tally.mark(named.shortName, named === owner ? HIT.name : HIT.member);
    }
    if (owner) tally.mark(contextOf(owner, chunk, definitions), HIT.context);
    for (const [term, hit] of tally.hits) postings.push((index << HIT.chunkShift) | hit, term);
    table.push(chunk.start, chunk.end, chunk.owner + 1, traitsOf(chunk, owner, tally.length));
    fileLength += tally.length;
  }
  const numbers = new Uint32Array(HEADER + table.length + postings.length);
  numbers.set([chunks.length, fileLength]);
  numbers.set(table, HEADER);
  numbers.set(postings, HEADER + table.length);
  // Read as one little-endian number, a posting sorts by its term and then by its chunk.
  new BigUint64Array(numbers.buffer, (HEADER + table.length) * 4).sort();
  return numbers;
}

/** The terms of one chunk. */
class Tally {
  readonly hits = new Map<number, number>();
  length = 0;

  count(text: string, shift: number): void {
    forEachTerm(text, (term) => {
      const hit = this.hits.get(term) ?? 0;
      if (((hit >>> shift) & HIT.count) < HIT.count) this.hits.set(term, hit + (1 << shift));
      this.length++;
    });
  }

  mark(name: string, flag: number): void {
    for (const term of termSetOf(name)) this.hits.set(term, (this.hits.get(term) ?? 0) | flag);
  }
}

/** The names around a chunk: those of its containers, and its owner's own when it only continues that. */
function contextOf(owner: Definition, { declares }: Chunk, definitions: readonly Definition[]): string {
  const name = owner.kind === "heading" ? `${definitions[owner.parent]?.name ?? ""} ${owner.name}` : owner.name;
  return declares ? name.slice(0, name.length - owner.shortName.length) : name;
}

function traitsOf({ declares }: Chunk, owner: Definition | undefined, length: number): number {
  const nameWords = declares && owner ? Math.min(wordsOf(owner.shortName).length, TRAIT.nameMask) : 0;
  const inTest = owner && TEST_MODULE.test(owner.kind === "module" ? owner.name : owner.name.replace(/[^.]*$/, ""));
  const flags = (declares ? TRAIT.declares : 0) | (inTest ? TRAIT.inTest : 0);
  return Math.min(length, TRAIT.lengthMask) | (nameWords << TRAIT.nameShift) | flags;
}

/** Judged by how each line starts, which is right often enough for weighing words and needs no grammar. */
function commentLines(lines: readonly string[]): boolean[] {
  let inDocstring = false;
  return lines.map((line) => {
    const quotes = line.match(DOCSTRING_QUOTES)?.length ?? 0;
    const isComment = inDocstring || quotes > 0 || COMMENT_LINE.test(line);
    if (quotes % 2 === 1) inDocstring = !inDocstring;
    return isComment;
  });
}
