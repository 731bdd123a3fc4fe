// A search's data, and how its lists read as text.
import { clip, counted } from "../../base/text.ts";
import { type List, renderRest } from "../framework/replies.ts";
import type { SearchArguments } from "../search.ts";

/** A heading is a symbol too, and may hold whole links. */
const LABEL_CHARS = 80;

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

export type Body = [project: string, file: string, start: number, text: string];

export interface SearchList extends List {
  bodies?: Body[];
}

export type SearchData = JsonResults | SearchList;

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

/** The lines of one file's rows, with the bodies that are in that file as their context. */
export function linesOfRows(rows: readonly TextRow[], contextLines: number, bodies: Body[] = []): NumberedLine[] {
  const lines = numberedLines(
    rows.map(([, , line, , text]) => [line, text]),
    contextLines,
  );
  const byLine = new Map(lines.map((numbered) => [numbered.line, numbered]));
  for (const [project, file, start, body] of bodies) {
    if (project !== rows[0]?.[0] || file !== rows[0][1]) continue;
    for (const [at, text] of body.split("\n").entries())
      if (text !== "") byLine.getOrInsert(start + at, { line: start + at, text, isContext: true });
  }
  return [...byLine.values()].sort((a, b) => a.line - b.line);
}

export function byFile(rows: readonly TextRow[]): TextRow[][] {
  return [...Map.groupBy(rows, ([project, file]) => `${project}\0${file}`).values()];
}

export function renderSearch(data: SearchData, args: SearchArguments, isUnfinished?: boolean): string | undefined {
  if ("results" in data) return undefined;
  if (data.total === 0) return isUnfinished ? "" : "No matches.";
  return [...renderRows(data, args), ...renderRest(data)].join("\n");
}

function renderRows({ rows, bodies }: SearchList, { format, context_lines, project }: SearchArguments): string[] {
  if (format === "text")
    return byFile(rows as TextRow[]).flatMap((own) => [
      `${project === undefined ? `${own[0]?.[0]} ` : ""}${own[0]?.[1]}`,
      ...renderFile(own, linesOfRows(own, context_lines, bodies)),
    ]);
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
function renderFile(rows: TextRow[], lines: NumberedLine[]): string[] {
  const symbols = new Map(rows.map(([, , line, symbol]) => [line, symbol]));
  const indent = Math.min(...lines.map(({ text }) => (text === "" ? Infinity : text.search(/\S/))));
  let named: string | null = null;
  return lines.map(({ line, text, isContext }) => {
    if (isContext) return `${line}-${text.slice(indent)}`;
    const symbol = symbols.get(line) ?? null;
    const label = symbol === named ? "" : ` ${clip(symbol ?? "(top level)", LABEL_CHARS)}`;
    named = symbol;
    return `${line}${label}:${label && " "}${text.slice(indent)}`;
  });
}
