// About the pieces that the o200k tokenizer splits text into before it merges bytes: a word with the mark before it, up to
// three digits, a run outside ASCII, punctuation, or white space.
const PIECES =
  /[\t -/:-@[-`{-~]?(?:[A-Z]*[a-zß-öø-ɏḀ-ỿ]+|[A-Z]+)|\d{1,3}| ?[^\0-\x7f]+| ?[!-/:-@[-`{-~]+[\r\n]*|\s*\n|\s+(?!\S)|[\s\S]/g;
/** Matches Base64 and similar data, whose pieces look like short words but cost more tokens. */
const LONG_RUN = /[A-Za-z\d+/]{40,}/g;
const CASE_CHANGE = /[a-z][A-Z]/g;

/** The tokens that one character costs, by the first code point of its Unicode block. */
const BLOCK_COSTS = [
  [0x80, 1], // Signs and accents
  [0x370, 0.31], // Greek, Cyrillic, Hebrew, Arabic and the scripts of South and South-East Asia
  [0x1100, 2],
  [0x1780, 0.4], // Khmer
  [0x1800, 2],
  [0x2000, 1], // Punctuation and arrows
  [0x2200, 1.6], // Symbols
  [0x2500, 1], // Boxes
  [0x2600, 1.6],
  [0x3000, 0.65], // Kana
  [0x3100, 3],
  [0x4e00, 0.75], // Everyday ideographs
  [0xa000, 3],
  [0xac00, 0.55], // Hangul
  [0xd800, 2.5],
  [0xfe00, 1], // Full-width forms and variation selectors
  [0x10000, 3.5],
  [0x1f300, 2], // Emoji
  [0x1f900, 2.8],
  [0x20000, 3.5],
] as const;

/** An estimate of a text's o200k token count that needs no vocabulary. */
export function estimateTokens(text: string): number {
  return Math.ceil(tokenWeight(text));
}

/** The estimate before rounding, for summing over many short texts. */
export function tokenWeight(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECES) ?? []) tokens += pieceCost(piece);
  for (const run of text.match(LONG_RUN) ?? []) {
    if (/\d/.test(run) && (run.match(CASE_CHANGE)?.length ?? 0) * 10 > run.length) tokens += run.length * 0.22;
  }
  return tokens;
}

function pieceCost(piece: string): number {
  const { length } = piece;
  const last = piece.charCodeAt(length - 1);
  const isUpper = last >= 0x41 && last <= 0x5a;
  if (isUpper || (last >= 0x61 && last <= 0x7a) || isAccented(last)) {
    // No word is this long: it is encoded data, which merges poorly.
    if (length > 32) return changesIn(piece) / 2 + length / 8;
    // The vocabulary has few whole words that are in capitals, or not English.
    const accents = accentsIn(piece);
    return 1 + (isUpper || accents > 0 ? Math.max(0, length - 3) / 4 + accents / 2 : Math.max(0, length - 6) / 9);
  }
  if (last >= 0x30 && last <= 0x39) return 1;
  if (last > 0x7f) return wideCost(piece);
  if (length <= 2) return 1;
  const visible = piece.trim();
  const changes = changesIn(visible);
  return 1 + Math.max(0, changes - 1) * (changes > 6 ? 0.6 : 0.33) + length / 64;
}

const isAccented = (code: number): boolean => (code >= 0xdf && code <= 0x24f) || (code >= 0x1e00 && code <= 0x1eff);

function accentsIn(word: string): number {
  let count = 0;
  for (let at = 0; at < word.length; at++) if (word.charCodeAt(at) > 0x7f) count++;
  return count;
}

/** How often a character differs from the one before. Repeats merge into few tokens, so the changes set the cost. */
function changesIn(text: string): number {
  let count = 0;
  for (let at = 1; at < text.length; at++) if (text.charCodeAt(at) !== text.charCodeAt(at - 1)) count++;
  return count;
}

function wideCost(piece: string): number {
  let [cost, previous] = [0.4, ""];
  for (const character of piece) {
    const code = character.codePointAt(0) as number;
    const isRule = character === previous && "─━═█—…".includes(character);
    cost += isRule ? 0.1 : (BLOCK_COSTS.findLast(([first]) => code >= first)?.[1] ?? 0);
    previous = character;
  }
  return Math.max(1, cost);
}
