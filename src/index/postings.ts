// One file's chunks and the terms in them, packed so that a query reads them in place.
//
// They are stored with the file's other facts, by content. So a query counts terms over exactly the files in its scope,
// whatever other branches and worktrees have left in the cache, and across repositories.
import type { Chunk } from "../syntax/chunks.ts";

/** The layout, in 32-bit numbers: the count of chunks and the file's length; each chunk; each posting, sorted by term. */
export const HEADER = 2;
const CHUNK = { start: 0, end: 1, owner: 2, traits: 3, size: 4 } as const;
/** A chunk's traits: its length in terms, the words in its name, and flags. */
export const TRAIT = {
  lengthMask: 0xffff,
  nameShift: 16,
  nameMask: 0xff,
  declares: 1 << 24,
  inTest: 1 << 25,
  isPreamble: 1 << 26,
  inFunction: 1 << 27,
} as const;
/** A posting is a term and its hit: the chunk, where in it the term occurs, and how often. */
export const HIT = {
  chunkShift: 16,
  name: 1 << 15,
  context: 1 << 14,
  member: 1 << 13,
  commentShift: 6,
  count: 63,
} as const;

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

  /** Postings of the same chunks, with no terms. */
  get chunkTable(): Uint32Array {
    return this.numbers.subarray(0, this.first);
  }

  chunk(index: number): Chunk {
    const [start, end] = [this.field(index, CHUNK.start), this.field(index, CHUNK.end)];
    return { start, end, owner: this.field(index, CHUNK.owner) - 1, declares: this.has(index, TRAIT.declares) };
  }

  /** The index of the chunk that holds a line, or -1. */
  chunkAt(line: number): number {
    const index = firstAtLeast(this.numbers, HEADER + CHUNK.end, CHUNK.size, this.chunkCount, line);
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

  isInFunction(index: number): boolean {
    return this.has(index, TRAIT.inFunction);
  }

  /** Whether a chunk is imports or a licence, which name everything and explain nothing. */
  isPreamble(index: number): boolean {
    return this.has(index, TRAIT.isPreamble);
  }

  /** Where a term's hits start; 0 if it has none. This is the inner loop of a query. */
  find(term: number): number {
    const { numbers, first } = this;
    const start = first + firstAtLeast(numbers, first + 1, 2, (numbers.length - first) >>> 1, term) * 2;
    return this.holds(start, term) ? start : 0;
  }

  /** How many hits a term has, one for each chunk that holds it, from where `find` says they start. */
  countFrom(start: number): number {
    if (start === 0) return 0;
    const term = this.numbers[start + 1] as number;
    let count = 1;
    while (this.holds(start + count * 2, term)) count++;
    return count;
  }

  hitAt(start: number, nth: number): number {
    return this.numbers[start + nth * 2] as number;
  }

  /** Visits each term once, with how often the file has it. A place in a name counts as a further occurrence. */
  forEachTerm(visit: (term: number, count: number) => void): void {
    const { numbers } = this;
    let count = 0;
    for (let position = this.first; position < numbers.length; position += 2) {
      const hit = numbers[position] as number;
      const term = numbers[position + 1] as number;
      count += countInCode(hit) + countInComments(hit) + (hit & (HIT.name | HIT.member) ? 1 : 0);
      if (this.holds(position + 2, term)) continue;
      visit(term, count);
      count = 0;
    }
  }

  private holds(position: number, term: number): boolean {
    return position < this.numbers.length && this.numbers[position + 1] === term;
  }

  private field(index: number, field: number): number {
    return this.numbers[HEADER + index * CHUNK.size + field] as number;
  }

  private has(index: number, flag: number): boolean {
    return (this.field(index, CHUNK.traits) & flag) !== 0;
  }
}

/** Binary search among `count` sorted numbers that start at `offset` and lie `stride` apart; `count` if all are less. */
function firstAtLeast(numbers: Uint32Array, offset: number, stride: number, count: number, least: number): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((numbers[offset + middle * stride] as number) >= least) high = middle;
    else low = middle + 1;
  }
  return low;
}
