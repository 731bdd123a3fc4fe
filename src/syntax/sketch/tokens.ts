import { DOLLAR_INTERPOLATION, type Lexicon } from "../../languages/language.ts";
import { Lines } from "../../languages/shared/source-text.ts";
import type { Term } from "./form.ts";

export interface Token {
  /** Empty for a string. */
  text: string;
  /** What a string holds. */
  value?: Term;
  line: number;
  /** What stands between it and the token before. */
  gap: "" | " " | "\n";
}

const BRACES = /\{((?:[^{}"]|"[^"]*")*)\}/g;
const STRING = String.raw`(?<prefix>\$@?|@\$?|[fFrRbs]{1,2})?(?<quoted>"""[^]*?"""|'''[^]*?'''|(?<=\$)"(?:[^"\\\n{]|\\.|\{(?:[^{}"\n]|"[^"\n]*")*\})*"|"(?:[^"\\\n]|\\.)*"|\x60(?:[^\x60\\$]|\\[^]|\$\{(?:[^{}]|\{[^{}]*\})*\}|\$)*\x60|SINGLE)`;
const patterns = new Map<string, RegExp>();

function patternOf({ hasHashComments, hasCharacters, isBare }: Lexicon): RegExp {
  const source = [
    hasHashComments ? "(?<comment>#.*)" : String.raw`(?<comment>(?<![\\:])//.*|/\*[^]*?(?:\*/|$))`,
    STRING.replace("SINGLE", hasCharacters ? String.raw`'\\?.'` : String.raw`'(?:[^'\\\n]|\\.)*'`),
    ...(isBare ? [String.raw`(?<![:\w]):(?<symbol>\w+)`] : []),
    String.raw`${isBare ? "@?" : ""}[\p{L}_$][\p{L}\p{N}_$]*|\d[\w.]*|\?\.|\?\?|\?:|->|=>|::|:=|\+=|\|\||&&|<>|[=!<>]==?|#\[|\S`,
  ].join("|");
  return patterns.getOrInsertComputed(source, () => new RegExp(source, "gu"));
}

/** `parse` reads the expression inside an interpolation. */
export function tokensOf(
  text: string,
  lexicon: Lexicon,
  parse: (code: string, line: number) => Term,
  firstLine = 1,
): Token[] {
  const [lines, tokens]: [Lines, Token[]] = [new Lines(text), []];
  let end = 0;
  for (const { 0: written, groups: { comment, prefix = "", quoted, symbol } = {}, index } of text.matchAll(
    patternOf(lexicon),
  )) {
    const line = lines.lineAt(index) + firstLine - 1;
    // PHP's annotations stand in comments.
    const annotation = lexicon.joinsWithDot && comment ? /@Route\(.*?\)(?=\s*\n)/s.exec(comment) : null;
    if (annotation)
      tokens.push(
        ...tokensOf(annotation[0].replaceAll("*", " "), lexicon, parse, lines.lineAt(index + annotation.index)),
      );
    if (comment) continue;
    const gap = index === end && end > 0 ? "" : end === 0 || text.slice(end, index).includes("\n") ? "\n" : " ";
    end = index + written.length;
    if (!quoted) tokens.push(symbol ? { text: "", value: symbol, line, gap } : { text: written, line, gap });
    else {
      const inner = /^(?:"""|'{3})./s.test(quoted) ? quoted.slice(3, -3) : quoted.slice(1, -1);
      const pattern =
        quoted[0] === "`"
          ? /\$\{((?:[^{}]|\{[^{}]*\})*)\}/g
          : /[fF$]/.test(prefix)
            ? BRACES
            : quoted[0] === '"' || lexicon.interpolation === DOLLAR_INTERPOLATION
              ? lexicon.interpolation
              : undefined;
      tokens.push({ text: "", value: interpolated(inner, pattern, (code) => parse(code, line)), line, gap });
    }
  }
  return tokens;
}

/** No address is longer, and text that is would only fill the cache. */
const LONGEST_TEXT = 400;

function interpolated(text: string, pattern: RegExp | undefined, parse: (code: string) => Term): Term {
  if (text.length > LONGEST_TEXT) return null;
  const parts: Term[] = [];
  let end = 0;
  for (const { 0: whole, 1: braced, 2: plain, index } of pattern ? text.matchAll(pattern) : []) {
    if (text[index - 1] === "\\") continue;
    parts.push(text.slice(end, index), parse(braced ?? plain ?? ""));
    end = index + whole.length;
  }
  return end === 0 ? text : { join: [...parts, text.slice(end)] };
}
