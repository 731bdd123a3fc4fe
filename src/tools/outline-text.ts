// How an outline reads as text.
import { estimateTokens } from "../base/tokens.ts";
import { lineRange, type SymbolRow } from "./symbol-rows.ts";

/** An outline that is longer than this loses its parameters' types and defaults. */
const FULL_SIGNATURES_TOKENS = 900;
const FUNCTION_KEYWORD = /(?<=^(?:[\w()]+ )*)(?:def|fn|func|function|fun) (?=\w|\()/;
const OWN_INSTANCE = /(?<=\w\()(?:self|cls)(?:, (?:\/, )?|(?=\)))/;

export function renderFileOutline(rows: readonly SymbolRow[], decorators: ReadonlyMap<number, string>): string[] {
  const decorated =
    (signatureOf: (row: SymbolRow) => string) =>
    (row: SymbolRow): string =>
      [decorators.get(row[1]), signatureOf(row)].filter(Boolean).join(" ");
  const full = indentedLines(rows, decorated(tersely));
  if (estimateTokens(full.join("\n")) <= FULL_SIGNATURES_TOKENS) return full;
  const brief = indentedLines(rows, decorated(briefly));
  return brief.join() === full.join() ? full : [...brief, "[find_symbol has full signatures]"];
}

/** A row on its own line, without what its place in an outline already says. */
export function outlineLine(row: SymbolRow, signature: string = tersely(row)): string {
  return `${lineRange(row[1], row[2])} ${signature}`;
}

/** One space of indentation a level. A container is spelled out only where neither that nor the signature shows it. */
function indentedLines(rows: readonly SymbolRow[], signatureOf: (row: SymbolRow) => string): string[] {
  const open: SymbolRow[] = [];
  return rows.map((row) => {
    const [, line, end, , name] = row;
    const isSibling = (outer: SymbolRow): boolean => outer[1] === line && !name.startsWith(`${outer[4]}.`);
    while (open.length > 0 && (end > (open.at(-1) as SymbolRow)[2] || isSibling(open.at(-1) as SymbolRow))) open.pop();
    const outerName = open.at(-1)?.[4];
    const own = outerName && name.startsWith(`${outerName}.`) ? name.slice(outerName.length + 1) : name;
    const signature = signatureOf(row);
    const isSpelled = own.split(".").every((segment) => signature.includes(segment));
    const container = own.slice(0, Math.max(0, own.lastIndexOf(".")));
    const hasOwnName = signature.includes(own.slice(own.lastIndexOf(".") + 1));
    const label = isSpelled ? "" : `${hasOwnName ? container : own}: `;
    return " ".repeat(open.push(row) - 1) + outlineLine(row, label + signature);
  });
}

function tersely([, , , kind, , signature]: SymbolRow): string {
  if (kind !== "function" && kind !== "method") return signature;
  return signature.replace(FUNCTION_KEYWORD, "").replace(OWN_INSTANCE, "");
}

function briefly(row: SymbolRow): string {
  const kind = row[3];
  if (kind === "variable" || kind === "constant" || kind === "field") return row[5].replace(/ = .*/, "");
  return kind === "function" || kind === "method" ? withBareParameters(tersely(row)) : row[5];
}

/** `f(a: int = 1, b: dict[str, int]) -> x` gives `f(a, b) -> x`. A type that has no colon before it stays. */
function withBareParameters(signature: string): string {
  let [kept, depth, isDropping] = ["", 0, false];
  for (const [token] of signature.matchAll(/"[^"]*"|'[^' ]*'|::|[-=]>| ?= |./gs)) {
    if (/^[)\]}>]$/.test(token)) depth--;
    if (depth < 1 || (depth === 1 && token === ",")) isDropping = false;
    else if (depth === 1 && /^(?::| ?= ?)$/.test(token)) isDropping = true;
    if (/^[([{<]$/.test(token)) depth++;
    if (!isDropping || token === "…") kept += token;
  }
  return kept;
}
