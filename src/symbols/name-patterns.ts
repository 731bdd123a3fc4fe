// ripgrep patterns that find every file which could define a name. They may find more, but never fewer.
import { typoDistance } from "../base/similarity.ts";
import { latin1Twin, literalPattern } from "../files/ripgrep/pattern.ts";
import { MIN_PARTIAL_LENGTH, type NameQuery } from "./name-query.ts";

export interface Patterns {
  patterns: string[];
  ignoreCase: boolean;
}

// Bytes rather than characters, which keeps ripgrep on its fast engine and works beside Latin-1 text.
const BEFORE = String.raw`(?:^|(?-u:[^\w]))`;
const AFTER = String.raw`(?:$|(?-u:[^\w]))`;

export function exactPatterns({ shortName, surestWord, impliedBy }: NameQuery): Patterns {
  const spelled = withLatin1(literalPattern(surestWord), false);
  const patterns = surestWord === shortName ? spelled.map(whole) : spelled;
  return { patterns: impliedBy ? [...patterns, literalPattern(impliedBy)] : patterns, ignoreCase: false };
}

/** For a name in any case, as part of another, or with small typos. */
export function similarPatterns({ folded, shortName }: NameQuery): Patterns {
  const spelled = withLatin1([...folded].map(literalPattern).join("[_-]*"), true);
  const inAnyCase = folded.length >= MIN_PARTIAL_LENGTH ? spelled : spelled.map((core) => whole(`[_-]*${core}[_-]*`));
  const edits = allowedTypos(shortName);
  const mistyped = edits === 0 ? [] : [whole(withinEdits([...shortName].map(literalPattern), edits))];
  return { patterns: [...inAnyCase, ...mistyped], ignoreCase: true };
}

/** The most edits that `typoDistance` forgives in this text. */
function allowedTypos(typed: string): number {
  let edits = 0;
  while (typoDistance(typed, typed + "\0".repeat(edits + 1)) !== undefined) edits++;
  return edits;
}

function whole(pattern: string): string {
  return `${BEFORE}(?:${pattern})${AFTER}`;
}

function withLatin1(pattern: string, ignoreCase: boolean): string[] {
  const twin = latin1Twin(pattern, ignoreCase);
  return twin ? [pattern, twin] : [pattern];
}

/** Each edit falls in one half of the text or the other, or swaps the two characters where the halves meet. */
function withinEdits(characters: string[], edits: number): string {
  if (edits === 0) return characters.join("");
  if (characters.length <= 1) return `(?:.|(?-u:[\\x80-\\xFF])){0,${characters.length + edits}}`;
  const middle = characters.length >> 1;
  const [left, right] = [characters.slice(0, middle), characters.slice(middle)];
  const shares = (total: number, before: string[], between: string, after: string[]): string[] =>
    Array.from({ length: total + 1 }, (_, n) => withinEdits(before, n) + between + withinEdits(after, total - n));
  const swapped = shares(edits - 1, left.slice(0, -1), `${right[0]}${left.at(-1)}`, right.slice(1));
  return `(?:${[...shares(edits, left, "", right), ...swapped].join("|")})`;
}
