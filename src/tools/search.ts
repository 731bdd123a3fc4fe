import * as z from "zod";
import { LensError } from "../base/errors.ts";
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { type Arguments, defineTool } from "./framework/define.ts";
import { cursor, glob, hidden, ignored, limit, pathPrefix, selector, tests } from "./framework/parameters.ts";
import { renderSearch, type SearchData } from "./search/render.ts";

const input = {
  query: z.string().describe("ripgrep regex"),
  ...selector,
  format: z.enum(["json", "text", "files", "count"]).default("json").describe("Of the reply"),
  path_prefix: pathPrefix,
  glob,
  exclude: z.array(z.string()).optional().describe("Folder names or globs"),
  context_lines: z.int().min(0).max(3).default(0).describe("Lines around"),
  body: z.boolean().default(false).describe("Add the function around each hit"),
  limit: limit.default(50),
  fixed_strings: z.boolean().default(false).describe("Literal query"),
  ignore_case: z.boolean().default(false).describe("Any case"),
  word: z.boolean().default(false).describe("Whole words"),
  multiline: z.boolean().default(false).describe("Match across lines"),
  syntax: z.string().optional().describe("A language; query is then an ast-grep pattern"),
  tests,
  hidden,
  ignored,
  cursor,
};

export type SearchArguments = Arguments<typeof input>;

export const search = defineTool({
  name: "search",
  toolset: "workspace",
  description: "Regex search of files. Give one of project, group, scope.",
  input,
  alwaysLoad: true,
  lean: {
    description:
      "Regex search of files, in every project unless one is named. Hits name their function; body shows it, sparing a read.",
    defaults: { format: "text" },
    omits: ["scope", "group", "exclude", "fixed_strings"],
    prepare(args) {
      if (!args.project && !args.group) args.scope ??= "all";
    },
  },
  reference: `With \`format\` \`json\`: \`{query, scope, files_matched, hits_returned, truncated, results}\`, with one result a file, sorted:
\`{"project":"tax","file":"src/rate.go","lines":[[7,"type Levy struct {"]]}\`. An excerpt is the line, joined to its context by
\`\\n\`, each line cut to \`line_chars\` (${DEFAULT_LIMITS.line_chars}) around the match. The other formats are lists, and take \`cursor\`: \`text\` of
\`project, file, line, symbol, text\`; \`files\` of \`project, file, hits\`; and \`count\` of \`project, files, hits\`. With \`body\`, \`bodies\` holds
\`[project, file, first line, text]\`. See [Search](search.md).`,
  async run(call, args): Promise<SearchData> {
    if ([args.project, args.group, args.scope].filter(Boolean).length !== 1) {
      throw new LensError('Exactly one of project, group or scope: "all" is required.');
    }
    if (args.syntax !== undefined && (args.fixed_strings || args.ignore_case || args.word))
      throw new LensError("fixed_strings, ignore_case and word are for a regex, and do not go with syntax.");
    if (args.body && args.format !== "text") throw new LensError('`body` needs `format: "text"`.');
    if (args.cursor !== undefined && args.format === "json")
      throw new LensError('The json format has no pages; `cursor` needs another, such as `format: "text"`.');
    return (await import("./search/formats.ts")).runSearch(call, args);
  },
  render: renderSearch,
});
