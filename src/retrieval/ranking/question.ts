import type { FileRole } from "../../syntax/file-role.ts";
import { compoundOf, type Token, termOf, tokensOf } from "../../syntax/terms.ts";
import { STOP_WORDS, spellingsBy, WEAK_WORDS } from "./vocabulary.ts";

/** One thing to look for. */
export interface QueryTerm {
  term: number;
  /** As the query spells it, in lower case. */
  words: string[];
  /** `identifier` is several words that the query writes as one; `phrase` is neighbours that code may write as one. */
  kind: "word" | "identifier" | "phrase" | "spelling";
  weight: number;
  /** For another spelling: the index of the query term that it stands in for. */
  standsFor?: number;
}

export interface Question {
  queryTerms: QueryTerm[];
  /** The kinds of file, other than source, that the query asks for. */
  wants: ReadonlySet<FileRole>;
  /** Whether it asks how something happens, which only a body of logic can answer. */
  asksHow: boolean;
}

/** Beside 1 for a plain word. `part` is a word inside an identifier. */
const WEIGHT = { identifier: 1.6, part: 0.6, spelling: 0.6, phrase: 0.5, weak: 0.3 };
/** People put the subject first and the circumstances after, so later words count for less. */
const LATENESS = 0.3;
/** Enough for a pasted paragraph or stack trace. */
const MAX_WORDS = 64;
const SPELLINGS = spellingsBy(termOf);

const ASKS_HOW = /^\s*(?:how|why|what happens)\b|어떻게/i;
const ASKS_FOR: [FileRole, RegExp][] = [
  [
    "test",
    /\b(?:tests|test (?:for|of|that|cases?|suite)|(?:unit|integration|e2e) test\w*|tested|specs|fixtures?|benchmarks?)\b|\btest_|_test\b|테스트|测试|テスト/i,
  ],
  ["example", /\b(?:examples?|samples|demos?|tutorials?)\b|예제|예시|示例/i],
  ["vendored", /\b(?:vendor(?:ed)?|third[- ]party)\b/i],
  [
    "config",
    /\b(?:dockerfile|makefile|manifest|(?:config(?:uration)?|settings|ya?ml|toml|build) files?)\b|\.(?:json|ya?ml|toml|xml)\b/i,
  ],
  [
    "docs",
    /\b(?:docs|documentation|documented|readme|guide|tutorial|changelog|faq|getting started|quick ?start)\b|문서|사용법|文档/i,
  ],
  // A question about using the software, not about how it is made.
  [
    "docs",
    /\bhow (?:to|(?:do|can|should|would) (?:i|we|you))\b|\b(?:install(?:ing|ation)?|deploy(?:ing|ment)?|set ?up|usage|upgrading|contribut(?:e|ing))\b/i,
  ],
];

/** Whether the query has it as it is. The other query terms are guesses at how code might put it. */
export const isWritten = ({ kind }: QueryTerm): boolean => kind === "word" || kind === "identifier";

export const isOneWord = ({ kind }: QueryTerm): boolean => kind === "word" || kind === "spelling";

export function parseQuestion(text: string): Question {
  const tokens = tokensOf(text);
  const telling = tokens.filter(({ words }) => words.length > 1 || !STOP_WORDS.has(words[0] as string));
  const queryTerms = new Map<number, QueryTerm>();
  const add = (queryTerm: QueryTerm): void => void queryTerms.getOrInsert(queryTerm.term, queryTerm);
  for (const token of telling.length > 0 ? telling : tokens) {
    if (queryTerms.size < MAX_WORDS) queryTermsOf(token).forEach(add);
  }
  for (const [index, queryTerm] of [...queryTerms.values()].entries()) queryTerm.weight *= (1 + index) ** -LATENESS;
  for (const [index, { kind, term, words, weight }] of [...queryTerms.values()].entries()) {
    for (const other of kind === "word" ? (SPELLINGS.get(term) ?? []) : []) {
      add({ term: other, words, kind: "spelling", weight: weight * WEIGHT.spelling, standsFor: index });
    }
  }
  phrasesOf(tokens.slice(0, MAX_WORDS)).forEach(add);
  return {
    queryTerms: [...queryTerms.values()],
    asksHow: ASKS_HOW.test(text),
    wants: new Set(ASKS_FOR.flatMap(([role, asks]) => (asks.test(text) ? [role] : []))),
  };
}

function queryTermsOf({ words, isUnspaced }: Token): QueryTerm[] {
  const isIdentifier = words.length > 1 && !isUnspaced;
  const weightOf = (word: string): number => {
    if (!isIdentifier) return WEAK_WORDS.has(word) ? WEIGHT.weak : 1;
    return STOP_WORDS.has(word) ? WEIGHT.weak : WEIGHT.part;
  };
  const parts = words
    .slice(0, MAX_WORDS)
    .map((word): QueryTerm => ({ term: termOf(word), words: [word], kind: "word", weight: weightOf(word) }));
  return isIdentifier
    ? [{ term: compoundOf(words), words, kind: "identifier", weight: WEIGHT.identifier }, ...parts]
    : parts;
}

function phrasesOf(tokens: Token[]): QueryTerm[] {
  const isPlain = ({ words, isUnspaced }: Token): boolean => !isUnspaced && !STOP_WORDS.has(words.join(" "));
  return [2, 3].flatMap((length) =>
    tokens.flatMap((_, start): QueryTerm[] => {
      const run = tokens.slice(start, start + length);
      if (run.length < length || !run.every(isPlain)) return [];
      const words = run.flatMap((token) => token.words);
      return [{ term: compoundOf(words), words, kind: "phrase", weight: WEIGHT.phrase }];
    }),
  );
}
