const COMMENT = String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)`;
const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\.[^'\n]{0,8})'`;
const SINGLE_QUOTED = String.raw`'(?:[^'\\\n]|\\.)*'`;
const TRIPLE_QUOTED = String.raw`"""[\s\S]*?(?:"""|$)`;

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "g");

/** Each language's comments and literals. C#'s `$"…"` strings hold code, and are kept. */
const NOT_CODE: Record<string, RegExp> = {
  go: anyOf(COMMENT, STRING, CHARACTER, "`[^`]*`"),
  rust: anyOf(COMMENT, String.raw`\b[bc]?r(#*)"[\s\S]*?(?:"\1|$)`, String.raw`"(?:[^"\\]|\\[\s\S])*"`, CHARACTER),
  csharp: anyOf(COMMENT, TRIPLE_QUOTED, '@"(?:[^"]|"")*"', String.raw`\$?${STRING}`, CHARACTER),
  php: anyOf(COMMENT, String.raw`#(?!\[).*`, STRING, SINGLE_QUOTED),
  elixir: anyOf(TRIPLE_QUOTED, STRING, "#.*"),
  ruby: anyOf(STRING, SINGLE_QUOTED, "#.*"),
};
const NOT_CODE_ELSEWHERE = anyOf(COMMENT, TRIPLE_QUOTED, STRING, CHARACTER);

/** The text with comments and literals blanked. Every offset and line stays where it was. */
export function bareCode(language: string, text: string): string {
  return text.replace(NOT_CODE[language] ?? NOT_CODE_ELSEWHERE, (token) =>
    token.startsWith("$") ? token : token.replace(/[^\n]/g, " "),
  );
}
