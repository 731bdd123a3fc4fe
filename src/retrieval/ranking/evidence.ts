// What the index says of a question: BM25F for each chunk and each file, and matches in names. All of it is measured
// as a share of the question's whole weight, with rarity counted over the whole scope, so projects compare fairly.
import type { Job } from "../../base/job.ts";
import { chunkOfHit, countInCode, countInComments, isInContext, isInMember, isInName } from "../../index/postings.ts";
import { type Document, openingChunkOf } from "../documents.ts";
import { isOneWord, isWritten, type QueryTerm } from "./question.ts";

/** What one occurrence of a term counts for. */
const FIELD = { name: 3, member: 1.5, context: 1, comment: 1, code: 1 };
/** BM25's k1 and b. A file that covers more is not much less about each thing in it, so its length counts for less. */
const CHUNK = { saturation: 1.2, lengthWeight: 0.6, shortest: 0.4 };
const FILE = { saturation: 2, lengthWeight: 0.35 };
const DOCUMENTS_PER_BREATH = 256;

export interface WeighedQueryTerm extends QueryTerm {
  /** Its weight and rarity, as a share of the question. */
  share: number;
  /** For each document, where the query term's hits start in its postings. */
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
  /** The share of them that is in its name, or in those of the definitions around it. */
  qualifiedName: number;
}

/** How many files hold each term, and how many there are, when the documents are only a shortlist. */
export interface DocumentFrequencies {
  files: number;
  holding: ReadonlyMap<number, number>;
}

export const rarityOf = (holding: number, total: number): number =>
  Math.log(1 + (total - holding + 0.5) / (holding + 0.5));

/** The query terms that some document holds, each with its share. */
export async function weighQueryTerms(
  job: Job,
  documents: readonly Document[],
  queryTerms: readonly QueryTerm[],
  frequencies?: DocumentFrequencies,
): Promise<WeighedQueryTerm[]> {
  const chunkCount = documents.reduce((sum, { postings }) => sum + postings.chunkCount, 0);
  const chunksPerFile = chunkCount / documents.length;
  const rarities: number[] = [];
  const found = await locate(job, documents, queryTerms);
  for (const { term, standsFor, files, chunks } of found) {
    // A shortlist was picked for these terms, so it makes them look commoner than they are.
    const holding = (chunks / files) * Math.max(files, frequencies?.holding.get(term) ?? 0);
    const rarity = frequencies?.holding.has(term)
      ? rarityOf(holding, Math.max(holding, frequencies.files * chunksPerFile))
      : rarityOf(chunks, chunkCount);
    // An unusual spelling of a common word is no better a query term than that word.
    rarities.push(chunks === 0 ? 0 : Math.min(rarity, rarities[standsFor ?? -1] || Infinity));
  }
  const weighed = found.map((queryTerm, index) => ({
    ...queryTerm,
    share: queryTerm.weight * (rarities[index] as number),
  }));
  const whole = sharesOf(weighed.filter(isWritten)) || sharesOf(weighed);
  return weighed
    .filter(({ share }) => share > 0)
    .map((queryTerm) => ({ ...queryTerm, share: queryTerm.share / whole }));
}

/** Looks up all the query terms in one document before the next, while its postings are in the processor's cache. */
async function locate(job: Job, documents: readonly Document[], queryTerms: readonly QueryTerm[]) {
  const found = queryTerms.map((queryTerm) => ({
    ...queryTerm,
    starts: new Uint32Array(documents.length),
    files: 0,
    chunks: 0,
  }));
  const lookUp = (from: number): void => {
    for (let position = from; position < Math.min(documents.length, from + DOCUMENTS_PER_BREATH); position++) {
      const { postings, nameTerms, noteTerms } = documents[position] as Document;
      for (const queryTerm of found) {
        const start = postings.find(queryTerm.term);
        if (start === 0 && !nameTerms.has(queryTerm.term) && !noteTerms?.has(queryTerm.term)) continue;
        queryTerm.starts[position] = start;
        queryTerm.chunks += postings.countFrom(start) || 1;
        queryTerm.files++;
      }
    }
  };
  for (let from = 0; from < documents.length; from += DOCUMENTS_PER_BREATH) {
    lookUp(from);
    await job.yieldIfDue();
  }
  return found;
}

export function sharesOf(queryTerms: readonly WeighedQueryTerm[]): number {
  return queryTerms.reduce((sum, { share }) => sum + share, 0);
}

/** The documents that hold any query term, in their text, their file name or their annotation. */
export async function gatherEvidence(
  job: Job,
  documents: readonly Document[],
  queryTerms: readonly WeighedQueryTerm[],
): Promise<FileEvidence[]> {
  const total = (of: (document: Document) => number): number => documents.reduce((sum, each) => sum + of(each), 0);
  const length = Math.max(
    1,
    total(({ postings }) => postings.length),
  );
  const average = { file: length / documents.length, chunk: length / total(({ postings }) => postings.chunkCount) };
  const found: FileEvidence[] = [];
  for (const [position, document] of documents.entries()) {
    const evidence = evidenceIn(document, position, queryTerms, average);
    if (evidence) found.push(evidence);
    if (position % DOCUMENTS_PER_BREATH === 0) await job.yieldIfDue();
  }
  creditTests(found);
  return found;
}

function evidenceIn(
  document: Document,
  position: number,
  queryTerms: readonly WeighedQueryTerm[],
  average: { file: number; chunk: number },
): FileEvidence | undefined {
  const { postings, nameTerms, noteTerms } = document;
  const chunks = new Map<number, ChunkEvidence>();
  let text = 0;
  for (const queryTerm of queryTerms) {
    const start = queryTerm.starts[position] as number;
    if (start === 0) continue;
    let inFile = 0;
    for (let nth = postings.countFrom(start) - 1; nth >= 0; nth--) {
      const hit = postings.hitAt(start, nth);
      const index = chunkOfHit(hit);
      // A preamble speaks for its file, but is never a hit.
      const chunk = postings.isPreamble(index) ? noEvidence(index) : chunks.getOrInsertComputed(index, noEvidence);
      const inBody = countInComments(hit) * FIELD.comment + countInCode(hit) * FIELD.code;
      const inNames = (isInName(hit) ? FIELD.name : 0) + (isInMember(hit) ? FIELD.member : 0);
      const length = Math.max(CHUNK.shortest, postings.lengthOf(index) / average.chunk);
      const count = inNames + (isInContext(hit) ? FIELD.context : 0) + inBody / damping(CHUNK, length);
      chunk.text += queryTerm.share * saturated(CHUNK, count);
      if (isWritten(queryTerm)) chunk.coverage += queryTerm.share;
      if (isWritten(queryTerm) && (isInName(hit) || isInContext(hit))) chunk.qualifiedName += queryTerm.share;
      if (isInName(hit)) chunk.name += queryTerm.share;
      if (isInName(hit) && isOneWord(queryTerm)) chunk.nameWords++;
      if (!postings.isInTest(index)) inFile += inBody + (inNames > 0 ? FIELD.name : 0);
    }
    text += queryTerm.share * saturated(FILE, inFile / damping(FILE, postings.length / average.file));
  }
  if (chunks.size === 0) {
    if (!queryTerms.some(({ term }) => nameTerms.has(term) || noteTerms?.has(term))) return undefined;
    const opening = openingChunkOf(document);
    if (opening === undefined) return undefined;
    chunks.set(opening, noEvidence(opening));
  }
  return {
    document,
    text,
    chunks: [...chunks.values()].sort((a, b) => b.text - a.text || a.index - b.index),
    inTests: 0,
  };
}

const noEvidence = (index: number): ChunkEvidence => ({
  index,
  text: 0,
  name: 0,
  nameWords: 0,
  coverage: 0,
  qualifiedName: 0,
});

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
