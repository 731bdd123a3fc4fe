import { isAbsolute } from "node:path";
import * as z from "zod";
import { LensError } from "../base/errors.ts";
import { counted, quoted } from "../base/text.ts";
import { DIRECTIONS } from "../graph/trace/directions.ts";
import type { TraceRow } from "../graph/trace/rows.ts";
import { defineTool } from "./framework/define.ts";
import { cursor, limit, project, tests } from "./framework/parameters.ts";
import { type List, listOf, renderRest } from "./framework/replies.ts";

type Row = [
  project: string,
  file: string,
  line: number,
  symbol: string | null,
  text: string,
  confidence: string,
  depth: number,
];

type Candidate = [project: string, file: string, line: number, kind: string, name: string];

export interface TraceData extends List<Row> {
  unresolved: number;
  candidates?: Candidate[];
  /** For the text alone: a few name-only lines, and the rows of each of a few candidates. Either saves a second call. */
  shown?: { guesses?: Row[]; byCandidate?: Row[][] };
}

const FIELDS = ["project", "file", "line", "symbol", "text", "confidence", "depth"];
const CANDIDATES_SHOWN = 30;
const FEW = { candidates: 3, rows: 30 };

export const trace = defineTool({
  name: "trace",
  toolset: "code",
  description:
    "A symbol's callers, callees, references or type hierarchy, across projects. Namesakes are told apart; doubtful lines are counted.",
  input: {
    symbol: z.string().describe("Such as Cart.add"),
    project: project.optional().describe("Where it is defined"),
    relative_path: z.string().optional().describe("Its file"),
    line: z.int().min(1).optional().describe("Its line"),
    direction: z.enum(DIRECTIONS).default("callers").describe("What to find"),
    depth: z.int().min(1).max(5).default(1).describe("Steps"),
    to: z.string().optional().describe("Give the call chains to this symbol"),
    tests,
    guesses: z.boolean().default(false).describe("List name-only matches"),
    limit: limit.optional(),
    cursor,
  },
  alwaysLoad: true,
  lean: { omits: ["line"] },
  reference: `A list of \`project, file, line, symbol, text, confidence, depth\`, and beside it \`unresolved\`, the number of lines that match
by name only. \`symbol\` is the definition that holds the line. For an ambiguous symbol there are no rows, and \`candidates\` holds
up to ${CANDIDATES_SHOWN} of \`[project, file, line, kind, name]\`. See [trace.md](trace.md).`,
  async run({ workspace, job, isText }, args): Promise<TraceData> {
    const engine = await import("../graph/trace/trace.ts");
    const { symbol, line, direction, depth, guesses, to, tests } = args;
    const home = args.project === undefined ? undefined : await workspace.registry.resolve(job, args.project);
    const given = args.relative_path;
    if (given && isAbsolute(given))
      throw new LensError(`The path ${quoted(given)} must be relative to its project; give that as "project".`);
    const path = home && given ? workspace.gate.admit(home, given).relative : given?.replace(/^\.\/|\/$/g, "");
    const found = await engine.trace(job, workspace, {
      symbol,
      project: home,
      path,
      line,
      direction,
      depth,
      guesses,
      to,
      tests,
      showsGuesses: isText,
      remoteCallers: async (target) => (await import("../endpoints/crossing.ts")).remoteCallers(job, workspace, target),
    });
    const data = {
      ...listOf(job, { fields: FIELDS, rows: found.rows.map(rowOf) }, args),
      unresolved: found.unresolved,
    };
    if (!found.candidates) {
      return isText ? { ...data, shown: { guesses: found.unlisted?.map(rowOf) } } : data;
    }
    const byCandidate: Row[][] = [];
    for (const target of isText && to === undefined && found.candidates.length <= FEW.candidates
      ? found.candidates
      : [])
      byCandidate.push((await engine.traceFrom(job, workspace, [target], { direction, depth, tests })).rows.map(rowOf));
    job.omit(
      `${quoted(symbol)} is ambiguous: ${found.candidates.length} definitions have that name. Pick one with its full name, project, relative_path or line.`,
    );
    const candidates = found.candidates
      .slice(0, CANDIDATES_SHOWN)
      .map(
        ({ project, path, definitions: [first] }): Candidate => [
          project.label,
          path,
          first.line,
          first.kind,
          first.name,
        ],
      );
    return {
      ...data,
      candidates,
      shown: isText && byCandidate.flat().length <= FEW.rows ? { byCandidate } : undefined,
    };
  },
  render(data, { guesses }, isUnfinished) {
    const candidates = (data.candidates ?? []).flatMap(([label, file, line, kind, name], at) => [
      `${label} ${file}:${line} ${kind} ${name}`,
      ...renderRows(data.shown?.byCandidate?.[at] ?? []).map((row) => `  ${row}`),
    ]);
    const unlisted = data.unresolved > 0 && !guesses && (data.rows.length > 0 || data.shown?.guesses !== undefined);
    const lines = [
      ...candidates,
      ...renderRows(data.rows),
      ...renderRest(data),
      ...(unlisted
        ? [
            `[unresolved: ${counted(data.unresolved, data.rows.length > 0 ? "more line" : "line")} by name only${data.shown?.guesses ? "" : "; guesses lists them"}]`,
            ...renderRows(data.shown?.guesses ?? []),
          ]
        : []),
    ];
    return lines.length > 0 || isUnfinished ? lines.join("\n") : "No rows.";
  },
});

const rowOf = ({ project, file, line, definition, text, confidence, depth }: TraceRow): Row => [
  project.label,
  file,
  line,
  definition?.name ?? null,
  text,
  confidence,
  depth,
];

/** Under a heading for each file. A row without a mark is exact, and a symbol is named once for the rows that share it. */
function renderRows(rows: Row[]): string[] {
  return rows.flatMap(([label, file, line, symbol, text, confidence, depth], at) => {
    const before = rows[at - 1];
    const isDeeper = depth !== (before?.[6] ?? 1);
    const isNewFile = isDeeper || before?.[0] !== label || before[1] !== file;
    const holder = symbol === null ? "(top level)" : symbol;
    const named = isNewFile || before[3] !== symbol ? ` ${holder}` : "";
    return [
      ...(isDeeper ? [`# depth ${depth}`] : []),
      ...(isNewFile ? [`${label} ${file}`] : []),
      ` ${line}${named}${confidence === "exact" ? "" : ` [${confidence}]`}: ${text}`,
    ];
  });
}
