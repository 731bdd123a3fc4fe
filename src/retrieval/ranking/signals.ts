// Every reason for one chunk to rank above another. A score is the sum of the gains, times each factor.
import type { FileRole } from "../../syntax/file-role.ts";
import type { Document } from "../documents.ts";
import { type ChunkEvidence, type FileEvidence, sharesOf, type WeighedQueryTerm } from "./evidence.ts";
import { isOneWord, type Question } from "./question.ts";

export interface Inquiry extends Omit<Question, "queryTerms"> {
  queryTerms: readonly WeighedQueryTerm[];
}

export type FileSignal = (file: FileEvidence, inquiry: Inquiry) => number;
export type ChunkSignal = (chunk: ChunkEvidence, file: FileEvidence, inquiry: Inquiry) => number;

const WEIGHT = {
  text: 0.6,
  definition: 0.35,
  file: 1,
  agreement: 0.15,
  fileName: 1.3,
  wholeFileName: 0.05,
  folder: 0.6,
  tests: 0.3,
  annotation: 2,
  imported: 0.15,
  substance: 0.12,
  coverage: 0.3,
  variety: 0.5,
  qualifiedName: 0.3,
  function: 0.3,
};
const ROLE_FACTOR: Record<FileRole, number> = {
  source: 1,
  example: 0.5,
  vendored: 0.5,
  config: 0.5,
  test: 0.4,
  docs: 0.4,
};
const WANTED_ROLE_FACTOR = 1.2;
/** A chunk of this many terms says enough to answer; it takes more to show how something happens. */
const SUBSTANTIAL_LENGTH = { what: 60, how: 200 };

export const CHUNK_GAINS = {
  /** The chunk has the question's words: in names, comments or code. */
  text: ({ text }) => WEIGHT.text * text,
  /** It defines what the question names, where others only mention it. */
  definition: ({ index, name, nameWords }, { document }) =>
    name && WEIGHT.definition * name * Math.min(1, nameWords / (document.postings.nameWordsOf(index) || 1)),
} satisfies Record<string, ChunkSignal>;

export const FILE_GAINS = {
  /** The file as a whole is about the question. */
  file: ({ text }) => WEIGHT.file * text,
  /** Several of its chunks match. */
  agreement: ({ chunks }) => WEIGHT.agreement * ((chunks[1]?.text ?? 0) + (chunks[2]?.text ?? 0)),
  /** Its name is in the question, the more of it the better; less so its folders. */
  path: ({ document: { nameTerms, nameWords, folderTerms } }, { queryTerms }) => {
    if (!queryTerms.some(({ term }) => nameTerms.has(term) || folderTerms.has(term))) return 0;
    const inName = queryTerms.filter(({ term }) => nameTerms.has(term));
    const inFolders = queryTerms.filter(({ term }) => folderTerms.has(term) && !nameTerms.has(term));
    const named = Math.min(1, inName.filter(isOneWord).length / (nameWords || 1));
    const ofName = WEIGHT.fileName * sharesOf(inName) * Math.sqrt(named) + (named === 1 ? WEIGHT.wholeFileName : 0);
    return ofName + WEIGHT.folder * sharesOf(inFolders);
  },
  /** Its tests match. They often say in words what the source only does. */
  tests: ({ inTests, chunks }) => WEIGHT.tests * Math.max(0, inTests - (chunks[0]?.text ?? 0) / 2),
  /** Its annotation has the question's words. */
  annotation: ({ document: { noteTerms } }, { queryTerms }) =>
    noteTerms ? WEIGHT.annotation * sharesOf(queryTerms.filter(({ term }) => noteTerms.has(term))) : 0,
} satisfies Record<string, FileSignal>;

export const FACTORS = {
  /** Many files import its file. */
  imported: (_, { document }) => 1 + WEIGHT.imported * document.imported,
  /** It is more than an alias or a one-line getter. */
  substance: ({ index }, { document }, { asksHow }) => {
    const share = (document.postings.lengthOf(index) + 1) / SUBSTANTIAL_LENGTH[asksHow ? "how" : "what"];
    return share >= 1 ? 1 : share ** WEIGHT.substance;
  },
  /** It has many of the words together. A question about how something works is answered in several places instead. */
  coverage: ({ coverage }, _, { asksHow }) => (asksHow ? 1 : Math.exp(WEIGHT.coverage * (coverage - 1))),
  /** Source goes before tests, examples, vendored code, configuration and docs, unless the question asks for those. */
  role: ({ index }, { document }, { wants }) =>
    roleFactor(document.postings.isInTest(index) ? "test" : document.role, wants),
} satisfies Record<string, ChunkSignal>;

export function roleFactor(role: FileRole, wants: ReadonlySet<FileRole>): number {
  return wants.has(role) ? WANTED_ROLE_FACTOR : ROLE_FACTOR[role];
}

/**
 * Which of a file's chunks goes first: a function rather than the type or table around it, and one whose qualified name
 * the question has. Across files that would bury the types that are asked for, so it leaves their order alone.
 */
export function focus(score: number, chunk: ChunkEvidence, factor: number, { postings }: Document): number {
  const named = score + WEIGHT.qualifiedName * chunk.qualifiedName * factor;
  return postings.isInFunction(chunk.index) ? named * (1 + WEIGHT.function) : named;
}

/** Each further chunk of a file counts for less, so that the reply spans files. */
export function variety(chunksBefore: number): number {
  return chunksBefore === 0 ? 1 : WEIGHT.variety / Math.cbrt(chunksBefore);
}

export type Signal = keyof typeof CHUNK_GAINS | keyof typeof FILE_GAINS | keyof typeof FACTORS | "focus" | "variety";

export const SIGNALS = [...Object.keys({ ...CHUNK_GAINS, ...FILE_GAINS, ...FACTORS }), "focus", "variety"] as Signal[];
