// A loop over a list that the file writes out is unrolled, since tables of routes are registered that way.
import { type Call, itemsOf, type Sketch, type Term } from "./form.ts";

const LOOPS = [
  /(?<list>[\w$]+)\.(?:forEach|map|each)\s*(?:\(\s*(?:async\s*|function\s*)?\(?|do\s*\||\{\s*\|)(?<names>\{[^{}]*\}|\[[^[\]]*\]|[\w$]+)/,
  /\bfor\s*\(?(?:const |let |var )?(?<names>[\w$\s,{}[\]()]+?)\s(?:of|in)\s+(?<list>[\w$]+)\s*[:){]/,
  /\bfor\s+\w+,\s*(?<names>\w+)\s*:=\s*range\s+(?<list>\w+)/,
];
const MAX_ROWS = 200;
const MAX_LINE = 300;

function memberOf(row: Term | undefined, key: string): Term | undefined {
  return itemsOf(row).find(({ label, value }) => (label ?? Object(value).name) === key)?.value;
}

/** What each of a loop's variables is for one row. */
function variablesOf(written: string, row: Term): Map<string, Term | undefined> {
  const names = written.match(/[\w$]+/g) ?? [];
  if (written.startsWith("{")) return new Map(names.map((name) => [name, memberOf(row, name)]));
  return new Map(names.map((name, at) => [name, names.length > 1 ? itemsOf(row)[at]?.value : row]));
}

/** The same object if the term has none of the variables. */
function filled(term: Term, variables: Map<string, Term | undefined>): Term {
  if (!term || typeof term !== "object") return term;
  if ("name" in term) {
    const [first = "", ...keys] = term.name.split(".");
    return keys.reduce(memberOf, variables.get(first)) ?? term;
  }
  if (!("join" in term)) return term;
  const join = term.join.map((part) => filled(part, variables));
  return join.some((part, at) => part !== term.join[at]) ? { join } : term;
}

function copiesOf(call: Call, rows: Map<string, Term | undefined>[]): Call[] {
  return rows
    .map((row) => ({ ...call, args: call.args.map((item) => ({ ...item, value: filled(item.value, row) })) }))
    .filter(({ args }) => args.some(({ value }, at) => value !== call.args[at]?.value));
}

/** A loop's body is its own line, and those after it that are indented further. */
export function unrollLoops({ calls, bindings }: Sketch, lines: string[], indents: number[]): void {
  for (const [at, text] of lines.entries()) {
    if (text.length > MAX_LINE || !/for|each|map/.test(text)) continue;
    const { names, list } = LOOPS.map((loop) => loop.exec(text)).find(Boolean)?.groups ?? {};
    const rows = list ? itemsOf(bindings.findLast(({ name, line }) => name === list && line <= at + 1)?.value) : [];
    if (!names || rows.length === 0 || rows.length > MAX_ROWS) continue;
    let last = at + 1;
    while (last < lines.length && (!lines[last]?.trim() || (indents[last] ?? 0) > (indents[at] ?? 0))) last++;
    const variables = rows.map(({ value }) => variablesOf(names.trim(), value));
    for (const call of calls.filter(({ line, isCopy }) => line > at && line <= last && !isCopy)) {
      // The first copy takes the call's place, as terms refer to calls by their positions.
      const [first, ...others] = copiesOf(call, variables).map((copy) => ({ ...copy, isCopy: true }));
      Object.assign(call, first);
      calls.push(...others);
    }
  }
}
