// Picks the files that are worth parsing for a question, where there is no index or no time to check it.
import type { Job } from "../base/job.ts";
import { scanFiles } from "../files/scan.ts";
import { ROLE_ORDER } from "../index/importance.ts";
import type { InvertedIndex } from "../index/inverted/inverted-index.ts";
import { roleOf } from "../syntax/file-role.ts";
import { rootOf } from "../syntax/terms.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { annotationTerms } from "./annotations.ts";
import { type DocumentFrequencies, rarityOf } from "./ranking/evidence.ts";
import { isWritten, type QueryTerm, type Question } from "./ranking/question.ts";
import { roleFactor } from "./ranking/signals.ts";
import { fileKey, type Part } from "./scope.ts";

const SHORTLIST_FILES = 300;
/** Each query term costs one pass of ripgrep. */
const MAX_TERMS = 6;
/** In a very large scope, once this many files have some query term, the other query terms are sought in those alone. */
const ENOUGH_CANDIDATES = 10 * SHORTLIST_FILES;
/** Lines are counted this far: enough to tell a file that is about a word from one that has it in passing. */
const LINES_COUNTED = 4;
/** Of the time that is left, a pass may take this much. Without parsing and ranking, it would find nothing to show. */
const SEARCH_SHARE = 0.75;
const PATH_STRENGTH = 0.5;
const MAX_ANNOTATED = 50;
const ANNOTATED_SCORE = 1e6;

export interface Shortlist {
  /** Best first. */
  files: { project: Project; path: string }[];
  frequencies: DocumentFrequencies;
}

interface Candidate {
  project: Project;
  path: string;
  score: number;
}

/** A number for each of some files. */
type Tally = Map<Project, Map<string, number>>;

type Pile = Pick<Part, "project" | "files">;

/** `invertedIndexes` answer for the files that they know, and ripgrep searches the rest. */
export async function shortlist(
  job: Job,
  workspace: Workspace,
  parts: readonly Pile[],
  question: Question,
  invertedIndexes: ReadonlyMap<Project, InvertedIndex> = new Map(),
): Promise<Shortlist> {
  const files = sizeOf(parts);
  const queryTerms = bestQueryTerms(question);
  const { counts, known, unknown } = await lookUp(parts, queryTerms, invertedIndexes);
  const holding = new Map<number, number>();
  const scores: Tally = new Map();
  let searched = unknown;
  for (const [index, queryTerm] of queryTerms.entries()) {
    // Parsing and ranking need their share of the call.
    if (holding.size > 0 && job.isHalfSpent) break;
    const lookedUp = await strengthsOf(job, known, queryTerm, counts[index] as Tally);
    const found = await strengthsOf(job, searched, queryTerm, await linesWith(job, workspace, searched, queryTerm));
    const holders = countOf(lookedUp) + Math.round((countOf(found) * sizeOf(unknown)) / (sizeOf(searched) || 1));
    holding.set(queryTerm.term, holders);
    for (const tally of [lookedUp, found]) addTo(scores, tally, queryTerm.weight * rarityOf(holders, files));
    if (searched === unknown && sizeOf(unknown) > job.limits.query_files && countOf(scores) >= ENOUGH_CANDIDATES)
      searched = unknown.map((pile) => narrowed(pile, (path) => scores.get(pile.project)?.has(path) ?? false));
  }
  for (const { project, path, score } of await annotatedFiles(job, workspace, parts, question))
    scores.getOrInsert(project, new Map()).set(path, score);
  return { files: await bestOf(job, scores, question), frequencies: { files, holding } };
}

/** For each query term, how often the files that an inverted index knows have it; and the piles split by whether it does. */
async function lookUp(
  piles: readonly Pile[],
  queryTerms: readonly QueryTerm[],
  invertedIndexes: ReadonlyMap<Project, InvertedIndex>,
): Promise<{ counts: Tally[]; known: Pile[]; unknown: Pile[] }> {
  const result = { counts: queryTerms.map((): Tally => new Map()), known: [] as Pile[], unknown: [] as Pile[] };
  for (const pile of piles) {
    const invertedIndex = invertedIndexes.get(pile.project);
    const found = await invertedIndex?.filesWithTerms(queryTerms.map(({ term }) => term));
    if (!invertedIndex || !found) {
      result.unknown.push(pile);
      continue;
    }
    const unknown = new Set(invertedIndex.unknown.map(({ path }) => path));
    result.known.push(narrowed(pile, (path) => !unknown.has(path)));
    if (unknown.size > 0) result.unknown.push(narrowed(pile, (path) => unknown.has(path)));
    for (const [index, counts] of found.entries()) result.counts[index]?.set(pile.project, counts);
  }
  return result;
}

/** How many lines of each file have a query term. */
async function linesWith(job: Job, workspace: Workspace, piles: readonly Pile[], queryTerm: QueryTerm): Promise<Tally> {
  const counts: Tally = new Map();
  await scanFiles(job, workspace, {
    areas: piles,
    withinMs: job.remainingMs * SEARCH_SHARE,
    patterns: [patternOf(queryTerm)],
    ignoreCase: true,
    maxPerFile: LINES_COUNTED,
    onFile: ({ project, path }, spots) => counts.getOrInsert(project, new Map()).set(path, spots.length),
  });
  return counts;
}

/** The files that have a query term in their text or path, each scored by how much of it they have. */
async function strengthsOf(job: Job, piles: readonly Pile[], queryTerm: QueryTerm, counts: Tally): Promise<Tally> {
  const inPath = new RegExp(patternOf(queryTerm), "i");
  const strengths: Tally = new Map();
  for (const { project, files } of piles) {
    const [own, found] = [counts.get(project), strengths.getOrInsert(project, new Map())];
    for (const { path } of files) {
      const count = own?.get(path) ?? 0;
      const strength = count / (count + 1) + (inPath.test(path) ? PATH_STRENGTH : 0);
      if (strength > 0) found.set(path, strength);
    }
    await job.yieldIfDue();
  }
  return strengths;
}

/** Words are letters and digits alone, so ripgrep and JavaScript read this alike. */
function patternOf({ words }: QueryTerm): string {
  return (words.length === 1 ? words.map(rootOf) : words).join("[_-]*");
}

async function bestOf(job: Job, scores: Tally, { wants }: Question): Promise<Candidate[]> {
  const byScore = (a: Candidate, b: Candidate): number => b.score - a.score || (fileKey(a) < fileKey(b) ? -1 : 1);
  const bestFactor = Math.max(...ROLE_ORDER.map((role) => roleFactor(role, wants)));
  let best: Candidate[] = [];
  let least = 0;
  for (const [project, own] of scores) {
    for (const [path, score] of own) {
      if (score * bestFactor < least) continue;
      if (best.push({ project, path, score: score * roleFactor(roleOf(path), wants) }) < ENOUGH_CANDIDATES) continue;
      best = best.sort(byScore).slice(0, SHORTLIST_FILES);
      least = best.at(-1)?.score ?? 0;
    }
    await job.yieldIfDue();
  }
  return best.sort(byScore).slice(0, SHORTLIST_FILES);
}

function addTo(scores: Tally, tally: Tally, weight: number): void {
  for (const [project, strengths] of tally) {
    const own = scores.getOrInsert(project, new Map());
    for (const [path, strength] of strengths) own.set(path, (own.get(path) ?? 0) + strength * weight);
  }
}

function narrowed({ project, files }: Pile, keeps: (path: string) => boolean): Pile {
  return { project, files: files.filter(({ path }) => keeps(path)) };
}

const sizeOf = (piles: readonly Pile[]): number => piles.reduce((sum, { files }) => sum + files.length, 0);

const countOf = (tally: Tally): number => tally.values().reduce((sum, { size }) => sum + size, 0);

/** The projects, and the paths of each, keep their order. */
export function byProject(files: Shortlist["files"]): Map<Project, Set<string>> {
  const paths = new Map<Project, Set<string>>();
  for (const { project, path } of files) paths.getOrInsert(project, new Set()).add(path);
  return paths;
}

/** An annotation is not in its file, so the files whose annotation matches go first. */
async function annotatedFiles(
  job: Job,
  workspace: Workspace,
  parts: readonly Pile[],
  { queryTerms }: Question,
): Promise<Candidate[]> {
  const found: Candidate[] = [];
  for (const { project, files } of parts) {
    for (const [path, terms] of await annotationTerms(job, workspace, project)) {
      const weight = queryTerms.reduce((sum, queryTerm) => sum + (terms.has(queryTerm.term) ? queryTerm.weight : 0), 0);
      if (weight > 0 && files.some((file) => file.path === path))
        found.push({ project, path, score: ANNOTATED_SCORE * weight });
    }
  }
  return found.sort((a, b) => b.score - a.score).slice(0, MAX_ANNOTATED);
}

/** Long words are the rare ones, as far as can be told before searching. */
function bestQueryTerms({ queryTerms }: Question): QueryTerm[] {
  const promise = ({ weight, words }: QueryTerm): number => weight * words.join("").length;
  const written = queryTerms.filter(isWritten);
  return written.sort((a, b) => promise(b) - promise(a)).slice(0, MAX_TERMS);
}
