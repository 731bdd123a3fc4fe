// The pieces that the o200k tokenizer splits text into before it merges bytes.
const PIECES = /[^\n\p{L}\p{N}]?(?:[A-Z]*[a-z]+|[A-Z]+)|\p{N}{1,3}| ?[!-/:-@[-`{-~]+\n*|\s*\n|\s+(?!\S)|[\s\S]/gu;

/** An estimate of a text's o200k token count that needs no vocabulary. */
export function estimateTokens(text: string): number {
  return Math.ceil(tokenWeight(text));
}

/** The estimate before rounding, for summing over many short texts. */
export function tokenWeight(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECES) ?? []) tokens += pieceCost(piece);
  return tokens;
}

function pieceCost(piece: string): number {
  const last = piece.charCodeAt(piece.length - 1);
  // No word is this long: it is encoded data, which merges poorly.
  if (piece.length > 32 && /[A-Za-z]$/.test(piece)) return piece.length / 4;
  if (last >= 0x61 && last <= 0x7a) return 1 + Math.max(0, piece.length - 6) / 9;
  if (last >= 0x41 && last <= 0x5a) return 1 + Math.max(0, piece.length - 3) / 4;
  if (last >= 0x30 && last <= 0x39) return 1;
  if (last > 0x7f) return last < 0x800 ? 0.4 : piece.length === 1 ? 0.8 : 1.5;
  const visible = piece.trim().length;
  return visible === 0 ? 1 + piece.length / 64 : 1 + Math.min(Math.max(0, visible - 2) / 3, visible / 16 + 2);
}
