import { blank, blankRanges, type Range } from "../shared/source-text.ts";

const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)\w*((?:[^\n]*\\\n)*[^\n]*)/gm;
/** The comments and literals of C and C++, and the verbatim and raw strings of C#. */
const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|@\$?"(?:[^"]|"")*"?|"""[\s\S]*?(?:"{3,}|$)|R"([^\s(]{0,16})\([\s\S]*?(?:\)\1"|$)|"(?:[^"\\\n]+|\\[\s\S])*"?|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/g;
const DIRECTIVE = /^[ \t]*#(?:[^\n]*\\\n)*[^\n]*/gm;

/** A backslash that continues a directive has to stay. */
const blankKeepingContinuations = (token: string): string => token.split("\\\n").map(blank).join("\\\n");

function withoutLiterals(text: string): string {
  return text.replace(COMMENT_OR_LITERAL, blankKeepingContinuations);
}

/** C's grammars take a comment inside a `#define` for its end, and read on past one that ends in spaces. */
export function withoutComments(text: string): string {
  return text
    .replace(COMMENT_OR_LITERAL, (token) => (token[0] === "/" ? blankKeepingContinuations(token) : token))
    .replace(DIRECTIVE, (line) => (line.endsWith("    ") ? `${line.slice(0, -4)}/**/` : line));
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
 * Blanks `#if` directives. All branches stay, and so all their definitions, unless they cut through a
 * declaration or leave a bracket open: then only the first does.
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
    if (group)
      hidden.push(...(isSelfContained(group, code) ? group.map((each) => each.directive) : allButOneBranch(group)));
  }
  return blankRanges(text, hidden);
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
  // A label, a macro that stands as a statement, or Objective-C's `@implementation` and the like.
  return /(?:^|\n)\s*(?:\w+\s*:|@(?:implementation|interface|protocol|end)\b.*|[A-Z_][A-Z\d_]*(?:\(.*\))?)$/.test(
    code.slice(Math.max(0, last - 200), last + 1),
  );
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
