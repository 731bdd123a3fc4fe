// Each kind of search, asked of its tool and brought to one shape.

import { estimateTokens } from "../../../base/tokens.ts";
import type { Meant } from "../../protocol.ts";
import { call, type List, PAGE_ROWS, type Reply, recordsOf } from "../api/client.ts";
import type { Pattern } from "../highlight/use-highlights.ts";
import type { Scope, SearchRoute } from "../route.ts";
import { namePattern, regexPattern, wordPattern } from "./terms.ts";

export interface Hit {
  project: string;
  file: string;
  start: number;
  end: number;
  symbol?: string | null;
  /** How sure a trace is, when it is less than exact. */
  doubt?: string;
  text: string;
  tokens: number;
}

/** A definition, or where to look for one, in the words of `trace`. */
export interface Definition {
  project?: string;
  relative_path?: string;
}

export type Candidate = [project: string, file: string, line: number, kind: string, name: string];

export interface Ceilings {
  limit: number;
  max_tokens?: number;
}

export interface Found {
  hits: Hit[];
  terms: Pattern;
  matched: number;
  /** The scan stopped early, so more matched than were counted. */
  hasUncounted?: boolean;
  /** The ceiling that kept hits back. */
  limitedBy?: keyof Ceilings;
  /** What the whole reply costs, when the tool says. */
  tokens?: number;
  unresolved?: number;
  /** The definitions that an ambiguous name may mean. */
  candidates?: Candidate[];
  partial?: string[];
}

function hitOf(hit: Omit<Hit, "tokens" | "end">): Hit {
  return { ...hit, end: hit.start, tokens: estimateTokens(hit.text) };
}

function selectorOf({ project, group, folder }: Scope): object {
  return project ? { project: project.key, path_prefix: folder } : group ? { group } : { scope: "all" };
}

interface RankedReply extends List {
  matched: number;
  limited_by: keyof Ceilings | null;
  tokens: number;
  row_tokens: number[];
}

export async function searchRanked(
  query: string,
  scope: Scope,
  ceilings: Ceilings,
  signal: AbortSignal,
): Promise<Found> {
  const reply = await call<RankedReply>("query", { query, ...selectorOf(scope), ...ceilings }, signal);
  const { matched, limited_by, tokens, partial } = reply;
  const hits = recordsOf<Hit>(reply).map((row, at) => ({ ...row, tokens: reply.row_tokens[at] ?? 0 }));
  return { hits, terms: wordPattern(query), matched, limitedBy: limited_by ?? undefined, tokens, partial };
}

type LineRow = Pick<Hit, "project" | "file" | "symbol" | "text"> & { line: number };

/** The pages of a list, until it has `most` rows. */
async function firstRows<Extra>(
  tool: string,
  args: object,
  most: number,
  signal: AbortSignal,
): Promise<Reply<List & Extra>> {
  const reply = await call<List & Extra>(tool, { ...args, limit: Math.min(most, PAGE_ROWS) }, signal);
  for (let cursor = reply.next_cursor; cursor && reply.rows.length < most; ) {
    const page = await call<List>(tool, { ...args, limit: Math.min(most, PAGE_ROWS), cursor }, signal);
    reply.rows.push(...page.rows);
    cursor = page.next_cursor;
  }
  return { ...reply, rows: reply.rows.slice(0, most) };
}

export async function searchRegex(
  query: string,
  scope: SearchRoute,
  { limit }: Ceilings,
  signal: AbortSignal,
): Promise<Found> {
  const switches = Object.fromEntries(scope.switches?.map((name) => [name, true]) ?? []);
  const reply = await firstRows("search", { query, ...selectorOf(scope), ...switches, format: "text" }, limit, signal);
  const hits = recordsOf<LineRow>(reply).map(({ line, ...row }) => hitOf({ ...row, start: line }));
  const { total: matched = hits.length, partial } = reply;
  const terms = regexPattern(switches.fixed_strings ? query.replace(/[^\w\s]/g, "\\$&") : query);
  return { hits, terms, matched, limitedBy: matched > hits.length ? "limit" : undefined, partial };
}

interface TraceReply extends List {
  unresolved: number;
  candidates?: Candidate[];
}

type TraceRow = LineRow & { confidence: string };

/** Looks for the definition in each place in turn, until one has it. */
export async function traceSymbol(
  question: { symbol: string; direction: string; guesses?: boolean },
  [place, ...others]: Definition[],
  signal: AbortSignal,
): Promise<Found> {
  if (others.length > 0 && !(await isDefined(question.symbol, place, signal)))
    return traceSymbol(question, others, signal);
  const reply = await firstRows<TraceReply>("trace", { ...question, ...place }, Infinity, signal);
  const hits = recordsOf<TraceRow>(reply).map(({ line, confidence, ...row }) =>
    hitOf({ ...row, start: line, doubt: confidence === "exact" ? undefined : confidence }),
  );
  const { total = hits.length, unresolved, candidates, partial } = reply;
  return { hits, terms: namePattern(question.symbol), matched: total, unresolved, candidates, partial };
}

async function isDefined(name: string, place: Definition | undefined, signal: AbortSignal): Promise<boolean> {
  const found = await call<List>("find_symbol", { name, project: place?.project, limit: PAGE_ROWS }, signal);
  // It also gives near names when no name is equal.
  return recordsOf<SymbolRow>(found).some(
    (row) => `.${row.name}`.endsWith(`.${name}`) && row.file.startsWith(place?.relative_path ?? ""),
  );
}

type SymbolRow = Pick<Hit, "project" | "file"> & { line: number; name: string; signature: string };

export async function findDefinitions(name: string, signal: AbortSignal): Promise<Found> {
  const reply = await call<List>("find_symbol", { name }, signal);
  const hits = recordsOf<SymbolRow>(reply).map(({ project, file, line, name, signature }) =>
    hitOf({ project, file, start: line, symbol: name, text: signature }),
  );
  return { hits, terms: namePattern(name), matched: reply.total ?? hits.length, partial: reply.partial };
}

/** What the name at a place means, as hits on its definitions. */
export async function findMeant(
  name: string,
  place: Definition & { line: number },
  signal: AbortSignal,
): Promise<Found & Meant> {
  const meant = await call<Meant>("explorer/meant", { ...place, name }, signal);
  const hits = meant.definitions.map(({ project, file, line, name, signature }) =>
    hitOf({ project, file, start: line, symbol: name, text: signature }),
  );
  const partial = meant.isOutside ? [`Here, ${name} means something outside the workspace.`] : meant.partial;
  return { ...meant, hits, terms: namePattern(name), matched: hits.length, partial };
}
