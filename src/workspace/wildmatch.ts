import { type ByteString, foldCase } from "../base/byte-string.ts";

type Token =
  | { kind: "literal"; text: ByteString }
  | { kind: "oneOf"; accepts: (byte: number) => boolean }
  /** Any bytes within one segment; any bytes at all; any number of whole directories. */
  | { kind: "star" | "anything" | "directories" };

const SLASH = 0x2f;

const NAMED_CLASSES = new Map([
  ["alnum", /[0-9A-Za-z]/],
  ["alpha", /[A-Za-z]/],
  ["blank", /[ \t]/],
  ["cntrl", /[^ -~\x80-\xff]/],
  ["digit", /[0-9]/],
  ["graph", /[!-~]/],
  ["lower", /[a-z]/],
  ["print", /[ -~]/],
  ["punct", /[!-/:-@[-`{-~]/],
  ["space", /[ \t\n\r]/],
  ["upper", /[A-Z]/],
  ["xdigit", /[0-9A-Fa-f]/],
]);

/** The bracket expression that opens at `open`, and the index after it; undefined when it is malformed. */
function parseBracket(pattern: ByteString, open: number, ignoreCase: boolean): [Token, number] | undefined {
  const negated = pattern[open + 1] === "!" || pattern[open + 1] === "^";
  const members: ((char: string) => boolean)[] = [];
  const inEitherCase = (test: (char: string) => boolean) => (char: string) =>
    test(char) || (ignoreCase && char >= "a" && char <= "z" && test(char.toUpperCase()));
  let at = open + (negated ? 2 : 1);
  let previous: string | undefined;
  const takeChar = (): string | undefined => {
    if (pattern[at] === "\\") at++;
    return pattern[at++];
  };
  do {
    const close = pattern.startsWith("[:", at) ? pattern.indexOf("]", at) : -1;
    if (close > at + 2 && pattern[close - 1] === ":") {
      const named = NAMED_CLASSES.get(pattern.slice(at + 2, close - 1));
      if (!named) return undefined;
      members.push(inEitherCase((char) => named.test(char)));
      [previous, at] = [undefined, close + 1];
    } else if (pattern[at] === "-" && previous !== undefined && pattern[at + 1] !== "]") {
      at++;
      const [low, high] = [previous, takeChar()];
      if (high === undefined) return undefined;
      members.push(inEitherCase((char) => char >= low && char <= high));
      previous = undefined;
    } else {
      const member = takeChar();
      if (member === undefined) return undefined;
      members.push((char) => char === member);
      previous = member;
    }
  } while (pattern[at] !== "]");
  const accepts = (byte: number): boolean => members.some((test) => test(String.fromCharCode(byte))) !== negated;
  return [{ kind: "oneOf", accepts }, at + 1];
}

function parseStars(pattern: ByteString, first: number): [Token, number] {
  let end = first;
  while (pattern[end] === "*") end++;
  if (end - first > 1 && (first === 0 || pattern[first - 1] === "/")) {
    if (pattern[end] === "/") return [{ kind: "directories" }, end + 1];
    if (end === pattern.length || pattern.startsWith("\\/", end)) return [{ kind: "anything" }, end];
  }
  return [{ kind: "star" }, end];
}

function parseToken(pattern: ByteString, at: number, ignoreCase: boolean): [Token, number] | undefined {
  const char = pattern.charAt(at);
  if (char === "*") return parseStars(pattern, at);
  if (char === "[") return parseBracket(pattern, at, ignoreCase);
  if (char === "?") return [{ kind: "oneOf", accepts: () => true }, at + 1];
  if (char !== "\\") return [{ kind: "literal", text: ignoreCase ? foldCase(char) : char }, at + 1];
  return at + 1 < pattern.length ? [{ kind: "literal", text: pattern.charAt(at + 1) }, at + 2] : undefined;
}

function tokenize(pattern: ByteString, ignoreCase: boolean): Token[] | undefined {
  const tokens: Token[] = [];
  for (let at = 0; at < pattern.length; ) {
    const parsed = parseToken(pattern, at, ignoreCase);
    if (!parsed) return undefined;
    const [token, last] = [parsed[0], tokens.at(-1)];
    if (token.kind === "literal" && last?.kind === "literal") last.text += token.text;
    else if (token.kind !== "directories" || last?.kind !== "directories") tokens.push(token);
    at = parsed[1];
  }
  return tokens;
}

/** Every position of `text` that `token` can reach from one of the ascending positions `from`. */
function advance(token: Token, text: ByteString, from: number[]): number[] {
  if (token.kind === "literal") {
    return from.filter((at) => text.startsWith(token.text, at)).map((at) => at + token.text.length);
  }
  if (token.kind === "oneOf") {
    return from
      .filter((at) => at < text.length && text.charCodeAt(at) !== SLASH && token.accepts(text.charCodeAt(at)))
      .map((at) => at + 1);
  }
  const reached: number[] = [];
  let next = 0;
  let inside = false;
  for (let at = from[0] ?? Infinity; at <= text.length; at++) {
    const afterSlash = text.charCodeAt(at - 1) === SLASH;
    const isStart = from[next] === at;
    if (isStart) next++;
    inside = isStart || (token.kind === "star" ? inside && !afterSlash : token.kind === "anything" || afterSlash);
    if (inside) reached.push(at);
  }
  return reached;
}

/**
 * Compiles a glob of git's dialect, in which only `**` crosses a slash. With `ignoreCase`, give the matcher text
 * that went through `foldCase`. It tracks all positions at once, so it never backtracks. A malformed pattern
 * matches nothing, as in git.
 */
export function compileWildmatch(pattern: ByteString, ignoreCase = false): (text: ByteString) => boolean {
  const tokens = tokenize(pattern, ignoreCase);
  if (!tokens) return () => false;
  const literalOf = (token: Token | undefined): string => (token?.kind === "literal" ? token.text : "");
  const [prefix, suffix] = [literalOf(tokens[0]), literalOf(tokens.at(-1))];
  const longest = tokens.map(literalOf).reduce((a, b) => (b.length > a.length ? b : a), "");
  return (text) => {
    if (!text.startsWith(prefix) || !text.endsWith(suffix) || !text.includes(longest)) return false;
    let positions = [0];
    for (const token of tokens) {
      positions = advance(token, text, positions);
      if (positions.length === 0) return false;
    }
    return positions.at(-1) === text.length;
  };
}
