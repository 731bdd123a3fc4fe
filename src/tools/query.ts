import * as z from "zod";
import { estimateTokens } from "../base/tokens.ts";
import { headingOf, type LineRange } from "../retrieval/heading.ts";
import type { Answer } from "../retrieval/query.ts";
import { type Arguments, type Call, defineTool } from "./framework/define.ts";
import { cursor, glob, limit, maxTokens, pathPrefix, selector } from "./framework/parameters.ts";
import type { List } from "./framework/replies.ts";

type Row = [project: string, file: string, start: number, end: number, symbol: string | null, text: string];

export interface QueryData extends List<Row> {
  route: Answer["route"];
  matched: number;
  withheld: number;
  limited_by: Answer["limitedBy"];
  tokens: number;
  max_tokens: number;
  /** For each row. */
  row_tokens: number[];
  cut_from: (LineRange | null)[];
  /** The positions of the rows that the text only points at. */
  pointers?: number[];
  calls?: { project: string; file: string; symbols: string[] }[];
  signals?: (Record<string, number> | null)[];
}

const input = {
  query: z.string().describe("Question, name, error or stack trace"),
  ...selector,
  path_prefix: pathPrefix,
  glob,
  mode: z.enum(["auto", "exact", "ranked", "semantic", "graph"]).default("auto").describe("Route"),
  source: z.enum(["all", "code", "docs"]).default("all").describe("Files"),
  limit: limit.default(8),
  max_tokens: maxTokens.default(1800),
  cursor,
};

const definition = {
  name: "query",
  toolset: "code",
  description: "Ask how something works; get the few definitions that answer it.",
  alwaysLoad: true,
  lean: { omits: ["scope", "glob", "mode", "limit"] },
  reference: `A list of \`project, file, start, end, symbol, text\`, best first. A weak hit has one line, and is in
\`pointers\` if the MCP text gives only its place. Beside them: \`route\`; \`matched\` and \`withheld\`, in passages;
\`limited_by\` (\`max_tokens\`, \`limit\` or null); \`tokens\` and \`max_tokens\`; for each row its \`row_tokens\`, and \`cut_from\`, the lines of
its whole passage when only some fit; and \`calls\`, what the best rows call. With no selector, every project is searched. See
[Retrieval](retrieval.md).`,
  run,
  render,
} as const;

export const query = defineTool({ ...definition, input });

/** The same tool for people, who can ask why. A model would pay for the parameter in every conversation. */
export const explainableQuery = defineTool({
  ...definition,
  input: { ...input, explain: z.boolean().default(false).describe("Show what each ranking signal gave") },
});

async function run(
  { workspace, job, given }: Call,
  args: Arguments<typeof input> & { explain?: boolean },
): Promise<QueryData> {
  const { answerQuery } = await import("../retrieval/query.ts");
  const projects = await workspace.registry.select(job, args);
  const { snippets, reached, ...answer } = await answerQuery(job, workspace, {
    ...args,
    projects,
    isBudgetGiven: given.has("max_tokens"),
  });
  const calls = reached.map(({ project, path, symbols }) => ({ project: project.label, file: path, symbols }));
  const pointers = snippets.flatMap(({ isPointer }, index) => (isPointer ? [index] : []));
  const data: QueryData = {
    fields: ["project", "file", "start", "end", "symbol", "text"],
    rows: snippets.map(({ passage, start, end, symbol, text }) => [
      passage.project.label,
      passage.path,
      start,
      end,
      symbol,
      text,
    ]),
    total: answer.matched,
    truncated: answer.withheld > 0,
    next_cursor: answer.nextCursor,
    route: answer.route,
    matched: answer.matched,
    withheld: answer.withheld,
    limited_by: answer.limitedBy,
    tokens: 0,
    max_tokens: args.max_tokens,
    row_tokens: snippets.map(({ tokens }) => tokens),
    cut_from: snippets.map(({ passage, isCut }) => (isCut ? [passage.start, passage.end] : null)),
    pointers: pointers.length > 0 ? pointers : undefined,
    calls: calls.length > 0 ? calls : undefined,
    signals: args.explain ? snippets.map(({ passage }) => passage.explain?.() ?? null) : undefined,
  };
  return { ...data, tokens: estimateTokens(render(data, args)) };
}

function render(data: QueryData, args: { project?: string }): string {
  const rows = data.rows.flatMap(([project, file, start, end, symbol, text], index) => [
    ...(args.project || project === data.rows[index - 1]?.[0] ? [] : [`# ${project}`]),
    ...(data.pointers?.includes(index)
      ? [headingOf(file, data.cut_from[index] ?? [start, end], symbol)]
      : [headingOf(file, [start, end], symbol, data.cut_from[index]), text]),
  ]);
  const calls = (data.calls ?? []).map(
    ({ project, file, symbols }) => `calls ${args.project ? "" : `${project} `}${file}: ${symbols.join(", ")}`,
  );
  const more = data.next_cursor ? `; cursor "${data.next_cursor}"` : "";
  return [...rows, ...calls, `[${summaryOf(data)}${more}]`].join("\n");
}

export function summaryOf({ route, matched, withheld, limited_by }: QueryData): string {
  if (matched === 0) return `route ${route}: no match`;
  return `route ${route}: ${matched} matched, ${withheld} withheld${limited_by ? `, limited by ${limited_by}` : ""}`;
}
