import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { tokenWeight } from "../base/tokens.ts";
import { reportSecrets } from "../files/narrowing.ts";
import { mainWorktreesFirst, WorktreeCopies } from "../git/worktree-copies.ts";
import { isCodeFile } from "../syntax/file-role.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ESTIMATE_MARGIN, type Packed, pack } from "./budget.ts";
import type { Reached } from "./hop.ts";
import { Remaining } from "./pages.ts";
import { type Found, foundOf, type Passage } from "./passage.ts";
import type { Signal } from "./ranking/signals.ts";
import { follow, type Mode, type Route, type Routed } from "./routes/route.ts";
import { Search } from "./routes/search.ts";
import { type Filters, fileSetsOf } from "./scope.ts";
import { framesIn } from "./stack/frames.ts";

export interface QueryRequest extends Filters {
  query: string;
  projects: readonly Project[];
  mode: Mode;
  limit: number;
  max_tokens: number;
  /** Whether the caller chose the budget. Then strong hits may fill it. */
  isBudgetGiven?: boolean;
  cursor?: string;
  /** Signals to leave out, to measure what each is worth. */
  without?: readonly Signal[];
}

export interface Answer extends Packed {
  route: Route;
  matched: number;
  /** What the best rows call. */
  reached: Reached[];
  nextCursor?: string;
}

/** For the line that names the route, the counts and the cursor. */
const FOOTER_TOKENS = 34;
/** What the strong hits' lines get by default: one long function, or the telling parts of three. */
const STRONG_TOKENS = 430;
/** With a smaller budget, rows are a better use of it than a summary of what they call. */
const WIDENING_NEEDS_TOKENS = 600;

export async function answerQuery(job: Job, workspace: Workspace, request: QueryRequest): Promise<Answer> {
  const { query, mode, limit, max_tokens } = request;
  checkWording(job, "query", query);
  const sets = await fileSetsOf(job, workspace, request.projects, request);
  if (sets.length === 0) {
    return {
      route: mode === "auto" ? "ranked" : mode,
      matched: 0,
      snippets: [],
      withheld: 0,
      limitedBy: null,
      reached: [],
    };
  }
  const search = new Search(job, workspace, sets, query, request.without);
  const found = withoutCopies(search, await follow(search, mode));
  if (found.total === 0) await explainNoMatch(search);
  const { path_prefix, glob, source, projects } = request;
  const boundTo = [query, mode, path_prefix, glob, source, projects.map(({ label }) => label)];
  const rest = new Remaining(found, boundTo, request.cursor);
  const isRanked = found.route === "ranked" || found.route === "semantic";
  const reached =
    mode === "auto" && isRanked && max_tokens >= WIDENING_NEEDS_TOKENS ? await widen(search, rest, limit) : [];
  const { queryTerms } = isRanked ? await search.ranking() : { queryTerms: [] };
  const besides = [
    ...job.partial.map((note) => `partial: ${note}`),
    ...reached.map(({ project, path, symbols }) => `calls ${project.label} ${path}: ${symbols.join(", ")}`),
  ];
  const tokens = max_tokens * ESTIMATE_MARGIN - FOOTER_TOKENS - tokenWeight(besides.join("\n"));
  const packed = pack(search.texts, rest, queryTerms, {
    limit,
    tokens,
    strongTokens: request.isBudgetGiven ? tokens : STRONG_TOKENS,
  });
  const last = packed.snippets.at(-1);
  const nextCursor = last && packed.withheld > 0 ? rest.cursorAfter(last.passage) : undefined;
  return { route: found.route, matched: found.total, ...packed, reached, nextCursor };
}

/** The corpus has each file once already, but ripgrep and the graph find every worktree's. */
function withoutCopies({ job, workspace, sets }: Search, found: Routed): Routed {
  if (sets.length === 1 || !Array.isArray(found.passages)) return found;
  const copies = new WorktreeCopies(job, workspace);
  const byProject = Map.groupBy(found.passages as Passage[], ({ project }) => project);
  const dropped = new Set<Passage>();
  for (const project of mainWorktreesFirst(job, [...byProject.keys()])) {
    for (const [path, own] of Map.groupBy(byProject.get(project) ?? [], (passage) => passage.path))
      if (copies.isCopy({ project, path })) for (const passage of own) dropped.add(passage);
  }
  copies.report();
  return { ...found, ...foundOf(found.passages.filter((passage) => !dropped.has(passage))) };
}

async function explainNoMatch({ job, workspace, sets, query }: Search): Promise<void> {
  const scope = sets.map(({ project, under, hidden }) => ({ project, under, hidden }));
  await reportSecrets(job, workspace, scope, isCodeFile);
  if (/\s|\0/.test(query.trim())) return;
  const { reportDotFiles } = await import("../search/left-out.ts");
  await reportDotFiles(job, workspace, { query: query.trim(), fixedStrings: true, sets: scope, limit: 1 });
}

export function checkWording({ limits }: Job, parameter: string, text: string): void {
  const isStackTrace =
    text.length > limits.query_chars && text.length <= limits.stack_trace_chars && framesIn(text).length > 0;
  const maxLength = isStackTrace ? limits.stack_trace_chars : limits.query_chars;
  if (/^[\s\0]*$/.test(text))
    throw new LensError(`Invalid "${parameter}": it is blank; give a question, a name or some text.`);
  if (text.length > maxLength) {
    throw new LensError(`Invalid "${parameter}": it is over ${maxLength} characters; keep the words that matter.`);
  }
}

async function widen(search: Search, found: Found, limit: number): Promise<Reached[]> {
  const { reachedFrom } = await import("./hop.ts");
  return reachedFrom(search, Iterator.from(found.passages).take(Math.min(limit, 8)).toArray());
}
