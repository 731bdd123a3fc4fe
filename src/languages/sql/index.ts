import type { Language } from "../language.ts";
import type { Definition, DefinitionKind } from "../shared/facts.ts";
import { blank, Lines, oneLine } from "../shared/source-text.ts";

const IDENTIFIER = String.raw`(?:"[^"\n]+"|\x60[^\x60\n]+\x60|\[[^\]\n]+\]|[\p{L}_#][\p{L}\p{M}\p{N}_$#]*)`;
const MODIFIER = String.raw`or\s+(?:replace|alter)|global|local|temp|temporary|unlogged|virtual|foreign|external|transient|materialized|recursive|secure|constraint|aggregate|(?:no)?force|(?:non)?editionable|(?:algorithm|definer)\s*=\s*\S+|sql\s+security\s+\w+`;
const CREATE = new RegExp(
  String.raw`\bcreate\s+(?:(?:${MODIFIER})\s+)*(table|view|function|procedure|proc|trigger|type|domain)\s+(?:if\s+not\s+exists\s+)?(${IDENTIFIER}(?:\.${IDENTIFIER})*)`,
  "giu",
);
const COMMENT_OR_STRING = /--.*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'|(\$\w*\$)[\s\S]*?\1|"[^"\n]*"|`[^`\n]*`/g;
/** What opens or closes a block, in which a `;` does not end the statement; then what does end one. */
const STRUCTURE =
  /\bend\s+(?:if|loop|while|repeat)\b|\bend(?:\s+case)?\b|\bbegin\b(?!\s+tran)|\bcase\b|;|^(?:go|\/|delimiter\b.*)[ \t]*$/gim;

/** As sqlc, yesql and aiosql name a query, or HugSQL with `:name`. */
const QUERY_NAME = /^[ \t]*--[ \t]*(?:name:|:name)[ \t]+([\p{L}_][\p{L}\p{N}_-]*).*/gmu;

const KINDS: Record<string, DefinitionKind> = { table: "table", view: "table", type: "type", domain: "type" };

/** The length of the statement that `code` begins with. */
function statementLength(code: string): number {
  let depth = 0;
  for (const { 0: token, index } of code.matchAll(STRUCTURE)) {
    if (/^(?:begin|case)$/i.test(token)) depth++;
    else if (/^end(?:\s+case)?$/i.test(token)) depth--;
    else if (token === ";" && depth <= 0) return index + 1;
    else if (/^[gd/]/i.test(token)) return index;
  }
  return code.length;
}

function scan(text: string): Definition[] {
  // Strings turn into dots rather than spaces, so that a statement can end in one.
  const code = text.replace(COMMENT_OR_STRING, (token) =>
    /^["`]/.test(token) ? token : /^['$]/.test(token) ? blank(token).replaceAll(" ", ".") : blank(token),
  );
  const lines = new Lines(text);
  const codeLines = new Lines(code);
  const found = [...code.matchAll(CREATE)];
  const created = found.map(({ 0: head, 1: object = "", 2: written = "", index }, at) => {
    const statement = code.slice(index, found[at + 1]?.index);
    const end = index + statementLength(statement);
    const kind = KINDS[object.toLowerCase()] ?? "function";
    const path = (written.match(new RegExp(IDENTIFIER, "gu")) ?? []).map((part) => part.replace(/^["`[](.*).$/, "$1"));
    const parameters =
      kind === "function" ? code.slice(index + head.length, end).search(/\b(?:as|is|begin|language)\b|;|$/i) : 0;
    let start = lines.lineAt(index);
    while (start > 1 && codeLines.trimmed(start - 1) === "" && lines.trimmed(start - 1) !== "") start--;
    return {
      name: path.join("."),
      shortName: path.at(-1) ?? written,
      kind,
      line: lines.lineAt(index + head.length - 1),
      start,
      end: codeLines.lastLineBefore(end),
      signature: oneLine(text.slice(index, index + head.length + parameters)),
      parent: -1,
      exported: true,
    } satisfies Definition;
  });
  return [...created, ...namedQueries(text, lines, codeLines)].sort((a, b) => a.line - b.line);
}

/** Each runs to the last code before the next. */
function namedQueries(text: string, lines: Lines, codeLines: Lines): Definition[] {
  const found = [...text.matchAll(QUERY_NAME)];
  return found.map(({ 0: head, 1: name = "", index }, at) => {
    const line = lines.lineAt(index);
    return {
      name,
      shortName: name,
      kind: "function",
      line,
      start: line,
      end: Math.max(line, codeLines.lastLineBefore(found[at + 1]?.index ?? text.length)),
      signature: oneLine(head),
      parent: -1,
      exported: true,
    };
  });
}

export const sql: Language = { id: "sql", name: "SQL", extensions: [".sql", ".ddl", ".pgsql", ".psql"], scan };
