// A pattern's phrases are its runs of tokens that stand side by side in every match. Looking for them in the text spares
// most files a parse, and in the rest shows where to try the pattern.
import type { Node } from "web-tree-sitter";

export interface Phrases {
  runs: string[][];
  /** The grammar's, in lower case. ast-grep passes over the keywords, punctuation and comments that a pattern lacks. */
  keywords: string[];
}

const WORD = /\w+/y;
const SPACE = /\s*/y;
/** Quotes and semicolons are left out, since a grammar may take other text, or none, for them. */
const OPERATOR = /^[-+*/%<>=!&|^~?:.,()[\]{}]+$/;
const ELLIPSIS = /[$µ]{2}/;
const VARIABLE = /^[$µ]+\w*$/;
const LINE_COMMENT = /(?:\/\/|#|--)[^\n]{0,500}/y;
/** Block comments differ in how they end and nest, so nothing is known past the start of one. */
const BLOCK_COMMENT = /\/\*|\(\*|\{-|#=|--\[|=begin|<!--/y;
const COMMENT_START = `//|#|--|${BLOCK_COMMENT.source}`;
/** Past these a phrase is taken to be there, so that no text takes long: characters to look ahead, and steps in one text. */
const MOST = { gap: 40, steps: 100_000 };

const isWord = (text: string): boolean => /^\w+$/.test(text);
const leavesOf = (node: Node): Node[] =>
  node.childCount === 0 || VARIABLE.test(node.text) ? [node] : node.children.flatMap(leavesOf);

/** The whole words of a pattern that are not variables, the longest first. */
export const wordsIn = (pattern: string): string[] =>
  [...new Set(pattern.replace(/\w*\$+(?:[A-Z_]\w*|(?<=\$\$))/g, " ").match(/\w+/g))].sort(
    (a, b) => b.length - a.length,
  );

/** `rootNode` is the parsed pattern. */
export function phrasesIn(pattern: string, rootNode: Node): Phrases {
  const { language } = rootNode.tree;
  // ast-grep does not insist on all that follows `$$$`. A leaf may be part of a word, as after the escape in `"\nnext"`.
  const words = wordsIn(pattern.replace(/\w*\$\$.*/s, ""));
  const isPartOfWord = (leaf: Node): boolean =>
    [leaf.startIndex - 1, leaf.endIndex].some((at) => isWord(rootNode.text[at - rootNode.startIndex] ?? ""));
  const runs: string[][] = [[]];
  // Where the pattern has an error, ast-grep is lenient, and only its words are certain.
  const isDoubtful = rootNode.descendantsOfType("ERROR").length > 0;
  for (const leaf of leavesOf(rootNode)) {
    const { text, type, nextSibling } = leaf;
    if (ELLIPSIS.test(text)) break;
    // A token of another type than its text has other spellings, as Ruby's `%(` is a quote.
    const isToken = isWord(text) ? !isPartOfWord(leaf) : type === text && !isDoubtful && OPERATOR.test(text);
    if (isToken) runs.at(-1)?.push(text);
    // A node may have more children than the pattern gives it, so anything may follow the last.
    if (!isToken || !nextSibling || isDoubtful) runs.push([]);
  }
  runs.push(...words.filter((word) => !runs.flat().includes(word)).map((word) => [word]));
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
  const ahead = nextWord
    ? `(?=\\W{${MOST.gap}}|\\W*?(?:${COMMENT_START}|(?=\\w)(?:${nextWord}|(?i:${keywords.join("|")}))\\b))`
    : "";
  const start = isWord(first) ? `\\b(?=${first}\\b${ahead})` : `(?=${RegExp.escape(first)}${ahead})`;
  const [pattern, passedOver] = [new RegExp(start, "g"), new Set(keywords)];
  return (text) => {
    const mayFollow = followerOf(rest, passedOver, text);
    return text
      .matchAll(pattern)
      .map(({ index }) => index)
      .filter((index) => mayFollow(index + first.length));
  };
}

/** Tells whether some tokens may come next at an offset of a text. */
function followerOf(tokens: string[], keywords: ReadonlySet<string>, text: string): (from: number) => boolean {
  // Each comma in a long comment leads through the rest of it, which need be walked only once.
  const deadEnds = tokens.map(() => new Set<number>());
  let steps = 0;
  const afterSpace = (at: number): number => {
    SPACE.lastIndex = at;
    SPACE.test(text);
    return SPACE.lastIndex;
  };
  return (from) => {
    const walked: Set<number>[] = [];
    let reached = new Set([afterSpace(from)]);
    for (const [nth, token] of tokens.entries()) {
      const ends = new Set<number>();
      for (const at of reached) {
        if (at === text.length || deadEnds[nth]?.has(at)) continue;
        WORD.lastIndex = LINE_COMMENT.lastIndex = BLOCK_COMMENT.lastIndex = at;
        if (++steps > MOST.steps || BLOCK_COMMENT.test(text)) return true;
        const [word] = WORD.exec(text) ?? [];
        if (word ? word === token : text.startsWith(token, at)) ends.add(afterSpace(at + token.length));
        // A string is a named node, which is never passed over.
        if (word ? keywords.has(word.toLowerCase()) : text[at] !== '"')
          reached.add(afterSpace(at + (word?.length ?? 1)));
        if (!LINE_COMMENT.test(text)) continue;
        if ((text[LINE_COMMENT.lastIndex] ?? "\n") !== "\n") return true;
        reached.add(afterSpace(LINE_COMMENT.lastIndex));
      }
      walked.push(reached);
      reached = ends;
    }
    if (reached.size > 0) return true;
    for (const [nth, offsets] of walked.entries()) for (const at of offsets) deadEnds[nth]?.add(at);
    return false;
  };
}
