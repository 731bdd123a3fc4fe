// Picks the files that are worth parsing for a question, where there is no index or no time to check it.

import type { Job } from "../base/job.ts";
import type { ListedFileSet } from "../files/snapshot.ts";
import { type Candidates, candidates, type Need } from "../index/candidates.ts";
import { ROLE_ORDER } from "../index/importance.ts";
import { roleOf } from "../syntax/file-role.ts";
import { rootOf } from "../syntax/terms.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { annotationTerms } from "./annotations.ts";
import { type DocumentFrequencies, rarityOf } from "./ranking/evidence.ts";
import { isWritten, type QueryTerm, type Question } from "./ranking/question.ts";
import { roleFactor } from "./ranking/signals.ts";
import { fileKey } from "./scope.ts";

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

interface Scored {
  project: Project;
  path: string;
  score: number;
}

/** A number for each of some files. */
type Tally = Map<Project, Map<string, number>>;

export async function shortlist(
  job: Job,
  workspace: Workspace,
  sets: readonly ListedFileSet[],
  question: Question,
): Promise<Shortlist> {
  const files = sizeOf(sets);
  const holding = new Map<number, number>();
  const scores: Tally = new Map();
  let sample: Need["filter"];
  for (const queryTerm of bestQueryTerms(question)) {
    // Parsing and ranking need their share of the call.
    if (holding.size > 0 && job.isHalfSpent) break;
    const found = await candidates(job, workspace, sets, { ...hasTerm(job, queryTerm), filter: sample });
    const strengths = await strengthsOf(job, sets, queryTerm, found);
    const unindexed = found.map(({ project, unindexed = [] }) => ({ project, files: unindexed }));
    const searched = unindexed.flatMap(({ project, files }) => files.filter((file) => sample?.(file, project) ?? true));
    const searchedHits = found.reduce((sum, { counts, indexedCount }) => sum + counts.size - indexedCount, 0);
    // The files outside the sample are taken to have the term as often as those in it.
    const unseen = Math.round((searchedHits * (sizeOf(unindexed) - searched.length)) / (searched.length || 1));
    holding.set(queryTerm.term, countOf(strengths) + unseen);
    addTo(scores, strengths, queryTerm.weight * rarityOf(countOf(strengths) + unseen, files));
    if (!sample && sizeOf(unindexed) > job.limits.query_files && countOf(scores) >= ENOUGH_CANDIDATES) {
      const scored = new Map([...scores].map(([project, own]) => [project, new Set(own.keys())]));
      sample = ({ path }, project) => scored.get(project)?.has(path) ?? false;
    }
  }
  for (const { project, path, score } of await annotatedFiles(job, workspace, sets, question))
    scores.getOrInsert(project, new Map()).set(path, score);
  return { files: await bestOf(job, scores, question), frequencies: { files, holding } };
}

function hasTerm(job: Job, queryTerm: QueryTerm): Need {
  return {
    onDisk: (index) => index.find(job, () => [queryTerm.term]),
    search: () => ({ patterns: [patternOf(queryTerm)], ignoreCase: true, maxPerFile: LINES_COUNTED }),
    withinMs: job.remainingMs * SEARCH_SHARE,
  };
}

/** The files that have a query term in their text or path, each scored by how much of it they have. */
async function strengthsOf(
  job: Job,
  sets: readonly ListedFileSet[],
  queryTerm: QueryTerm,
  holders: readonly Candidates[],
): Promise<Tally> {
  const inPath = new RegExp(patternOf(queryTerm), "i");
  const strengths: Tally = new Map();
  for (const [index, { project, files }] of sets.entries()) {
    const [own, found] = [holders[index]?.counts, strengths.getOrInsert(project, new Map())];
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

async function bestOf(job: Job, scores: Tally, { wants }: Question): Promise<Scored[]> {
  const byScore = (a: Scored, b: Scored): number => b.score - a.score || (fileKey(a) < fileKey(b) ? -1 : 1);
  const bestFactor = Math.max(...ROLE_ORDER.map((role) => roleFactor(role, wants)));
  let best: Scored[] = [];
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

const sizeOf = (sets: readonly ListedFileSet[]): number => sets.reduce((sum, { files }) => sum + files.length, 0);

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
  sets: readonly ListedFileSet[],
  { queryTerms }: Question,
): Promise<Scored[]> {
  const found: Scored[] = [];
  for (const { project, files } of sets) {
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
