export type LineRange = [start: number, end: number];

/** The line above a snippet. `whole` is the range that it was cut from. */
export function headingOf(
  file: string,
  [start, end]: LineRange,
  symbol: string | null,
  whole?: LineRange | null,
): string {
  return `${file}:${start}-${end}${symbol ? ` ${symbol}` : ""}${whole ? ` (of ${whole.join("-")})` : ""}`;
}
