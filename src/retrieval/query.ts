import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { tokenWeight } from "../base/tokens.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ESTIMATE_MARGIN, type Packed, pack } from "./budget.ts";
import type { Reached } from "./hop.ts";
import { Remaining } from "./pages.ts";
import type { Found } from "./passage.ts";
import type { Signal } from "./ranking/signals.ts";
import { follow, type Mode, type Route } from "./routes/route.ts";
import { Search } from "./routes/search.ts";
import { type Filters, fileSetsOf } from "./scope.ts";

export interface QueryRequest extends Filters {
  query: string;
  projects: readonly Project[];
  mode: Mode;
  limit: number;
  max_tokens: number;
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
/** With a smaller budget, rows are a better use of it than a summary of what they call. */
const WIDENING_NEEDS_TOKENS = 600;

export async function answerQuery(job: Job, workspace: Workspace, request: QueryRequest): Promise<Answer> {
  const { query, mode, limit, max_tokens } = request;
  checkWording("query", query, job.limits.query_chars);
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
  const found = await follow(search, mode);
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
  const packed = pack(search.texts, rest, queryTerms, { limit, tokens });
  const last = packed.snippets.at(-1);
  const nextCursor = last && packed.withheld > 0 ? rest.cursorAfter(last.passage) : undefined;
  return { route: found.route, matched: found.total, ...packed, reached, nextCursor };
}

export function checkWording(parameter: string, text: string, maxLength: number): void {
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
