// How text becomes search terms. Files and queries go through the same steps, so that their terms agree.
import { stemmer } from "stemmer";

/** Scripts that put no spaces between words, and Korean, which joins its particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const SCRIPT_RUN = new RegExp(`[${UNSPACED}]+|[[\\p{L}\\p{M}\\p{N}_]--[${UNSPACED}]]+`, "gv");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "v");
const IS_IDEOGRAPH = /^[\p{sc=Han}\p{sc=Hangul}]/u;
/** `parseURLs2Text` gives `parse`, `URLs`, `2`, `Text`. */
const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
/** The same for ASCII, several times as fast. */
const ASCII_WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const NOT_ASCII = /[^\t-~]/;
/** An agent noun is stemmed as its verb, so that `handler` matches `handling` and `parser` matches `parsing`. */
const AGENT_NOUN = /^([a-z]{4,})[eo]rs?$/;
const ACCENT = /(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu;

/** A longer run of word characters is taken for encoded data. */
const MAX_IDENTIFIER_LENGTH = 80;
/** Status codes, ports and years are searched for; longer numbers are not. */
const MAX_NUMBER_LENGTH = 5;
/** Stems agree this far more often than they agree in full: `config`(uration), `regist`(er, ry), `conver`(t, sion). */
const STEM_LENGTH = 6;
const MAX_REMEMBERED_STEMS = 20_000;

/** An identifier or a plain word, or a run of a script without spaces. */
export interface Token {
  text: string;
  /** In lower case: the parts of an identifier, or the overlapping pairs of characters of a run. */
  words: string[];
  isUnspaced: boolean;
}

export function tokensOf(text: string): Token[] {
  if (!NOT_ASCII.test(text)) return (text.match(/\w+/g) ?? []).flatMap((run) => tokenOf(run, ASCII_WORD));
  const plain = text.normalize("NFKD").replace(ACCENT, "").normalize("NFC");
  return (plain.match(SCRIPT_RUN) ?? []).flatMap((run) =>
    IS_UNSPACED.test(run) ? [{ text: run, words: pairsOf([...run]), isUnspaced: true }] : tokenOf(run, WORD),
  );
}

function tokenOf(text: string, word: RegExp): Token[] {
  const parts = text.length > MAX_IDENTIFIER_LENGTH ? [] : (text.match(word) ?? []);
  const words = parts.filter((part) => part.length <= MAX_NUMBER_LENGTH || !/^\d/.test(part));
  return words.length > 0 ? [{ text, words: words.map((part) => part.toLowerCase()), isUnspaced: false }] : [];
}

function pairsOf(characters: string[]): string[] {
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

export function wordsOf(text: string): string[] {
  return tokensOf(text).flatMap(({ words }) => words);
}

/** The term of a word, which its other forms share. */
export function termOf(word: string): number {
  return hashOf(stemOf(word).slice(0, STEM_LENGTH));
}

/** The term of several words written as one: `RetryPolicy`, `retry_policies` and "retry policy" share it. */
export function compoundOf(words: readonly string[]): number {
  return hashOf(`_${words.map(stemOf).join("")}`);
}

/** The letters that a word's forms start with, for searching text that is not split into terms. */
export function rootOf(word: string): string {
  const stem = stemOf(word).slice(0, STEM_LENGTH);
  // A stem may end in a letter that the word has not: `retry` gives `retri`.
  return word.startsWith(stem) && !stem.endsWith("i") ? stem : stem.slice(0, -1) || word;
}

const stems = new Map<string, string>();

function stemOf(word: string): string {
  if (stems.size > MAX_REMEMBERED_STEMS) stems.clear();
  return stems.getOrInsertComputed(word, () => stemmer(word.replace(AGENT_NOUN, "$1ing")));
}

/** 30 bits, which JavaScript keeps as a small integer. */
function hashOf(text: string): number {
  return Bun.hash.xxHash32(text) >>> 2;
}

/** Every term of a text, in order and with repeats. */
export function termsOfText(text: string): number[] {
  return tokensOf(text).flatMap(termsOfToken);
}

function termsOfToken({ text, words, isUnspaced }: Token): number[] {
  const terms = words.map(termOf);
  if (!isUnspaced) return words.length > 1 ? [...terms, compoundOf(words)] : terms;
  // One ideograph or Korean syllable can be a whole word.
  const singles = [...text].filter((character) => character !== text && IS_IDEOGRAPH.test(character));
  return [...terms, ...singles.map(termOf)];
}
