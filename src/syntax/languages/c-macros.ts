import { blankRanges, type Range } from "../source-text.ts";
import { codeOnly } from "./preprocessor.ts";

const MACRO_NAME = /^(?:_*[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w*_)$/;
const WORD = /^[A-Za-z_]/;
const RECORD = /^(?:class|struct|union|enum)$/;
/** Words that may stand before a type without being one. */
const SPECIFIER =
  /^(?:static|extern|inline|const|volatile|virtual|explicit|friend|constexpr|consteval|typedef|mutable|register|thread_local|typename|template|using|namespace|class|struct|union|enum|operator)$/;
const AFTER_PARAMETERS = /^(?:const|noexcept|override|final)$/;

/** A word or a sign, with the `(...)` or `<...>` that follows it. */
interface Token {
  text: string;
  start: number;
  end: number;
  called: boolean;
}

/**
 * Blanks the macros that decorate declarations, as in `class API Foo` and `API int f() NOTHROW;`.
 * A grammar cannot know what they expand to, and takes them for names. Function bodies are left alone.
 */
export function hideMacros(text: string): string {
  const code = codeOnly(text);
  const hidden: Range[] = [];
  const tokenPattern = /\w+|::|->|\S/g;
  let declaration: Token[] = [];
  for (let match = tokenPattern.exec(code); match; match = tokenPattern.exec(code)) {
    const { 0: token, index: start } = match;
    const last = declaration.at(-1);
    const groupEnd = token === "(" || (token === "<" && last?.text !== "operator") ? closeOf(code, start) : undefined;
    if (groupEnd && last) {
      last.end = tokenPattern.lastIndex = groupEnd;
      last.called ||= token === "(";
    } else if (
      ";{}".includes(token) ||
      (token === ":" && /^(?:public|protected|private|slots|signals)$/.test(last?.text ?? ""))
    ) {
      const macros = macrosIn(declaration, token, code);
      for (const macro of macros) hidden.push([macro.start, macro.end]);
      const rest = declaration.filter((each) => !macros.has(each));
      if (token === "{" && !holdsDeclarations(rest)) tokenPattern.lastIndex = closeOf(code, start) ?? start + 1;
      declaration = [];
    } else declaration.push({ text: token, start, end: start + token.length, called: false });
  }
  for (const macro of macrosIn(declaration, "}", code)) hidden.push([macro.start, macro.end]);
  return blankRanges(text, hidden);
}

/** The offset past the bracket that closes the one at `start`. */
function closeOf(code: string, start: number): number | undefined {
  const open = code[start];
  const pattern = open === "{" ? /[{}]/g : open === "(" ? /[()]/g : /->|[<>;]/g;
  pattern.lastIndex = start;
  let depth = 0;
  for (let match = pattern.exec(code); match && match[0] !== ";"; match = pattern.exec(code)) {
    if (match[0] !== "->") depth += match[0] === open ? 1 : -1;
    if (depth === 0) return pattern.lastIndex;
  }
  return undefined;
}

function holdsDeclarations(head: Token[]): boolean {
  if (head.some(({ called, text }) => called || text === "=")) return false;
  return head.some(({ text }) => /^(?:class|struct|union|namespace|extern)$/.test(text));
}

/** The macros among the tokens of one declaration, which ends at `terminator`. */
function macrosIn(declaration: Token[], terminator: string, code: string): Set<Token> {
  const macros = new Set<Token>();
  const kept: Token[] = [];
  for (const [at, token] of declaration.entries()) {
    if (token.text === "=" || token.text === ":") break;
    const rest = declaration.slice(at + 1, at + 12);
    if (MACRO_NAME.test(token.text) && isDecoration(token, kept.slice(-12), rest, terminator, code)) macros.add(token);
    else kept.push(token);
  }
  return macros;
}

function isDecoration(token: Token, before: Token[], after: Token[], terminator: string, code: string): boolean {
  const [previous, next] = [before.at(-1), after[0]];
  if (next?.text === "::" && next.start === token.end) return false;
  if (previous && /^(?:::|~|,|->|operator)$/.test(previous.text)) return false;
  if (previous && RECORD.test(previous.text)) return isBeforeRecordName(token, after, terminator);
  // `int f() NOTHROW`
  if (
    previous &&
    (previous.called
      ? !/^(?:decltype|alignas)$/.test(previous.text)
      : AFTER_PARAMETERS.test(previous.text) && before.some(({ called }) => called))
  )
    return true;

  const namesBefore = countNames(before);
  const namesAfter = countNames(after.slice(0, declaratorEnd(after)));
  // `int count GUARDED_BY(lock)`, and `void WINAPI f()`
  if (namesBefore > 0)
    return (
      namesAfter > 0 ||
      (namesBefore > 1 &&
        !/^[*&]$/.test(previous?.text ?? "") &&
        !/^(?:int|long|char|short|double)$/.test(previous?.text ?? ""))
    );
  // A statement of its own, with no semicolon
  if (!next) return terminator === "}";
  if (
    /^(?:template|namespace|using|typedef|class|struct|static|inline|extern|explicit|virtual|constexpr|friend|public|protected|private|operator|~)$/.test(
      next.text,
    )
  )
    return true;
  if (token.called && WORD.test(next.text) && code.slice(token.end, next.start).includes("\n") && namesAfter !== 1)
    return true;
  // `API int f()`, but not `BOOL f()`
  return namesAfter > 1 || (token.called && namesAfter === 1 && MACRO_NAME.test(next.text));
}

/** `class API Foo {`, but neither `struct FOO bar;` nor `class FOO final {`. */
function isBeforeRecordName(token: Token, after: Token[], terminator: string): boolean {
  const [next] = after;
  if (!next || !WORD.test(next.text) || next.text === "final") return false;
  if (token.called) return true;
  const head = after.slice(0, declaratorEnd(after));
  const isDeclarator = head.some(({ called, text }) => (called && !MACRO_NAME.test(text)) || text === "[");
  return terminator === "{" && !isDeclarator && after[head.length]?.text !== "=";
}

/** Where the part that can hold a type and a name ends. */
function declaratorEnd(tokens: Token[]): number {
  const end = tokens.findIndex(({ text, called }) => /^[=:,[]$/.test(text) || (called && !MACRO_NAME.test(text)));
  return end < 0 ? tokens.length : end + (tokens[end]?.called ? 1 : 0);
}

/** How many types and names the tokens spell; `a::b` is one. */
function countNames(tokens: Token[]): number {
  return tokens.filter(
    ({ text }, at) =>
      WORD.test(text) && (text === "operator" || !SPECIFIER.test(text)) && tokens[at - 1]?.text !== "::",
  ).length;
}
