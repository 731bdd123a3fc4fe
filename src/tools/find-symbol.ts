import * as z from "zod";
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { readLines } from "../base/line-window.ts";
import type { FoundSymbol } from "../symbols/find.ts";
import type { Match } from "../symbols/name-query.ts";
import { defineTool } from "./framework/define.ts";
import { cursor, limit, selector } from "./framework/parameters.ts";
import { type List, listOf, renderRest } from "./framework/replies.ts";
import { kind, lineRange, namedSignature, SYMBOL_FIELDS, type SymbolRow, symbolRow } from "./symbol-rows.ts";

type Row = [project: string, ...SymbolRow] | [project: string, ...SymbolRow, text: string];

const MAX_NAME_LENGTH = 200;
/** The share of the reply's budget that one body may take. */
const BODY_SHARE = 0.7;

export const GUESSES: Record<Exclude<Match, "exact">, string> = {
  case: "No exact match; these differ in case",
  member: "Not declared in that container; these have its last name",
  partial: "No exact match; these contain the name",
  typo: "No exact match; these are spelled alike",
};

export const findSymbol = defineTool({
  name: "find_symbol",
  toolset: "code",
  description: "Where a function, type or other symbol is defined, in any project. Forgives case and typos.",
  input: {
    name: z.string().describe("Such as route or Flask.route"),
    ...selector,
    kind,
    body: z.boolean().default(false).describe("Add the source"),
    limit: limit.optional(),
    cursor,
  },
  alwaysLoad: true,
  lean: { omits: ["scope", "group", "kind"] },
  reference: `A list of \`project, file, line, end, kind, name, signature\`, plus \`text\` with \`body\`. Exact matches if there are any;
otherwise the best guesses, with \`match\` set to \`case\`, \`member\`, \`partial\` or \`typo\`. Source comes before tests and vendored
code. With no selector, every project is searched. See [Symbols and the index](index.md).`,
  async run({ workspace, job }, args): Promise<List<Row> & { match?: Exclude<Match, "exact"> }> {
    if (args.name.trim() === "" || args.name.length > MAX_NAME_LENGTH || /[\0\r\n]/.test(args.name)) {
      throw new LensError(`Invalid "name": give one symbol's name, of up to ${MAX_NAME_LENGTH} characters.`);
    }
    const { findSymbols } = await import("../symbols/find.ts");
    const projects = await workspace.registry.select(job, args);
    let found = await findSymbols(job, workspace, { projects, name: args.name, kind: args.kind });
    if (found[0]?.match !== "exact" && (!args.cursor || args.body)) {
      const { explainNoDefinition } = await import("../graph/no-definition.ts");
      const installed = await explainNoDefinition(job, workspace, {
        projects,
        name: args.name,
        isEmpty: found.length === 0,
      });
      // Whoever asks for source wants this name's, and not a look-alike's.
      if (args.body && installed.length > 0 && found[0]?.match !== "case") found = installed;
    }
    const symbols = new Map(
      found.map((symbol): [Row, FoundSymbol] => [
        [symbol.project.label, ...symbolRow(symbol.path, symbol.definition)],
        symbol,
      ]),
    );
    const bodyOf = args.body ? await bodyReader(job) : undefined;
    const whole = (row: Row): Row => (bodyOf ? ([...row, bodyOf(symbols.get(row) as FoundSymbol)] as Row) : row);
    const fields = ["project", ...SYMBOL_FIELDS, ...(bodyOf ? ["text"] : [])];
    const list = listOf(job, { fields, rows: [...symbols.keys()] }, args, (row) => renderRows([whole(row)]).join("\n"));
    const match = found[0]?.match;
    return { ...list, rows: list.rows.map(whole), match: match === "exact" ? undefined : match };
  },
  render(list, _args, isUnfinished) {
    if (list.total === 0) return isUnfinished ? "" : "No definition found.";
    return [...(list.match ? [`${GUESSES[list.match]}:`] : []), ...renderRows(list.rows), ...renderRest(list)].join(
      "\n",
    );
  },
});

/** Reads each body once, and only for the rows that are shown. */
async function bodyReader(job: Job): Promise<(symbol: FoundSymbol) => string> {
  const { textIfUnchanged } = await import("../index/hashed-file.ts");
  const bodies = new Map<FoundSymbol, string>();
  return (symbol) =>
    bodies.getOrInsertComputed(symbol, ({ project, path, definition: { start, end } }) => {
      const text = textIfUnchanged(job, project, symbol);
      if (text === undefined) {
        job.omit(`${project.label}: ${path} changed during the call, so its text is left out. Call again.`);
        return "";
      }
      const maxTokens = job.limits.reply_tokens * BODY_SHARE;
      const body = readLines(text, { offset: start, limit: end - start + 1, maxTokens });
      return body.replace(
        /\n\[truncated (after|inside) (line \d+).*$/,
        "\n[truncated $1 $2; read_file with symbol has it all]",
      );
    });
}

/** A project is named once for a run of its rows. */
function renderRows(rows: Row[]): string[] {
  return rows.flatMap(([project, file, line, end, , name, signature, text], index) => {
    const heading = project === rows[index - 1]?.[0] ? [] : [`# ${project}`];
    const place = `${file}:${lineRange(line, end)}`;
    // Packages ship one function in several builds.
    const twin = text ? rows.slice(0, index).find((row) => row[7] === text && text.includes("\n")) : undefined;
    if (twin) return [...heading, `${place} ${name}, the same as ${twin[1]}:${twin[2]}`];
    if (text !== undefined) return [...heading, `${place} ${name}`, text];
    return [...heading, `${place} ${namedSignature(name, signature)}`];
  });
}
