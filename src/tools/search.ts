import * as z from "zod";
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { compareCodePoints } from "../base/text.ts";
import { estimateTokens } from "../base/tokens.ts";
import { defineTool } from "./framework/define.ts";
import { glob, hidden, limit, pathPrefix, selector } from "./framework/parameters.ts";

interface Result {
  project: string;
  file: string;
  lines: [line: number, excerpt: string][];
}

export const search = defineTool({
  name: "search",
  toolset: "workspace",
  description: "Regex search of files. Give one of project, group, scope.",
  input: {
    query: z.string().describe("ripgrep regex"),
    ...selector,
    path_prefix: pathPrefix,
    glob,
    exclude: z.array(z.string()).optional().describe("Folder names or globs"),
    context_lines: z.int().min(0).max(3).default(0).describe("Lines around"),
    limit: limit.default(50).describe("Most lines"),
    fixed_strings: z.boolean().default(false).describe("Literal query"),
    ignore_case: z.boolean().default(false).describe("Any case"),
    hidden,
  },
  alwaysLoad: true,
  lean: {
    description: "Regex search of files, in every project unless one is named.",
    omits: ["scope"],
    prepare(args) {
      if (!args.project && !args.group) args.scope ??= "all";
    },
  },
  reference: `\`{query, scope, files_matched, hits_returned, truncated, results}\`, with one result a file, sorted:
\`{"project":"tax","file":"src/rate.go","lines":[[7,"type Levy struct {"]]}\`. An excerpt is the line, joined to its context by
\`\\n\`, each line cut to \`line_chars\` (${DEFAULT_LIMITS.line_chars}) around the match. The scan stops at \`limit\` lines; \`truncated\` is true only if another
hit exists, and which hits are kept may then vary. \`glob\` is gitignore-style, with \`{a,b}\` and a leading \`!\`. An \`exclude\`
item without \`/\` or \`*\` is a folder name at any depth. \`path_prefix\` applies in each project that has it.`,
  async run({ workspace, job }, args) {
    const { query, project, group, scope } = args;
    if ([project, group, scope].filter(Boolean).length !== 1) {
      throw new LensError('Exactly one of project, group or scope: "all" is required.');
    }
    const [{ foldersOf, pathFilter }, { searchText }] = await Promise.all([
      import("../files/path-filter.ts"),
      import("../search/text-search.ts"),
    ]);
    const projects = await workspace.registry.select(job, args);
    const found = await searchText(job, workspace, {
      query,
      sets: foldersOf(job, workspace, projects, args),
      filter: pathFilter(args.glob, args.exclude),
      hidden: args.hidden,
      fixedStrings: args.fixed_strings,
      ignoreCase: args.ignore_case,
      contextLines: args.context_lines,
      maxQueryLength: job.limits.pattern_chars,
      lineLength: job.limits.line_chars,
      limit: args.limit,
    });
    const sorted = found.files
      .map(({ project, path, lines }): Result => ({ project: project.label, file: path, lines }))
      .sort((a, b) => compareCodePoints(a.project, b.project) || compareCodePoints(a.file, b.file));
    const { results, isCut } = withinBudget(job, sorted);
    return {
      query,
      scope: { project, group, scope },
      files_matched: results.length,
      hits_returned: results.reduce((sum, { lines }) => sum + lines.length, 0),
      truncated: found.truncated || isCut,
      results,
    };
  },
});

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
