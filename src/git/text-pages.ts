import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { makeCursor, readCursor } from "../base/paging.ts";
import { counted, sliceWhole } from "../base/text.ts";
import { tokenWeight } from "../base/tokens.ts";
import { MASK } from "../workspace/masking.ts";
import type { Change } from "./history/tree.ts";

/** A piece of a long text, made only when a page needs it. Its tokens are already masked. */
export type TextPart = () => { text: string; hasMasks?: boolean; change?: Change };

export interface LongText {
  parts: TextPart[];
  /** Changes whenever the text would. */
  digest: string;
  /** What a reader may have wanted instead. */
  advice?: string;
  /** The commit that it describes. */
  commit?: string;
}

export interface TextPage {
  text: string;
  truncated: boolean;
  next_cursor?: string;
}

/** A position is a part's number times this, plus an offset into the part. */
const PART_SPAN = 2 ** 30;
const MOST_UNITS_PER_TOKEN = 64;

class Budget {
  isUntouched = true;

  constructor(
    private tokens: number,
    private lines: number,
  ) {}

  /** Where in `text` the page must end. That is after a line, unless one line alone overflows a page. */
  take(text: string, start: number): number {
    let at = start;
    while (at < text.length && this.lines > 0) {
      const end = text.indexOf("\n", at) + 1 || text.length;
      const cost = end - at > this.tokens * MOST_UNITS_PER_TOKEN ? Infinity : tokenWeight(text.slice(at, end));
      if (cost > this.tokens)
        return this.isUntouched ? at + sliceWhole(text, at, at + Math.max(2, Math.floor(this.tokens / 2))).length : at;
      this.tokens -= cost;
      this.lines--;
      this.isUntouched = false;
      at = end;
    }
    return at;
  }
}

export interface PageRequest {
  cursor?: string;
  /** The first line, from 1, when there is no cursor. */
  offset?: number;
  maxTokens?: number;
  maxLines?: number;
  /** Hears of each piece of a file's patch that is on the page. */
  onPatch?(change: Change, piece: string): void;
}

async function positionOfLine(job: Job, parts: TextPart[], line: number): Promise<number> {
  if (line === 1) return 0;
  let seen = 0;
  for (const [index, part] of parts.entries()) {
    const { text } = part();
    for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1 || text.length) {
      if (++seen === line) return index * PART_SPAN + at;
    }
    await job.yieldIfDue();
  }
  throw new LensError(`Invalid "offset" ${line}: the text has ${counted(seen, "line")}.`);
}

export function noteMaskedLines(job: Job, count: number): void {
  if (count > 0) job.omit(`Tokens are masked on ${counted(count, "line")}.`);
}

/** The page that starts at `cursor`. Pages join to the exact text. */
export async function pageOfText(job: Job, { parts, digest }: LongText, request: PageRequest): Promise<TextPage> {
  const { cursor, offset = 1, maxTokens = Infinity, maxLines = Infinity } = request;
  const position = cursor === undefined ? await positionOfLine(job, parts, offset) : readCursor(cursor, digest);
  const budget = new Budget(maxTokens, maxLines);
  let [text, maskedLines, start] = ["", 0, position % PART_SPAN];
  let next: number | undefined;
  for (let index = Math.floor(position / PART_SPAN); index < parts.length && next === undefined; index++, start = 0) {
    const part = (parts[index] as TextPart)();
    const end = budget.take(part.text, start);
    const piece = part.text.slice(start, end);
    if (part.hasMasks) maskedLines += piece.split("\n").filter((line) => line.includes(MASK)).length;
    if (end < part.text.length) next = index * PART_SPAN + end;
    else if (index + 1 < parts.length && job.isHalfSpent) next = (index + 1) * PART_SPAN;
    text += piece;
    if (part.change) request.onPatch?.(part.change, piece);
    await job.yieldIfDue();
  }
  noteMaskedLines(job, maskedLines);
  return next === undefined
    ? { text, truncated: false }
    : { text, truncated: true, next_cursor: makeCursor(next, digest) };
}
