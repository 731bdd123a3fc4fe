import { blank, blankRanges, type Range } from "../shared/source-text.ts";
import { codeOnly } from "./preprocessor.ts";

const MACRO_NAME = /^(?:_*[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w*_)$/;
const WORD = /^[A-Za-z_]/;
const RECORD = /^(?:class|struct|union|enum)$/;
/** Words that may stand before a type without being one. */
const SPECIFIER =
  /^(?:static|extern|inline|const|volatile|virtual|explicit|friend|constexpr|consteval|typedef|mutable|register|thread_local|typename|template|using|namespace|class|struct|union|enum|operator)$/;
const STARTS_DECLARATION =
  /^(?:template|namespace|using|typedef|class|struct|enum|static|inline|extern|explicit|virtual|constexpr|friend|operator|~)$/;
const BUILT_IN_TYPE = /^(?:void|bool|char|short|int|long|float|double|signed|unsigned|auto)$/;
/** As in `int (WINAPI *callback)(void)`. */
const CALLING_CONVENTION = /\b[A-Z_]\w+(?= *\* *\w+\s*\)\s*\()(?<=\( ?\w+)/g;
/** As in `TRY { ... } CATCH(Error&) { ... }`, inside a body. */
const BLOCK_MACRO = /\b(?:[A-Z_]*(?:TRY|CATCH_ALL|FINALLY)|[A-Z_]*CATCH[A-Z_]* ?\([^(){};]*\))(?=\s*\{)/g;
/** The name in `EXPECT_THROW(Query query(text), Error)`. Without it, the argument is an expression. */
const DECLARED_IN_ARGUMENT = /\b[A-Z][A-Z\d_]+\((?!(?:new|delete|throw|return|not|co_\w+) )[\w:]+ (\w+)(?=\()/g;
/** As in `CONSTEXPR const int size = 2;`, inside a body. */
const LOCAL_SPECIFIER =
  /\b[A-Z][A-Z\d]*_[A-Z\d_]+(?= (?:(?:const|static) )+[\w:]+[ *&]+\w+ ?[=;[{(]| (?:auto|int|bool|char) \w)/g;
/** As in `f(UNUSED size_t size, const Text& text LIFETIME_BOUND)`: a parameter is complete without them. */
const BEFORE_PARAMETER =
  /\b(?:[A-Z][A-Z\d_]+|_[A-Z]\w*_)(?= (?:const )?(?!const\b|volatile\b)[A-Za-z][\w:]*[ *&]+(?!const\b)[a-z]\w*\s*[,)=])(?<=[(,]\s{0,80}\w+)/g;
const AFTER_PARAMETER =
  /\b[A-Z]+_[A-Z\d_]+(?=\s*[,)=])(?<=[\w>.](?<!\b(?:const|volatile|struct|enum|union|class|typename))[ *&]+(?!(?:const|volatile|int|char|long|short|double)\b)[a-z]\w*\s{1,80}\w+)/g;
const AFTER_STATEMENT = /^(?:\}|if|for|while|do|switch|return|break|case|default)$/;
/** The reference in `CHECK_THROWS_AS(Open(), Error&)`, which is no expression. */
const THROWN_REFERENCE = /&(?=\s*\)\s*;)(?<=THROW\w*\([^;]{1,200})/g;
const FINAL = /^final$|(?:^|_)(?:FINAL|SEALED)$/;
const ACCESS = /^(?:public|protected|private|slots|signals|Q_SLOTS|Q_SIGNALS)$/;
/** How many tokens on either side of a word are used to tell whether it is a macro. */
const NEIGHBOURS = 12;
const AFTER_PARAMETERS = /^(?:const|noexcept|override|final|throw|try|requires)$/;

/** A word or a sign, with the `(...)` or `<...>` that follows it. */
interface Token {
  text: string;
  start: number;
  end: number;
  called: boolean;
}

/** The tokens of one declaration, and the `;`, brace or `:` after them. */
interface Declaration {
  tokens: Token[];
  terminator: string;
}

/** What is known about the whole file. */
interface Context {
  code: string;
  pairs: Map<number, number>;
  classNames: Set<string>;
}

/**
 * Blanks the macros that decorate declarations, as in `class API Foo` and `API int f() NOTHROW;`.
 * A grammar cannot know what they expand to, and takes them for names. In function bodies, only what would not parse.
 */
export function hideMacros(text: string): string {
  const code = codeOnly(text);
  const context: Context = { code, pairs: pairBrackets(code), classNames: new Set() };
  const [hidden, unended]: [Range[], Range[]] = [[], []];
  for (let at = 0; at < text.length; ) {
    const { end, ...declaration } = readDeclaration(context, at);
    const macros = macrosIn(declaration, context);
    const rest = declaration.tokens.filter((token) => !macros.has(token));
    for (const macro of macros) hidden.push([macro.start, macro.end]);
    hidden.push(...qtSection(declaration, end));
    // Template parameters are a favourite place for macros, and nothing here needs them.
    for (const token of rest) if (token.text === "template") hidden.push(...insideOf(token, code));
    for (const token of rest) hidden.push(...macrosAmongParameters(token, code));
    hidden.push(...argumentsOfTypeMacro(rest, code));
    if (declaration.terminator === "{") hidden.push(...argumentsOfFunctionMacro(rest, context));
    const keyword = rest.findIndex((token) => RECORD.test(token.text));
    if (keyword >= 0) context.classNames.add(rest[keyword + 1]?.text ?? "");
    const opensBody = declaration.terminator === "{" && !holdsDeclarations(rest);
    at = opensBody ? (context.pairs.get(end - 1) ?? end) : end;
    for (const pattern of [BLOCK_MACRO, LOCAL_SPECIFIER, THROWN_REFERENCE])
      for (const { 0: macro, index } of code.slice(end, at).matchAll(pattern))
        hidden.push([end + index, end + index + macro.length]);
    if (opensBody) unended.push(...statementMacros(context, end, at));
    for (const { 0: start, 1: name = "", index } of code.slice(end, at).matchAll(DECLARED_IN_ARGUMENT))
      hidden.push([end + index + start.length - name.length, end + index + start.length]);
  }
  for (const { 0: word, index } of code.matchAll(CALLING_CONVENTION)) hidden.push([index, index + word.length]);
  return withSemicolons(blankRanges(text, hidden), unended);
}

/** Macros that stand in a body as a statement with no semicolon, as does `LOG_CATCH(source)` after a block. */
function statementMacros({ code, pairs }: Context, from: number, to: number): Range[] {
  const found: Range[] = [];
  const following = /[ \t\r]*\n\s*(\w+|\})/y;
  for (const { 0: head, 1: name = "", index } of code.slice(from, to).matchAll(/\b([A-Z][A-Z\d_]+)\b(?: ?\()?/g)) {
    const start = from + index;
    const end = head === name ? start + name.length : pairs.get(start + head.length - 1);
    if (!end) continue;
    following.lastIndex = end;
    const next = following.exec(code)?.[1];
    if (!next) continue;
    let before = start;
    while (code.charCodeAt(before - 1) <= 32) before--;
    const isAfterStatement = ";}".includes(code[before - 1] as string) || found.at(-1)?.[1] === before;
    // Alone between braces it may be an initializer, and a bare word before another may be a type.
    if (!isAfterStatement && (code[before - 1] !== "{" || next === "}")) continue;
    if (head !== name || AFTER_STATEMENT.test(next)) found.push([start, end]);
  }
  return found;
}

/** No offset may move, so each semicolon takes the place of a space. A macro that has none after it is blanked. */
function withSemicolons(text: string, statements: Range[]): string {
  const space = /[\r\n]*[ \t]/y;
  let [result, copied] = ["", 0];
  for (const [start, end] of statements) {
    space.lastIndex = end;
    const hasSpace = space.test(text);
    result += hasSpace
      ? `${text.slice(copied, space.lastIndex - 1)};`
      : text.slice(copied, start) + blank(text.slice(start, end));
    copied = hasSpace ? space.lastIndex : end;
  }
  return result + text.slice(copied);
}

/** Qt's `public slots:` reads as `public:`, and its `signals:` as nothing. */
function qtSection({ tokens, terminator }: Declaration, end: number): Range[] {
  const last = tokens.at(-1);
  const before = tokens.at(-2)?.text;
  if (terminator !== ":" || !last || !/^(?:Q_)?(?:slots|signals)$/i.test(last.text)) return [];
  if (before !== undefined && ACCESS.test(before)) return [[last.start, last.end]];
  // After a type, it is the name of a bit-field.
  return before === undefined || before.startsWith("Q_") ? [[last.start, end]] : [];
}

function insideOf({ start, end }: Token, code: string): Range[] {
  const written = code.slice(start, end);
  return /^template\s*<.*\(.*>$/s.test(written) ? [[start + written.indexOf("<") + 1, end - 1]] : [];
}

function macrosAmongParameters({ text, start, end, called }: Token, code: string): Range[] {
  if (!called || MACRO_NAME.test(text)) return [];
  return [BEFORE_PARAMETER, AFTER_PARAMETER].flatMap((pattern) =>
    [...code.slice(start, end).matchAll(pattern)].map(
      ({ 0: macro, index }): Range => [start + index, start + index + macro.length],
    ),
  );
}

/** Without its arguments, the macro in `API(char *) f()` reads as a type's name. */
function argumentsOfTypeMacro(tokens: Token[], code: string): Range[] {
  const at = tokens.findIndex(({ text }) => !SPECIFIER.test(text));
  const [macro, next] = [tokens[at], tokens[at + 1]];
  if (!macro?.called || !/[A-Z]{2}/.test(macro.text) || !next || tokens[at - 1]?.text === "operator") return [];
  const isType = /^[\w*&]/.test(next.text) && !AFTER_PARAMETERS.test(next.text);
  return isType ? [[code.indexOf("(", macro.start), macro.end]] : [];
}

/** `TEST(suite, name) {` defines a function, but its arguments are no parameters. One word stands in for them. */
function argumentsOfFunctionMacro([macro, next]: Token[], { code, classNames }: Context): Range[] {
  if (!macro?.called || next || !MACRO_NAME.test(macro.text) || classNames.has(macro.text)) return [];
  const kept = /^\w+\s*\(\s*\w*/.exec(code.slice(macro.start, macro.end))?.[0];
  return kept ? [[macro.start + kept.length, macro.end - 1]] : [];
}

function readDeclaration({ code, pairs }: Context, from: number): Declaration & { end: number } {
  const tokens: Token[] = [];
  const pattern = /\w+|::|->|\S/g;
  pattern.lastIndex = from;
  for (let match = pattern.exec(code); match; match = pattern.exec(code)) {
    const { 0: text, index: start } = match;
    const last = tokens.at(-1);
    const groupEnd =
      text === "(" || (text === "<" && WORD.test(last?.text ?? "") && last?.text !== "operator")
        ? pairs.get(start)
        : undefined;
    if (groupEnd && last) {
      last.end = pattern.lastIndex = groupEnd;
      last.called ||= text === "(";
    } else if (";{}".includes(text) || (text === ":" && ACCESS.test(last?.text ?? ""))) {
      return { tokens, terminator: text, end: start + 1 };
    } else tokens.push({ text, start, end: start + text.length, called: false });
  }
  return { tokens, terminator: "}", end: code.length };
}

/** From each `(`, `{` and `<` to the offset past its partner. A `<` still open at the end of a statement has none. */
function pairBrackets(code: string): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  const innermost = (): string | undefined => code[open.at(-1) ?? -1];
  for (const { 0: sign, index } of code.matchAll(/->|[(){}<>;]/g)) {
    if ("({<".includes(sign)) open.push(index);
    else if (sign === ">") {
      if (innermost() === "<") pairs.set(open.pop() as number, index + 1);
    } else if (sign !== "->") {
      while (innermost() === "<" || (sign === "}" && innermost() === "(")) open.pop();
      if (sign === "}" ? open.length > 0 : sign === ")" && innermost() === "(")
        pairs.set(open.pop() as number, index + 1);
    }
  }
  return pairs;
}

function holdsDeclarations(head: Token[]): boolean {
  if (head.some(({ called, text }) => called || text === "=")) return false;
  return head.some(({ text }) => /^(?:class|struct|union|namespace|extern)$/.test(text));
}

function macrosIn({ tokens, terminator }: Declaration, context: Context): Set<Token> {
  const macros = new Set<Token>();
  const kept: Token[] = [];
  for (const [at, token] of tokens.entries()) {
    if (token.text === ":" || (token.text === "=" && !isInOperatorName(kept))) break;
    const after = { tokens: tokens.slice(at + 1, at + NEIGHBOURS), terminator };
    if (isAttribute(token, tokens, context.code)) macros.add(token);
    else if (MACRO_NAME.test(token.text) && isDecoration(token, kept.slice(-NEIGHBOURS), after, context))
      macros.add(token);
    else kept.push(token);
  }
  for (const word of surplusWords(kept)) macros.add(word);
  return macros;
}

/** Whether the next sign continues a name such as `operator<<=`. */
function isInOperatorName(before: Token[]): boolean {
  const last = before.findLast(({ text, called }) => called || WORD.test(text));
  return last?.text === "operator" && !last.called;
}

/** As in `void printflike(1, 2) log(...)`: numbers cannot be parameters, and the declaration has real ones. */
function isAttribute(token: Token, tokens: Token[], code: string): boolean {
  if (!token.called || !/^\w+\s*\(\s*(?:\d[\d\s,]*|\(.*\))\)$/s.test(code.slice(token.start, token.end))) return false;
  return tokens.slice(0, NEIGHBOURS).some((other) => other !== token && other.called && !MACRO_NAME.test(other.text));
}

/** A function has one return type, so any other word before its name is a macro, whatever its case. */
function surplusWords(tokens: Token[]): Token[] {
  const head = tokens.slice(
    0,
    Math.max(
      0,
      tokens.findIndex(({ called }) => called),
    ),
  );
  if (head.some(({ text }) => !/^[\w*&]/.test(text) || text === "operator" || text === "typedef")) return [];
  const words = head.filter(({ text }) => WORD.test(text) && !SPECIFIER.test(text));
  if (words.some(({ text }) => BUILT_IN_TYPE.test(text))) return words.filter(({ text }) => !BUILT_IN_TYPE.test(text));
  const type = head.find((_, at) => RECORD.test(head[at - 1]?.text ?? "") || /^[*&]$/.test(head[at + 1]?.text ?? ""));
  return words.filter((word) => word !== (type && words.includes(type) ? type : words[0]));
}

/** A word in capitals may as well be a type or a name. It is a macro if the declaration is complete without it. */
function isDecoration(token: Token, before: Token[], after: Declaration, context: Context): boolean {
  const [previous, next] = [before.at(-1)?.text ?? "", after.tokens[0]];
  if ((next?.text === "::" && next.start === token.end) || /^(?:::|~|,|->|operator)$/.test(previous)) return false;
  if (RECORD.test(previous)) return isBeforeRecordName(token, after.tokens, after.terminator);
  if (endsInParameters(before) || isAfterRecordName(token, before, after)) return true;
  // `int counts[2] GUARDED_BY(lock)`, but not the type after `[[nodiscard]]`
  if (previous === "]" && before.at(-2)?.text !== "]" && !next) return true;
  const namesBefore = countNames(before);
  if (namesBefore === 0) return isLeadingDecoration(token, after, context);
  // `void WINAPI f()`, and `int count GUARDED_BY(lock)`
  return namesIn(after.tokens) > 0 || (namesBefore > 1 && WORD.test(previous) && !BUILT_IN_TYPE.test(previous));
}

/** As in `class Socket API_FINAL : Base {`. */
function isAfterRecordName({ text }: Token, before: Token[], { tokens: [next], terminator }: Declaration): boolean {
  if (!RECORD.test(before.at(-2)?.text ?? "") || terminator !== "{") return false;
  return next ? next.text === ":" && text.includes("_") : FINAL.test(text);
}

/** As before the macro in `int f() const NOTHROW`. */
function endsInParameters(tokens: Token[]): boolean {
  const last = tokens.findLast(({ text }) => text !== "&" && !AFTER_PARAMETERS.test(text));
  return last?.called === true && !/^(?:decltype|alignas)$/.test(last.text);
}

function isLeadingDecoration(
  token: Token,
  { tokens, terminator }: Declaration,
  { code, classNames }: Context,
): boolean {
  const [next] = tokens;
  // Statements of their own, with no semicolon
  if (terminator === "}" && tokens.every(({ text }) => MACRO_NAME.test(text))) return true;
  if (!next) return false;
  if (STARTS_DECLARATION.test(next.text) || ACCESS.test(next.text) || startsConstructor(tokens, classNames))
    return true;
  const names = namesIn(tokens);
  if (!token.called) return names > 1; // `API int f()`, but not `BOOL f()`
  // `DECLARE(x)` above a declaration, but not the type in `API(int) f()`
  const endsLine = code.slice(token.end, next.start).includes("\n");
  return names > 1 || (names === 1 ? MACRO_NAME.test(next.text) : endsLine && WORD.test(next.text));
}

function startsConstructor(tokens: Token[], classNames: Set<string>): boolean {
  const named = tokens.filter(({ text }) => !MACRO_NAME.test(text) || classNames.has(text));
  const at = named.findIndex(({ called }) => called);
  const [name = "", separator, scope] = [at, at - 1, at - 2].map((index) => named[index]?.text);
  return at === 0 ? classNames.has(name) : separator === "~" || (separator === "::" && scope === name);
}

function namesIn(tokens: Token[]): number {
  return countNames(tokens.slice(0, declaratorEnd(tokens)));
}

/** `class API Foo {`, but neither `struct FOO bar;` nor `class FOO final {`. */
function isBeforeRecordName(token: Token, after: Token[], terminator: string): boolean {
  const [next] = after;
  if (!next || !WORD.test(next.text) || FINAL.test(next.text)) return false;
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
