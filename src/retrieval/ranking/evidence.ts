// What the index says of a question: BM25F for each chunk and each file, and matches in names. All of it is measured
// as a share of the question's whole weight, with rarity counted over the whole scope, so projects compare fairly.
import type { Job } from "../../base/job.ts";
import { chunkOfHit, countInCode, countInComments, isInContext, isInMember, isInName } from "../../index/postings.ts";
import { type Document, openingChunkOf } from "../documents.ts";
import { type Clue, isOneWord, isWritten } from "./question.ts";

/** What one occurrence of a term counts for. */
const FIELD = { name: 3, member: 1.5, context: 1, comment: 1, code: 1 };
/** BM25's k1 and b. A file that covers more is not much less about each thing in it, so its length counts for less. */
const CHUNK = { saturation: 1.2, lengthWeight: 0.6, shortest: 0.4 };
const FILE = { saturation: 2, lengthWeight: 0.35 };
const DOCUMENTS_PER_BREATH = 256;

export interface WeighedClue extends Clue {
  /** Its weight and rarity, as a share of the question. */
  share: number;
  /** For each document, where the clue's hits start in its postings. */
  starts: Uint32Array;
}

export interface FileEvidence {
  document: Document;
  text: number;
  /** Best `text` first. */
  chunks: ChunkEvidence[];
  /** The `text` of the best chunk in the tests that are named after it. */
  inTests: number;
}

export interface ChunkEvidence {
  index: number;
  text: number;
  /** The share of the question that is in the name it declares. */
  name: number;
  /** How many words of that name the question has. */
  nameWords: number;
  /** The share of the question's own words that it has at all. */
  coverage: number;
}

/** How many files hold each term, and how many there are, when the documents are only a shortlist. */
export interface Census {
  files: number;
  holding: ReadonlyMap<number, number>;
}

export const rarityOf = (holding: number, total: number): number =>
  Math.log(1 + (total - holding + 0.5) / (holding + 0.5));

/** The clues that some document holds, each with its share. */
export async function weighClues(
  job: Job,
  documents: readonly Document[],
  clues: readonly Clue[],
  census?: Census,
): Promise<WeighedClue[]> {
  const chunkCount = documents.reduce((sum, { postings }) => sum + postings.chunkCount, 0);
  const chunksPerFile = chunkCount / documents.length;
  const rarities: number[] = [];
  const found = await locate(job, documents, clues);
  for (const { term, standsFor, files, chunks } of found) {
    // A shortlist was picked for these terms, so it makes them look commoner than they are.
    const holding = (chunks / files) * Math.max(files, census?.holding.get(term) ?? 0);
    const rarity = census?.holding.has(term)
      ? rarityOf(holding, Math.max(holding, census.files * chunksPerFile))
      : rarityOf(chunks, chunkCount);
    // An unusual spelling of a common word is no better a clue than that word.
    rarities.push(chunks === 0 ? 0 : Math.min(rarity, rarities[standsFor ?? -1] || Infinity));
  }
  const weighed = found.map((clue, index) => ({ ...clue, share: clue.weight * (rarities[index] as number) }));
  const whole = sharesOf(weighed.filter(isWritten)) || sharesOf(weighed);
  return weighed.filter(({ share }) => share > 0).map((clue) => ({ ...clue, share: clue.share / whole }));
}

/** Looks up all the clues in one document before the next, while its postings are in the processor's cache. */
async function locate(job: Job, documents: readonly Document[], clues: readonly Clue[]) {
  const found = clues.map((clue) => ({ ...clue, starts: new Uint32Array(documents.length), files: 0, chunks: 0 }));
  const lookUp = (from: number): void => {
    for (let position = from; position < Math.min(documents.length, from + DOCUMENTS_PER_BREATH); position++) {
      const { postings, nameTerms, noteTerms } = documents[position] as Document;
      for (const clue of found) {
        const start = postings.find(clue.term);
        if (start === 0 && !nameTerms.has(clue.term) && !noteTerms?.has(clue.term)) continue;
        clue.starts[position] = start;
        clue.chunks += postings.countFrom(start) || 1;
        clue.files++;
      }
    }
  };
  for (let from = 0; from < documents.length; from += DOCUMENTS_PER_BREATH) {
    lookUp(from);
    await job.breathe();
  }
  return found;
}

export function sharesOf(clues: readonly WeighedClue[]): number {
  return clues.reduce((sum, { share }) => sum + share, 0);
}

/** The documents that hold any clue, in their text, their file name or their annotation. */
export async function gatherEvidence(
  job: Job,
  documents: readonly Document[],
  clues: readonly WeighedClue[],
): Promise<FileEvidence[]> {
  const total = (of: (document: Document) => number): number => documents.reduce((sum, each) => sum + of(each), 0);
  const length = Math.max(
    1,
    total(({ postings }) => postings.length),
  );
  const average = { file: length / documents.length, chunk: length / total(({ postings }) => postings.chunkCount) };
  const found: FileEvidence[] = [];
  for (const [position, document] of documents.entries()) {
    const evidence = evidenceIn(document, position, clues, average);
    if (evidence) found.push(evidence);
    if (position % DOCUMENTS_PER_BREATH === 0) await job.breathe();
  }
  creditTests(found);
  return found;
}

function evidenceIn(
  document: Document,
  position: number,
  clues: readonly WeighedClue[],
  average: { file: number; chunk: number },
): FileEvidence | undefined {
  const { postings, nameTerms, noteTerms } = document;
  const chunks = new Map<number, ChunkEvidence>();
  let text = 0;
  for (const clue of clues) {
    const start = clue.starts[position] as number;
    if (start === 0) continue;
    let inFile = 0;
    for (let nth = postings.countFrom(start) - 1; nth >= 0; nth--) {
      const hit = postings.hitAt(start, nth);
      const index = chunkOfHit(hit);
      const chunk = chunks.getOrInsertComputed(index, noEvidence);
      const inBody = countInComments(hit) * FIELD.comment + countInCode(hit) * FIELD.code;
      const inNames = (isInName(hit) ? FIELD.name : 0) + (isInMember(hit) ? FIELD.member : 0);
      const length = Math.max(CHUNK.shortest, postings.lengthOf(index) / average.chunk);
      const count = inNames + (isInContext(hit) ? FIELD.context : 0) + inBody / damping(CHUNK, length);
      chunk.text += clue.share * saturated(CHUNK, count);
      if (isWritten(clue)) chunk.coverage += clue.share;
      if (isInName(hit)) chunk.name += clue.share;
      if (isInName(hit) && isOneWord(clue)) chunk.nameWords++;
      if (!postings.isInTest(index)) inFile += inBody + (inNames > 0 ? FIELD.name : 0);
    }
    text += clue.share * saturated(FILE, inFile / damping(FILE, postings.length / average.file));
  }
  if (chunks.size === 0) {
    if (!clues.some(({ term }) => nameTerms.has(term) || noteTerms?.has(term))) return undefined;
    chunks.getOrInsertComputed(openingChunkOf(document), noEvidence);
  }
  return {
    document,
    text,
    chunks: [...chunks.values()].sort((a, b) => b.text - a.text || a.index - b.index),
    inTests: 0,
  };
}

const noEvidence = (index: number): ChunkEvidence => ({ index, text: 0, name: 0, nameWords: 0, coverage: 0 });

const damping = ({ lengthWeight }: typeof FILE, length: number): number => 1 - lengthWeight + lengthWeight * length;

const saturated = ({ saturation }: typeof FILE, count: number): number => count / (count + saturation);

function creditTests(files: readonly FileEvidence[]): void {
  const best = new Map<string, number>();
  for (const { document, chunks } of files) {
    if (document.role === "test")
      best.set(document.subject, Math.max(best.get(document.subject) ?? 0, chunks[0]?.text ?? 0));
  }
  for (const file of files) if (file.document.role === "source") file.inTests = best.get(file.document.subject) ?? 0;
}
