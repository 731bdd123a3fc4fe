import { isUtf8 } from "node:buffer";
import { sliceWhole } from "../base/text.ts";
import type { Spot } from "../files/ripgrep/locate.ts";
import { MASK } from "../workspace/masking.ts";

const LF = 0x0a;

/** Stands for a masked token while a text is searched: no valid UTF-8 holds it, so no pattern matches across it. */
export const MASK_BYTE = 0xff;

/** A line, and the `context` lines on either side of it. */
export function linesAround(bytes: Buffer, { lineOffset }: Spot, context: number): { lines: Buffer[]; hit: number } {
  const lines: Buffer[] = [];
  for (let end = lineOffset - 1; lines.length < context && end >= 0; ) {
    const start = end === 0 ? 0 : bytes.lastIndexOf(LF, end - 1) + 1;
    lines.unshift(bytes.subarray(start, end));
    end = start - 1;
  }
  const hit = lines.length;
  for (let start = lineOffset; lines.length <= hit + context && start < bytes.length; ) {
    const end = (bytes.indexOf(LF, start) + 1 || bytes.length + 1) - 1;
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return { lines, hit };
}

function decode(line: Buffer): string {
  if (isUtf8(line)) return line.toString();
  const parts = line.toString("latin1").split(String.fromCharCode(MASK_BYTE));
  return parts.map((part) => Buffer.from(part, "latin1").toString()).join(MASK);
}

/** At most `length` characters that hold the match, with an ellipsis where the line goes on. */
function cutAround(line: string, matchIndex: number, length: number): string {
  if (line.length <= length) return line;
  const start = Math.max(0, Math.min(matchIndex - Math.floor(length / 3), line.length - length));
  const end = start + length;
  const [before, after] = [start > 0 ? "…" : "", end < line.length ? "…" : ""];
  return before + sliceWhole(line, start + before.length, end - after.length) + after;
}

/** What a reply shows for a hit. `bytes` is UTF-8, apart from `MASK_BYTE`. */
export function excerptAt(bytes: Buffer, spot: Spot, context: number, lineLength: number): string {
  const { lines, hit } = linesAround(bytes, spot, context);
  return lines
    .map((line, index) => {
      const matchIndex = index === hit ? decode(line.subarray(0, spot.matchOffset)).length : 0;
      return cutAround(decode(line).trimEnd(), matchIndex, lineLength);
    })
    .join("\n");
}
