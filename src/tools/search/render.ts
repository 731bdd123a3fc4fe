// A search's data, and how its lists read as text.
import { counted } from "../../base/text.ts";
import { type List, renderRest } from "../framework/replies.ts";
import type { SearchArguments } from "../search.ts";

export interface Result {
  project: string;
  file: string;
  lines: [line: number, excerpt: string][];
}

export interface JsonResults {
  query: string;
  scope: { project?: string; group?: string; scope?: string };
  files_matched: number;
  hits_returned: number;
  truncated: boolean;
  results: Result[];
}

export type TextRow = [project: string, file: string, line: number, symbol: string | null, text: string];

export type SearchData = JsonResults | List;

export interface NumberedLine {
  line: number;
  text: string;
  isContext: boolean;
}

/** A file's hits and their context, each line once. A line's own hit wins, because its excerpt is cut around the match. */
export function numberedLines(hits: Result["lines"], contextLines: number): NumberedLine[] {
  const matching = new Set(hits.map(([line]) => line));
  const byLine = new Map<number, NumberedLine>();
  for (const [hitLine, excerpt] of hits) {
    for (const [index, text] of excerpt.split("\n").entries()) {
      const line = Math.max(1, hitLine - contextLines) + index;
      if (line === hitLine || !byLine.has(line)) byLine.set(line, { line, text, isContext: !matching.has(line) });
    }
  }
  return [...byLine.values()];
}

export function byFile(rows: readonly TextRow[]): TextRow[][] {
  return [...Map.groupBy(rows, ([project, file]) => `${project}\0${file}`).values()];
}

export function renderSearch(data: SearchData, args: SearchArguments, isUnfinished?: boolean): string | undefined {
  if ("results" in data) return undefined;
  if (data.total === 0) return isUnfinished ? "" : "No matches.";
  return [...renderRows(data, args), ...renderRest(data)].join("\n");
}

function renderRows({ rows }: List, { format, context_lines }: SearchArguments): string[] {
  if (format === "text") return byFile(rows as TextRow[]).flatMap((own) => renderFile(own, context_lines));
  if (format === "count")
    return rows.map(
      ([project, files, hits]) => `${project}: ${counted(Number(hits), "line")} in ${counted(Number(files), "file")}`,
    );
  return rows.flatMap(([project, file, hits], at) => [
    ...(project === rows[at - 1]?.[0] ? [] : [`# ${project}`]),
    `${file}:${hits}`,
  ]);
}

/** As in `trace`, a symbol is named once for the rows that share it. Context lines have a dash, as in grep. */
function renderFile(rows: TextRow[], contextLines: number): string[] {
  const symbols = new Map(rows.map(([, , line, symbol]) => [line, symbol]));
  const lines = numberedLines(
    rows.map(([, , line, , text]) => [line, text]),
    contextLines,
  );
  const indent = Math.min(...lines.map(({ text }) => (text === "" ? Infinity : text.search(/\S/))));
  let named: string | null = null;
  const rendered = lines.map(({ line, text, isContext }) => {
    if (isContext) return `${line}-${text.slice(indent)}`;
    const symbol = symbols.get(line) ?? null;
    const label = symbol === named ? "" : ` ${symbol ?? "(top level)"}`;
    named = symbol;
    return `${line}${label}:${label && " "}${text.slice(indent)}`;
  });
  return [`${rows[0]?.[0]} ${rows[0]?.[1]}`, ...rendered];
}
