// Fits the best passages into a number of tokens, and says which ceiling bound.
import { tokenWeight } from "../base/tokens.ts";
import { Excerpts } from "./excerpt.ts";
import { headingOf } from "./heading.ts";
import type { Found, Passage } from "./passage.ts";
import type { WeighedQueryTerm } from "./ranking/evidence.ts";
import type { Texts } from "./texts.ts";

/** The share of a budget that estimates may fill: the true count can be this much higher. */
export const ESTIMATE_MARGIN = 0.88;
/** A row is left out sooner than cut below this. The first row alone may go down to the second figure. */
const USEFUL_TOKENS = 80;
const LEAST_TOKENS = 8;
/** A row is strong with this share of the best one's strength, while each such row can have this many tokens. */
const STRONG_SHARE = 0.7;
const STRONG_ROW_TOKENS = 130;
/** Where the one line of a weak row is cut. */
const LINE_TOKENS = 40;
/** How quickly the share of the spare budget falls with rank. */
const SHARE_DECAY = 0.8;

export interface Snippet {
  passage: Passage;
  start: number;
  end: number;
  symbol: string | null;
  text: string;
  /** With its heading. */
  tokens: number;
  isCut: boolean;
  /** A weak hit with no matching line, of which the text of a reply shows only the place. */
  isPointer: boolean;
}

export interface Packed {
  snippets: Snippet[];
  withheld: number;
  limitedBy: "max_tokens" | "limit" | null;
}

export interface Ceilings {
  limit: number;
  /** Estimated tokens for the rows and their headings. */
  tokens: number;
  /** What the strong rows' lines may take together. With it, weak rows get a heading, and their anchor's line. */
  strongTokens?: number;
}

interface Draft {
  passage: Passage;
  symbol: string | null;
  excerpts: Excerpts;
  headingTokens: number;
  allowance: number;
  isStrong: boolean;
}

export function pack(texts: Texts, found: Found, queryTerms: readonly WeighedQueryTerm[], ceilings: Ceilings): Packed {
  const { drafts, spare, unshowable, isFull } = admit(texts, found, queryTerms, ceilings);
  const strong = drafts.filter(({ isStrong }) => isStrong);
  const wanted = (ceilings.strongTokens ?? Infinity) - strong.reduce((sum, { allowance }) => sum + allowance, 0);
  const shared = Math.max(0, Math.min(spare, wanted));
  shareOut(strong, shared);
  // A second call for the last lines of the best row would cost more than they do.
  const [best] = strong;
  if (best && best.excerpts.wholeTokens - best.allowance <= Math.min(USEFUL_TOKENS, spare - shared))
    best.allowance = best.excerpts.wholeTokens;
  let unspent = 0;
  const snippets = drafts.map(({ passage, symbol, excerpts, headingTokens, allowance, isStrong }): Snippet => {
    const excerpt = isStrong ? excerpts.within(allowance + unspent) : excerpts.lineWithin(allowance);
    if (isStrong) unspent += allowance - excerpt.tokens;
    const isPointer = !isStrong && passage.anchor === undefined;
    return {
      ...excerpt,
      passage,
      symbol,
      isPointer,
      tokens: Math.ceil((isPointer ? 0 : excerpt.tokens) + headingTokens),
    };
  });
  const withheld = found.total - snippets.length - unshowable;
  const hitLimit = withheld > 0 && snippets.length === ceilings.limit;
  const wasShort =
    isFull ||
    drafts.some(
      ({ excerpts, allowance, isStrong }, at) => isStrong && snippets[at]?.isCut && allowance < excerpts.wholeTokens,
    );
  return { snippets, withheld, limitedBy: hitLimit ? "limit" : wasShort ? "max_tokens" : null };
}

/** Takes passages in order for as long as each can have a useful excerpt. */
function admit(
  texts: Texts,
  found: Found,
  queryTerms: readonly WeighedQueryTerm[],
  ceilings: Ceilings,
): { drafts: Draft[]; spare: number; unshowable: number; isFull: boolean } {
  const drafts: Draft[] = [];
  let spare = ceilings.tokens;
  let unshowable = 0;
  for (const passage of found.passages) {
    if (drafts.length === ceilings.limit) break;
    const { project, path, start, end, anchor } = passage;
    const lines = texts.linesIn(passage);
    if (!lines) {
      unshowable++;
      continue;
    }
    const owner = texts.ownerOf(passage);
    const symbol = owner?.name ?? null;
    const declaration = owner && owner.line >= start ? owner.line : undefined;
    const excerpts = new Excerpts(lines, start, { queryTerms, anchor, declaration });
    const above = project === drafts.at(-1)?.passage.project ? "" : `# ${project.label}\n`;
    const headingTokens = tokenWeight(`${above}${headingOf(path, [start, end], symbol, [start, end])}\n`);
    const room = spare - headingTokens;
    const isStrong = isStrongAfter(drafts, passage, ceilings);
    const useful = isStrong ? Math.min(excerpts.wholeTokens, USEFUL_TOKENS) : excerpts.lineWithin(LINE_TOKENS).tokens;
    const least = drafts.length === 0 ? Math.min(useful, LEAST_TOKENS) : useful;
    if (room < least) return { drafts, spare, unshowable, isFull: true };
    const allowance = Math.min(useful, room);
    drafts.push({
      passage: { ...passage, end: start + lines.length - 1 },
      symbol,
      excerpts,
      headingTokens,
      allowance,
      isStrong,
    });
    spare = room - allowance;
  }
  return { drafts, spare, unshowable, isFull: false };
}

function isStrongAfter(drafts: readonly Draft[], { strength }: Passage, { strongTokens }: Ceilings): boolean {
  const [best] = drafts;
  if (!best || strongTokens === undefined) return true;
  const isNearBest = strength === undefined || strength >= (best.passage.strength ?? 1) * STRONG_SHARE;
  const strong = drafts.filter(({ isStrong }) => isStrong);
  // What short rows leave over goes to the next, since a short best row is often only a helper of the answer.
  const left = strongTokens - strong.reduce((sum, { excerpts }) => sum + excerpts.wholeTokens, 0);
  const hasLeftOver = strong.length === drafts.length && left >= STRONG_ROW_TOKENS;
  return (isNearBest || hasLeftOver) && (strong.length + 1) * STRONG_ROW_TOKENS <= strongTokens;
}

/** Gives the spare tokens to the rows that are cut, more to the better ones. What one cannot use goes to the others. */
function shareOut(drafts: Draft[], spare: number): void {
  const claims = drafts
    .map((draft, rank) => ({
      draft,
      weight: (rank + 1) ** -SHARE_DECAY,
      need: draft.excerpts.wholeTokens - draft.allowance,
    }))
    .sort((a, b) => a.need / a.weight - b.need / b.weight);
  let [left, weights] = [spare, claims.reduce((sum, { weight }) => sum + weight, 0)];
  for (const { draft, weight, need } of claims) {
    const given = Math.min(need, (left * weight) / weights);
    draft.allowance = given === need ? draft.excerpts.wholeTokens : draft.allowance + given;
    left -= given;
    weights -= weight;
  }
}
