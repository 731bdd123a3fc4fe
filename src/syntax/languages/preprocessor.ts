import { blank, blankRanges, type Range } from "../source-text.ts";

const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)\w*((?:[^\n]*\\\n)*[^\n]*)/gm;
const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|R"([^\s(]{0,16})\([\s\S]*?(?:\)\1"|$)|"(?:[^"\\\n]+|\\[\s\S])*"?|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/g;
const DIRECTIVE = /^[ \t]*#(?:[^\n]*\\\n)*[^\n]*/gm;

function withoutLiterals(text: string): string {
  return text.replace(COMMENT_OR_LITERAL, (token) =>
    token.includes("\\\n") ? token.replace(/[^\\\n]/g, " ") : blank(token),
  );
}

/** The text with comments, literals and directives blanked. */
export function codeOnly(text: string): string {
  return withoutLiterals(text).replace(DIRECTIVE, blank);
}

interface Branch {
  directive: Range;
  neverTaken: boolean;
}

/**
 * Keeps one branch of each `#if` that a grammar cannot take as it stands, because it cuts through a declaration
 * or leaves a bracket open. The others keep all their branches, and so all their definitions.
 */
export function flattenConditionals(text: string): string {
  if (!/#[ \t]*if/.test(text)) return text;
  const bare = withoutLiterals(text);
  const code = bare.replace(DIRECTIVE, blank);
  const hidden: Range[] = [];
  const open: Branch[][] = [];
  for (const { 0: line, 1: directive, 2: condition = "", index } of bare.matchAll(CONDITIONAL)) {
    if (directive === "if") open.push([]);
    open.at(-1)?.push({ directive: [index, index + line.length], neverTaken: /^\s*(?:0|false)\s*$/.test(condition) });
    const group = directive === "endif" ? open.pop() : undefined;
    if (group && !isSelfContained(group, code)) hidden.push(...allButOneBranch(group));
  }
  // Blanked from `bare`'s ranges, a comment that starts on a directive's line must go with it.
  return blankRanges(
    text,
    hidden.map(([start, end]) => [start, endOfComment(text, bare, end)]),
  );
}

function endOfComment(text: string, bare: string, offset: number): number {
  const lineStart = text.lastIndexOf("\n", offset - 1) + 1;
  const line = text.slice(lineStart, offset);
  const isOpen = line.lastIndexOf("/*") > line.lastIndexOf("*/") && bare[offset - 1] === " " && !line.includes("//");
  return isOpen ? Math.max(offset, text.indexOf("*/", offset) + 2) : offset;
}

function isSelfContained(group: Branch[], code: string): boolean {
  return group.every(({ directive: [start, end], neverTaken }, at) => {
    const body = code.slice(end, group[at + 1]?.directive[0] ?? end);
    return !neverTaken && endsStatement(code, start) && !/^\s*(?:else|catch)\b/.test(body) && isBalanced(body);
  });
}

function endsStatement(code: string, offset: number): boolean {
  let last = offset - 1;
  while (last >= 0 && code.charCodeAt(last) <= 32) last--;
  if (last < 0 || ";{}".includes(code[last] as string)) return true;
  // A label, or a macro that stands as a statement.
  return /(?:^|\n)\s*(?:\w+\s*:|[A-Z_][A-Z\d_]*(?:\(.*\))?)$/.test(code.slice(Math.max(0, last - 200), last + 1));
}

function isBalanced(body: string): boolean {
  let depth = 0;
  for (const [bracket] of body.matchAll(/[{}()]/g)) {
    depth += bracket === "{" || bracket === "(" ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

function allButOneBranch(group: Branch[]): Range[] {
  const kept = group.findIndex(({ neverTaken }) => !neverTaken);
  return group.map(({ directive: [start, end] }, at) => [
    start,
    at === kept ? end : (group[at + 1]?.directive[0] ?? end),
  ]);
}
