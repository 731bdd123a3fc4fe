// A pattern's phrases are its runs of tokens that stand side by side in every match. Looking for them in the text spares
// most files a parse, and in the rest shows where to try the pattern.
import type { Node, Tree } from "web-tree-sitter";

export interface Phrases {
  runs: string[][];
  /** The grammar's, in lower case. ast-grep passes over the keywords, punctuation and comments that a pattern lacks. */
  keywords: string[];
}

const WORD = /\w+/y;
/** Quotes and semicolons are left out, since a grammar may take other text, or none, for them. */
const OPERATOR = /^[-+*/%<>=!&|^~?:.,()[\]{}]+$/;
const ELLIPSIS = /[$µ]{2}/;
const VARIABLE = /^[$µ]+\w*$/;
const LINE_COMMENT = /(?:\/\/|#|--)[^\n]*/y;
/** Block comments differ in how they end and nest, so nothing is known past the start of one. */
const BLOCK_COMMENT = /\/\*|\(\*|\{-|#=|--\[|=begin|<!--/y;
const COMMENT_START = `//|#|--|${BLOCK_COMMENT.source}`;
/** A phrase that takes more steps than this to rule out is taken to be there. */
const MAX_STEPS = 400;

const isWord = (text: string): boolean => /^\w+$/.test(text);
const leavesOf = (node: Node): Node[] =>
  node.childCount === 0 || VARIABLE.test(node.text) ? [node] : node.children.flatMap(leavesOf);

/** `tree` is the pattern's. */
export function phrasesIn({ rootNode, language }: Tree): Phrases {
  const runs: string[][] = [[]];
  // Where the pattern has an error, ast-grep is lenient, and only its words are certain.
  const isDoubtful = rootNode.descendantsOfType("ERROR").length > 0;
  for (const { text, isNamed, nextSibling } of leavesOf(rootNode)) {
    // ast-grep does not insist on all that follows `$$$`.
    if (ELLIPSIS.test(text)) break;
    const isToken = isWord(text) || (!isNamed && !isDoubtful && OPERATOR.test(text));
    if (isToken) runs.at(-1)?.push(text);
    else if (!/[$µ]/.test(text)) runs.push(...(text.match(/\w+/g) ?? []).map((word) => [word]));
    // A node may have more children than the pattern gives it, so anything may follow the last.
    if (!isToken || !nextSibling || isDoubtful) runs.push([]);
  }
  const unnamed = Array.from({ length: language.nodeTypeCount }, (_, id) =>
    language.nodeTypeIsNamed(id) ? "" : (language.nodeTypeForId(id) ?? ""),
  );
  return {
    // Brackets and commas alone are everywhere.
    runs: runs.filter((run) => run.some((token) => isWord(token) || token.length > 1)),
    keywords: [...new Set(unnamed.join(" ").toLowerCase().match(/\w+/g))],
  };
}

/** Gives the offsets in a text at which a run may start. */
export function finderOf(run: string[], keywords: string[]): (text: string) => IteratorObject<number> {
  const [first = "", ...rest] = run;
  const nextWord = rest.find(isWord);
  // One look ahead by the regex rules out nearly every place, at a fraction of the cost of `mayFollow`.
  const gap = `\\W{0,${MAX_STEPS}}?`;
  const ahead = nextWord
    ? `(?=${gap}(?:${COMMENT_START}|(?:${nextWord}|(?i:${keywords.join("|")}))\\b)|\\W{${MAX_STEPS}})`
    : "";
  const start = isWord(first) ? `\\b(?=${first}\\b${ahead})` : `(?=${RegExp.escape(first)}${ahead})`;
  const [pattern, passedOver] = [new RegExp(start, "g"), new Set(keywords)];
  return (text) =>
    text
      .matchAll(pattern)
      .map(({ index }) => index)
      .filter((index) => mayFollow(rest, passedOver, text, index + first.length));
}

function mayFollow(tokens: string[], keywords: ReadonlySet<string>, text: string, from: number): boolean {
  let [reached, steps] = [new Set([from]), 0];
  for (const token of tokens) {
    const ends = new Set<number>();
    for (const at of reached) {
      WORD.lastIndex = LINE_COMMENT.lastIndex = BLOCK_COMMENT.lastIndex = at;
      if (++steps > MAX_STEPS || BLOCK_COMMENT.test(text)) return true;
      const [word] = WORD.exec(text) ?? [];
      if (word ? word === token : text.startsWith(token, at)) ends.add(at + token.length);
      if (word ? keywords.has(word.toLowerCase()) : at < text.length) reached.add(at + (word?.length ?? 1));
      if (LINE_COMMENT.test(text)) reached.add(LINE_COMMENT.lastIndex);
    }
    if (ends.size === 0) return false;
    reached = ends;
  }
  return true;
}
