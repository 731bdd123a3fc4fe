import { blankRanges, type Range } from "../shared/source-text.ts";

const ATTRIBUTES_AND_COMMENTS = String.raw`(?:\s|//[^\n]*\n|#!?\[(?:[^\[\]]|\[[^\]]*\])*\]){0,4000}`;
const ITEM_KEYWORD = String.raw`(?:fn|struct|enum|union|trait|impl|mod|use|type|static|extern|macro_rules)\b|const \w+:`;
const STARTS_ITEM = new RegExp(
  String.raw`${ATTRIBUTES_AND_COMMENTS}(?:(?:pub(?:\([^)]*\))? )?(?:(?:unsafe|const|async) )*(?:${ITEM_KEYWORD})|[\w:]+! ?\{)`,
  "y",
);
/** A macro call that stands as a statement. What `quote!` holds is output, not code of this file. */
const STATEMENT_MACRO = /(?<=^[ \t]*)(?![\w:]*quote)[\w:]+!/my;
const MAY_HOLD_ITEMS = /! ?\{|!\(\s*(?:pub|static|#)/;
/** Comments and literals, so that brackets inside them are passed over; then brackets and macro calls. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\b[bc]?r(#*)"[\s\S]*?(?:"\1|$)|"(?:[^"\\]+|\\[\s\S])*"?|'(?:[^'\\]|\\.[^']{0,8})'|\b\w[\w:]*! ?[{(]|\bstatic ref\b|[{}()]/g;

interface Bracket {
  start: number;
  contentStart: number;
  isMacro: boolean;
  holdsItems: boolean;
  /** For a macro with a syntax of its own, such as `cfg_if!`: the contents of its blocks that hold items. */
  innerItems: Range[];
}

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** Blanks the `name! {` and `}` around items, which would otherwise be parsed as a bag of tokens. */
export function openMacroBlocks(text: string): string {
  if (!MAY_HOLD_ITEMS.test(text)) return text;
  const hidden: Range[] = [];
  const ends: number[] = [];
  const open: Bracket[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "}" || token === ")") {
      const bracket = open.pop();
      const items: Range[] = bracket?.holdsItems ? [[bracket.contentStart, index]] : (bracket?.innerItems ?? []);
      if (!bracket?.isMacro) open.at(-1)?.innerItems.push(...items);
      else if (items.length > 0) {
        hidden.push(...around(items, [bracket.start, index]));
        ends.push(index);
      }
    } else if (token === "static ref") {
      hidden.push([index + "static ".length, index + token.length]);
    } else if (/^[{(]$|^\w[\w:]*!/.test(token)) {
      open.push(bracketAt(text, index, token, open.at(-1)));
    }
  }
  return withSemicolonsAt(blankRanges(text, hidden), ends);
}

function bracketAt(text: string, start: number, token: string, outer: Bracket | undefined): Bracket {
  const contentStart = start + token.length;
  const isMacro = token.length > 1 && matchesAt(STATEMENT_MACRO, text, start);
  // After `=>` comes an arm of `select!` or the like, which is an expression.
  const isInnerBlock = token === "{" && outer?.isMacro && !outer.holdsItems && !text.endsWith("=> ", start);
  const holdsItems = (isMacro || isInnerBlock === true) && matchesAt(STARTS_ITEM, text, contentStart);
  return { start, contentStart, isMacro, holdsItems, innerItems: [] };
}

/** The parts of `whole` that lie outside `kept`. */
function around(kept: Range[], [start, end]: Range): Range[] {
  return [...kept, [end, end] as Range].map(([keptStart], at) => [kept[at - 1]?.[1] ?? start, keptStart]);
}

/** The last item of a macro may lack its semicolon, and one too many does no harm. */
function withSemicolonsAt(text: string, offsets: number[]): string {
  return [-1, ...offsets].map((offset, at) => text.slice(offset + 1, offsets[at])).join(";");
}
