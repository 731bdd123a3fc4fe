import type { Job } from "../../base/job.ts";
import type { Document } from "../documents.ts";
import {
  type ChunkEvidence,
  type DocumentFrequencies,
  type FileEvidence,
  gatherEvidence,
  weighQueryTerms,
} from "./evidence.ts";
import { isWritten, type QueryTerm, type Question } from "./question.ts";
import {
  CHUNK_GAINS,
  type ChunkSignal,
  FACTORS,
  FILE_GAINS,
  type FileSignal,
  focus,
  type Inquiry,
  type Signal,
  variety,
} from "./signals.ts";

export interface Scored {
  document: Document;
  /** The index of the chunk. */
  index: number;
  score: number;
  /** What each signal gave. */
  explain(): Record<string, number>;
}

export interface Ranked extends Scored {
  /** The score before `variety`. */
  merit: number;
  /** The share that the chunk has of those words of the question which any file has. */
  coverage: number;
}

export interface Ranking extends Inquiry {
  /** Every chunk that matches, best first. */
  chunks: Ranked[];
  /** The share of the question's words that any file has. */
  known: number;
}

export interface RankOptions {
  frequencies?: DocumentFrequencies;
  /** Signals to leave out, to measure what each is worth. */
  without?: readonly Signal[];
}

const FILES_PER_BREATH = 256;

export async function rank(
  job: Job,
  documents: readonly Document[],
  question: Question,
  options: RankOptions = {},
): Promise<Ranking> {
  const inquiry = {
    ...question,
    queryTerms: await weighQueryTerms(job, documents, question.queryTerms, options.frequencies),
  };
  const scorer = new Scorer(inquiry, options.without ?? []);
  const chunks: Ranked[] = [];
  for (const [position, file] of (await gatherEvidence(job, documents, inquiry.queryTerms)).entries()) {
    for (const chunk of scorer.chunksOf(file)) chunks.push(chunk);
    if (position % FILES_PER_BREATH === 0) await job.yieldIfDue();
  }
  // The sort is stable, so equal scores keep the order of projects and paths.
  return {
    ...inquiry,
    chunks: chunks.sort(byScore),
    known: weightOf(inquiry.queryTerms) / weightOf(question.queryTerms) || 0,
  };
}

/** Some of a ranking's chunks, as they would rank if their files had no others. */
export function rankedAlone<Chunk extends Ranked>(chunks: readonly Chunk[]): Chunk[] {
  const ofFiles = [...Map.groupBy(chunks, ({ document }) => document).values()];
  const varied = ofFiles.flatMap((own) =>
    own.map((chunk, place) => {
      const explain = () => ({ ...chunk.explain(), variety: variety(place) });
      return { ...chunk, score: chunk.merit * variety(place), explain };
    }),
  );
  return varied.sort(byScore);
}

const weightOf = (queryTerms: readonly QueryTerm[]): number =>
  queryTerms.filter(isWritten).reduce((sum, { weight }) => sum + weight, 0);

const byScore = (a: Ranked, b: Ranked): number => b.score - a.score;

class Scorer {
  private readonly fileGains;
  private readonly chunkGains;
  private readonly factors;
  private readonly focus: typeof focus;
  private readonly variety: typeof variety;

  constructor(
    private readonly inquiry: Inquiry,
    without: readonly string[],
  ) {
    const inUse = <Measure>(signals: Record<string, Measure>) =>
      Object.entries(signals).flatMap(([name, measure]) => (without.includes(name) ? [] : [{ name, measure }]));
    this.fileGains = inUse<FileSignal>(FILE_GAINS);
    this.chunkGains = inUse<ChunkSignal>(CHUNK_GAINS);
    this.factors = inUse<ChunkSignal>(FACTORS);
    this.focus = without.includes("focus") ? (score) => score : focus;
    this.variety = without.includes("variety") ? () => 1 : variety;
  }

  chunksOf(file: FileEvidence): Ranked[] {
    const { inquiry } = this;
    const ofFile = this.fileGains.reduce((sum, { measure }) => sum + measure(file, inquiry), 0);
    const scored = file.chunks.map((chunk) => {
      let [score, factor] = [ofFile, 1];
      for (const { measure } of this.chunkGains) score += measure(chunk, file, inquiry);
      for (const { measure } of this.factors) factor *= measure(chunk, file, inquiry);
      return { chunk, own: score * factor, focus: this.focus(score * factor, chunk, factor, file.document) };
    });
    // The chunks trade scores, so that the file's rows stay where they were among other files'.
    const scores = scored.map(({ own }) => own).sort((a, b) => b - a);
    scored.sort((a, b) => b.focus - a.focus);
    return scored.map(({ chunk, own }, place) => {
      const [score, variety] = [scores[place] as number, this.variety(place)];
      const explain = () => ({ ...this.explain(file, chunk, score / own || 1), variety });
      return {
        document: file.document,
        index: chunk.index,
        score: score * variety,
        merit: score,
        coverage: chunk.coverage,
        explain,
      };
    });
  }

  private explain(file: FileEvidence, chunk: ChunkEvidence, focus: number): Record<string, number> {
    return Object.fromEntries([
      ...this.chunkGains.map(({ name, measure }) => [name, measure(chunk, file, this.inquiry)]),
      ...this.fileGains.map(({ name, measure }) => [name, measure(file, this.inquiry)]),
      ["focus", focus],
      ...this.factors.map(({ name, measure }) => [name, measure(chunk, file, this.inquiry)]),
    ]);
  }
}
