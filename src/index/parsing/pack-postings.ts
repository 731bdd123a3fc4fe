import { splitLines } from "../../base/text.ts";
import { type Definition, type FileFacts, isCallable } from "../../languages/shared/facts.ts";
import { type Chunk, chunksOf } from "../../syntax/chunks.ts";
import { isProse } from "../../syntax/file-role.ts";
import { preambleLines } from "../../syntax/preamble.ts";
import { structureOf } from "../../syntax/sections.ts";
import { scanTerms } from "../../syntax/term-scanner.ts";
import { wordsOf } from "../../syntax/terms.ts";
import { HEADER, HIT, TRAIT } from "../postings.ts";

const MAX_CHUNKS = 2 ** (32 - HIT.chunkShift);
const COMMENT_LINE = /^\s*(?:\/[/*]|\*(?:\s|\/|$)|#(?:[\s#:]|$)|--(?:[\s-]|$)|<!--)/;
const DOCSTRING_QUOTES = /"""|'''/g;
const TEST_ATTRIBUTE = /#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test[\](])/;
const TEST_MODULE = /^(?:\w+\.)*tests?(?:\.|$)/;

/** A file's chunks and terms, as `Postings` reads them. */
export function packPostings(path: string, text: string, facts: FileFacts): Uint32Array {
  const lines = splitLines(text);
  const definitions = structureOf(path, lines, facts);
  const isPreamble = isProse(path) ? [] : preambleLines(lines, facts);
  const structured = chunksOf(lines, definitions, isPreamble);
  const chunks = structured.length <= MAX_CHUNKS ? structured : chunksOf(lines, []);
  const isComment = isProse(path) ? lines.map(() => true) : commentLines(lines);
  const namedAt = Map.groupBy(definitions, ({ line }) => line);
  const counter = new TermCounter();
  const table: number[] = [];
  for (const [index, chunk] of chunks.entries()) {
    const owner = definitions[chunk.owner];
    const lengthBefore = counter.length;
    counter.begin(index);
    for (let line = chunk.start; line <= chunk.end; line++) {
      counter.count(lines[line - 1] as string, isComment[line - 1] ? HIT.commentShift : 0);
      for (const named of namedAt.get(line) ?? [])
        counter.mark(named.shortName, named === owner ? HIT.name : HIT.member);
    }
    if (owner) counter.mark(contextOf(owner, chunk, definitions), HIT.context);
    const traits =
      (owner ? traitsOf(chunk, owner, definitions) : 0) |
      (isCallable(owner) ? TRAIT.inFunction : 0) |
      (chunks === structured && isPreamble[chunk.start - 1] ? TRAIT.isPreamble : 0);
    table.push(
      chunk.start,
      chunk.end,
      chunk.owner + 1,
      traits | Math.min(counter.length - lengthBefore, TRAIT.lengthMask),
    );
  }
  const numbers = new Uint32Array(HEADER + table.length + counter.postings.length);
  numbers.set([chunks.length, counter.length]);
  numbers.set(table, HEADER);
  numbers.set(counter.postings, HEADER + table.length);
  // Read as one little-endian number, a posting sorts by its term and then by its chunk.
  new BigUint64Array(numbers.buffer, (HEADER + table.length) * 4).sort();
  return numbers;
}

/** Counts terms, chunk after chunk. */
class TermCounter {
  /** Each hit, then its term. */
  readonly postings: number[] = [];
  length = 0;
  /** For each term, the position of its latest hit. */
  private readonly latest = new Map<number, number>();
  private chunk = 0;
  private chunkPosition = 0;
  private shift = 0;

  begin(chunk: number): void {
    this.chunk = chunk;
    this.chunkPosition = this.postings.length;
  }

  count(text: string, shift: number): void {
    this.shift = shift;
    scanTerms(text, this.countTerms);
  }

  mark(name: string, flag: number): void {
    scanTerms(name, (terms) => {
      for (const term of terms) {
        const position = this.positionOf(term);
        this.postings[position] = (this.postings[position] as number) | flag;
      }
    });
  }

  private readonly countTerms = (terms: Int32Array): void => {
    const { postings, shift } = this;
    for (let at = 0; at < terms.length; at++) {
      const position = this.positionOf(terms[at] as number);
      const hit = postings[position] as number;
      if (((hit >>> shift) & HIT.count) < HIT.count) postings[position] = hit + (1 << shift);
    }
    this.length += terms.length;
  };

  private positionOf(term: number): number {
    const latest = this.latest.get(term) ?? -1;
    if (latest >= this.chunkPosition) return latest;
    this.latest.set(term, this.postings.length);
    return this.postings.push(this.chunk << HIT.chunkShift, term) - 2;
  }
}

/** The names around a chunk: those of its containers, and its owner's own when it only continues that. */
function contextOf(owner: Definition, { declares }: Chunk, definitions: readonly Definition[]): string {
  const name = owner.kind === "heading" ? `${definitions[owner.parent]?.name ?? ""} ${owner.name}` : owner.name;
  return declares ? name.slice(0, name.length - owner.shortName.length) : name;
}

function traitsOf({ declares }: Chunk, owner: Definition, definitions: readonly Definition[]): number {
  const { name, shortName, kind } = owner;
  let isInTest = TEST_MODULE.test(kind === "module" ? name : name.slice(0, -shortName.length));
  for (let around: Definition | undefined = owner; around && !isInTest; around = definitions[around.parent])
    isInTest = TEST_ATTRIBUTE.test(around.decorators ?? "");
  const inTest = isInTest ? TRAIT.inTest : 0;
  if (!declares) return inTest;
  return inTest | TRAIT.declares | (Math.min(wordsOf(shortName).length, TRAIT.nameMask) << TRAIT.nameShift);
}

/** Which lines are comments, judged by how they start. That needs no grammar, and is exact enough for weighing words. */
function commentLines(lines: readonly string[]): boolean[] {
  let inDocstring = false;
  return lines.map((line) => {
    const quotes = line.match(DOCSTRING_QUOTES)?.length ?? 0;
    const isComment = inDocstring || quotes > 0 || COMMENT_LINE.test(line);
    if (quotes % 2 === 1) inDocstring = !inDocstring;
    return isComment;
  });
}
