import { clip } from "../../base/text.ts";

const SIGNATURE_LENGTH = 200;

/** Turns offsets into 1-based lines and back. */
export class Lines {
  private readonly starts: number[] = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.starts.length];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((this.starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The line of the last visible character before `end`. */
  lastLineBefore(end: number): number {
    let last = Math.min(end, this.text.length) - 1;
    while (last > 0 && this.text.charCodeAt(last) <= 32) last--;
    return this.lineAt(last);
  }

  startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  trimmed(line: number): string {
    return this.text.slice(this.startOf(line), this.startOf(line + 1)).trim();
  }
}

/** Spaces in place of everything but line breaks, so that offsets and lines stay. */
export function blank(text: string): string {
  return text.replace(/[^\n]+/g, (run) => " ".repeat(run.length));
}

export type Range = [start: number, end: number];

/** Blanks ranges, which may overlap and come in any order. */
export function blankRanges(text: string, ranges: Range[]): string {
  let result = "";
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    result += text.slice(result.length, start);
    result += blank(text.slice(result.length, end));
  }
  return result + text.slice(result.length);
}

/** A declaration on one line of bounded length, as if it had been written that way. */
export function oneLine(text: string): string {
  const joined = text.includes("\n") ? text.replace(/([([<])[ \t]*\n\s*|,?[ \t]*\n\s*([)\]>])/g, "$1$2") : text;
  return clip(joined.replace(/\s+/g, " ").trim(), SIGNATURE_LENGTH);
}
