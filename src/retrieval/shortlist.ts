// Picks the files that are worth parsing for a question, where there is no index or no time to check it.
import type { Job } from "../base/job.ts";
import { literalPattern } from "../search/pattern.ts";
import { scanFiles } from "../search/scan.ts";
import { roleOf } from "../syntax/file-role.ts";
import { rootOf } from "../syntax/terms.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { annotationTerms } from "./annotations.ts";
import { type Census, rarityOf } from "./ranking/evidence.ts";
import { type Clue, isWritten, type Question } from "./ranking/question.ts";
import { roleFactor } from "./ranking/signals.ts";
import { anyPartHas, fileKey, type Part } from "./scope.ts";

const SHORTLIST_FILES = 300;
/** Each clue costs one pass of ripgrep. */
const MAX_CLUES = 6;
/** In a very large scope, once this many files have some clue, the other clues are sought in those alone. */
const ENOUGH_CANDIDATES = 10 * SHORTLIST_FILES;
/** Lines are counted this far: enough to tell a file that is about a word from one that has it in passing. */
const LINES_COUNTED = 4;
const MAX_ANNOTATED = 50;
const ANNOTATED_SCORE = 1e6;

export interface Shortlist {
  /** Best first. */
  files: { project: Project; path: string }[];
  census: Census;
}

interface Candidate {
  project: Project;
  path: string;
  score: number;
}

export async function shortlist(
  job: Job,
  workspace: Workspace,
  parts: readonly Part[],
  question: Question,
): Promise<Shortlist> {
  const files = sizeOf(parts);
  const holding = new Map<number, number>();
  const candidates = new Map<string, Candidate>();
  let searched = parts;
  for (const clue of bestClues(question)) {
    // Parsing and ranking need their share of the call.
    if (holding.size > 0 && job.remainingMs < job.limits.call_ms / 2) break;
    const found = await filesWith(job, workspace, searched, clue);
    const holders = Math.round((found.length * files) / sizeOf(searched));
    holding.set(clue.term, holders);
    for (const file of found) {
      const candidate = candidates.getOrInsert(fileKey(file), { ...file, score: 0 });
      candidate.score += file.score * clue.weight * rarityOf(holders, files);
    }
    if (searched === parts && files > job.limits.query_files && candidates.size >= ENOUGH_CANDIDATES) {
      const found = byProject([...candidates.values()]);
      searched = parts.flatMap((part) => {
        const paths = found.get(part.project);
        return paths ? [{ ...part, paths }] : [];
      });
    }
  }
  for (const file of await annotatedFiles(job, workspace, parts, question)) candidates.set(fileKey(file), file);
  const best = [...candidates]
    .map(([key, file]) => ({ ...file, key, score: file.score * roleFactor(roleOf(file.path), question.wants) }))
    .sort((a, b) => b.score - a.score || (a.key < b.key ? -1 : 1))
    .slice(0, SHORTLIST_FILES);
  return { files: best, census: { files, holding } };
}

function sizeOf(parts: readonly Part[]): number {
  return parts.reduce((sum, { paths }) => sum + paths.size, 0);
}

/** The projects, and the paths of each, keep their order. */
export function byProject(files: Shortlist["files"]): Map<Project, Set<string>> {
  const paths = new Map<Project, Set<string>>();
  for (const { project, path } of files) paths.getOrInsert(project, new Set()).add(path);
  return paths;
}

/** ripgrep cannot see an annotation, so the files whose annotation matches go first. */
async function annotatedFiles(
  job: Job,
  workspace: Workspace,
  parts: readonly Part[],
  { clues }: Question,
): Promise<Candidate[]> {
  const found: Candidate[] = [];
  for (const { project, paths } of parts) {
    for (const [path, terms] of await annotationTerms(job, workspace, project)) {
      const weight = clues.reduce((sum, clue) => sum + (terms.has(clue.term) ? clue.weight : 0), 0);
      if (weight > 0 && paths.has(path)) found.push({ project, path, score: ANNOTATED_SCORE * weight });
    }
  }
  return found.sort((a, b) => b.score - a.score).slice(0, MAX_ANNOTATED);
}

/** Long words are the rare ones, as far as can be told before searching. */
function bestClues({ clues }: Question): Clue[] {
  const promise = ({ weight, words }: Clue): number => weight * words.join("").length;
  const written = clues.filter(isWritten);
  return written.sort((a, b) => promise(b) - promise(a)).slice(0, MAX_CLUES);
}

/** The files that have a clue in their text or path, each scored by how much of it they have. */
async function filesWith(
  job: Job,
  workspace: Workspace,
  parts: readonly Part[],
  { words }: Clue,
): Promise<Candidate[]> {
  const roots = words.length === 1 ? words.map(rootOf) : words;
  const found = new Map<string, Candidate>();
  const add = (project: Project, path: string, score: number): void => {
    found.getOrInsert(fileKey({ project, path }), { project, path, score: 0 }).score += score;
  };
  const pathsOf = new Map(parts.map(({ project, paths }) => [project, paths]));
  await scanFiles(job, workspace, {
    areas: parts,
    filter: anyPartHas(parts),
    patterns: [roots.map(literalPattern).join("[_-]*")],
    ignoreCase: true,
    maxPerFile: LINES_COUNTED,
    onFile({ project, path }, spots) {
      add(project, path, spots.length / (spots.length + 1));
    },
  });
  // Roots are letters and digits alone.
  const inPath = new RegExp(roots.join("[_-]*"), "i");
  for (const [project, paths] of pathsOf) for (const path of paths) if (inPath.test(path)) add(project, path, 0.5);
  return [...found.values()];
}
