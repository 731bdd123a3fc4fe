// Runs a search, and shapes its hits in each format.
import type { Job } from "../../base/job.ts";
import { pageOf } from "../../base/paging.ts";
import { compareCodePoints, counted, firstFew } from "../../base/text.ts";
import { estimateTokens } from "../../base/tokens.ts";
import { fileSetsIn, reportIgnored, reportSecrets } from "../../files/narrowing.ts";
import { pathFilter } from "../../files/path-filter.ts";
import { WorktreeCopies } from "../../git/worktree-copies.ts";
import { collectHits, type FileHits, type Hits } from "../../search/hits.ts";
import { reportDotFiles } from "../../search/left-out.ts";
import { matchesIn, type TextQuery } from "../../search/text-search.ts";
import { isCodeFile, roleOf } from "../../syntax/file-role.ts";
import type { Call } from "../framework/define.ts";
import type { Cell, List } from "../framework/replies.ts";
import type { SearchArguments } from "../search.ts";
import type { JsonResults, Result, SearchData, TextRow } from "./render.ts";

export async function runSearch(call: Call, args: SearchArguments): Promise<SearchData> {
  const { workspace, job } = call;
  const { format, context_lines: contextLines } = args;
  const sets = fileSetsIn(job, workspace, await workspace.registry.select(job, args), args);
  const fitsGlobs = pathFilter(args.glob, args.exclude);
  const filter = args.tests ? fitsGlobs : (path: string) => (fitsGlobs?.(path) ?? true) && roleOf(path) !== "test";
  const limit = { json: args.limit, text: job.limits.search_lines, files: Infinity, count: Infinity }[format];
  const query: TextQuery = {
    query: args.query,
    sets,
    filter,
    fixedStrings: args.fixed_strings,
    ignoreCase: args.ignore_case,
    word: args.word,
    multiline: args.multiline,
    maxQueryLength: job.limits.pattern_chars,
    contextLines,
    limit,
  };
  const copies = new WorktreeCopies(job, workspace);
  const excerpts = limit === Infinity ? undefined : { contextLines, lineLength: job.limits.line_chars };
  const { syntax } = args;
  const matches =
    syntax === undefined
      ? matchesIn(job, workspace, query)
      : (await import("../../search/shape-search.ts")).shapesIn(job, workspace, query, syntax);
  const [hits] = await Promise.all([
    collectHits(matches, { limit, excerpts, copies }),
    format !== "json" && !args.cursor && !syntax && reportDotFiles(job, workspace, query),
  ]);
  copies.report();

  const isEmpty = hits.seen.length === 0;
  if (isEmpty && syntax) job.omit(`Only the visible files in ${syntax} were searched.`);
  else if (isEmpty && format === "json") await reportDotFiles(job, workspace, query);
  await reportIgnored(job, workspace, sets, { glob: args.glob, isEmpty });
  const isHidden = sets.some(({ hidden }) => hidden);
  if (isEmpty || isHidden)
    await reportSecrets(job, workspace, sets, (path) => (isHidden || isCodeFile(path)) && (filter?.(path) ?? true));

  if (format === "json") return asJson(job, hits, args);
  if (format === "text") return asText(call, hits, query, args);
  const capped = hits.seen.filter(({ count }) => count >= job.limits.file_hits);
  for (const file of capped) job.omitFile(file, `has more hits than the ${job.limits.file_hits} that are counted`);
  if (format === "files") {
    const rows = hits.seen.map(({ project, path, count }) => [project.label, path, count]);
    return pageOfRows(job, ["project", "file", "hits"], rows, args);
  }
  const rows = [...Map.groupBy(hits.seen, ({ project }) => project.label)]
    .map(([label, files]): [string, number, number] => [label, files.length, linesIn(files)])
    .sort((a, b) => b[2] - a[2] || compareCodePoints(a[0], b[0]));
  return pageOfRows(job, ["project", "files", "hits"], rows, args);
}

const linesIn = (files: readonly FileHits[]): number => files.reduce((sum, { count }) => sum + count, 0);

function pageOfRows<Row extends Cell[]>(
  job: Job,
  fields: string[],
  rows: Row[],
  { cursor, limit, ...boundTo }: SearchArguments,
): List<Row> {
  const { items, ...rest } = pageOf(rows, { cursor, boundTo, maxItems: limit, maxTokens: job.limits.search_tokens });
  return { fields, rows: items, ...rest };
}

/** Generated and vendored files are folded into a count, unless no other file matches or ignored files were asked for. */
async function asText(call: Call, hits: Hits, { sets }: TextQuery, args: SearchArguments): Promise<SearchData> {
  const { job, workspace } = call;
  const hasOwn = !args.ignored && hits.seen.some((file) => !file.isGeneratedOrVendored);
  const folded = hits.seen.filter((file) => hasOwn && file.isGeneratedOrVendored);
  if (folded.length > 0) {
    const where = counted(folded.length, "generated or vendored file");
    const named = firstFew(
      folded.map(({ path }) => path),
      2,
    );
    job.omit(`${counted(linesIn(folded), "more line")} in ${where}: ${named}. \`format: "files"\` lists them.`);
  }
  const shown = hits.files.filter((file) => !hasOwn || !file.isGeneratedOrVendored);
  if (hits.truncated && linesIn(hits.seen) - linesIn(folded) > job.limits.search_lines)
    job.omit(
      `Over ${job.limits.search_lines} lines match, and total stops there; \`format: "count"\` counts them all.`,
    );
  const isIndented = args.context_lines > 0 || args.multiline || args.body;
  const fileOf = new Map<TextRow, FileHits>();
  for (const file of shown) {
    for (const [line, text] of file.lines)
      fileOf.set([file.project.label, file.path, line, null, isIndented ? text : text.trim()], file);
  }
  const page = pageOfRows(job, ["project", "file", "line", "symbol", "text"], [...fileOf.keys()], args);
  const { definitionAround, definitionsIn } = await import("../../symbols/enclosing.ts");
  const files = page.rows.map((row) => fileOf.get(row) as FileHits);
  const definitionsOf = await definitionsIn(job, workspace, sets, files);
  for (const [at, row] of page.rows.entries())
    row[3] = definitionAround(definitionsOf(files[at] as FileHits), row[2])?.name ?? null;
  if (!args.body) return page;
  const placed = page.rows.map(([, , line], at) => {
    const file = files[at] as FileHits;
    return { file, line, definitions: definitionsOf(file) };
  });
  return { ...page, bodies: await (await import("./bodies.ts")).bodiesAround(call, placed) };
}

function asJson(job: Job, hits: Hits, { query, project, group, scope }: SearchArguments): JsonResults {
  const best = hits.files.map(({ project, path, lines }): Result => ({ project: project.label, file: path, lines }));
  const { results, isCut } = withinBudget(job, best);
  return {
    query,
    scope: { project, group, scope },
    files_matched: results.length,
    hits_returned: results.reduce((sum, { lines }) => sum + lines.length, 0),
    truncated: hits.truncated || isCut,
    results: results.sort((a, b) => compareCodePoints(a.project, b.project) || compareCodePoints(a.file, b.file)),
  };
}

/** 500 long lines with context would be more than any client passes on. */
function withinBudget(job: Job, all: Result[]): { results: Result[]; isCut: boolean } {
  if (JSON.stringify(all).length < job.limits.search_tokens) return { results: all, isCut: false };
  const results: Result[] = [];
  let tokens = 0;
  for (const result of all) {
    tokens += estimateTokens(JSON.stringify({ ...result, lines: [] }));
    const lines = result.lines.filter((line) => {
      tokens += estimateTokens(JSON.stringify(line));
      return tokens <= job.limits.search_tokens;
    });
    if (lines.length > 0) results.push({ ...result, lines });
    if (lines.length === result.lines.length) continue;
    job.omit(`The hits were cut at ${job.limits.search_tokens} tokens; narrow the search, or ask for less context.`);
    return { results, isCut: true };
  }
  return { results, isCut: false };
}
