import { LensError } from "./errors.ts";
import { counted, sliceWhole } from "./text.ts";
import { estimateTokens, tokenWeight } from "./tokens.ts";

export interface LineWindow {
  /** The first line, from 1. */
  offset?: number;
  limit?: number;
  maxTokens: number;
  /** Each line is given after its number and a tab. */
  isNumbered?: boolean;
}

/** The tokens reserved for the `[truncated` notice. */
const NOTICE_TOKENS = 40;
/** No text takes more characters than this for a token, which bounds how much of a huge line is looked at. */
const MAX_TOKEN_LENGTH = 64;

/** Some lines of a text. Past the budget, it ends in a line that starts `[truncated` and says how to go on. */
export function readLines(text: string, { offset = 1, limit = Infinity, maxTokens, isNumbered }: LineWindow): string {
  const lines = text.split("\n");
  const total = text.endsWith("\n") ? lines.length - 1 : lines.length;
  if (offset > total) throw new LensError(`Invalid "offset" ${offset}: the file has ${counted(total, "line")}.`);
  const chosen = lines.slice(offset - 1, offset - 1 + limit);
  const wanted = isNumbered
    ? chosen.map((line, at) => (offset + at > total ? line : `${offset + at}\t${line}`))
    : chosen;
  if (text.length * 8 < maxTokens || linesThatFit(wanted, maxTokens) === wanted.length) return wanted.join("\n");

  const budget = Math.max(maxTokens - NOTICE_TOKENS, maxTokens / 2);
  const count = linesThatFit(wanted, budget);
  if (count > 0) {
    const next = offset + count;
    const notice = `[truncated after line ${next - 1} of ${total}; continue with offset ${next}, or raise max_tokens]`;
    return [...wanted.slice(0, count), notice].join("\n");
  }
  const line = wanted[0] as string;
  const skip = offset < total ? `, or continue with offset ${offset + 1}` : "";
  return `${startThatFits(line, budget)}\n[truncated inside line ${offset}, of ${line.length} characters; raise max_tokens or use search${skip}]`;
}

function linesThatFit(lines: readonly string[], budget: number): number {
  let tokens = 0;
  const first = lines.findIndex((line) => {
    tokens += line.length > budget * MAX_TOKEN_LENGTH ? Infinity : tokenWeight(`${line}\n`);
    return tokens > budget;
  });
  return first < 0 ? lines.length : first;
}

function startThatFits(line: string, budget: number): string {
  let start = sliceWhole(line, 0, Math.floor(budget * 4));
  for (let tokens = estimateTokens(start); tokens > budget; tokens = estimateTokens(start)) {
    start = sliceWhole(start, 0, Math.min(start.length - 1, Math.floor((start.length * budget) / tokens)));
  }
  return start;
}
