import { isUtf8 } from "node:buffer";
import { type ByteString, isAscii } from "../../base/byte-string.ts";
import { sliceWhole } from "../../base/text.ts";
import { KEY_BLOCK_HINT, maskTokens } from "../../workspace/masking.ts";
import type { Edit } from "./line-diff.ts";
import type { Lines } from "./lines.ts";

const MAX_HEADING_LENGTH = 80;

export interface Hunks {
  text: string;
  hasMasks: boolean;
  /** Whether a line that is not UTF-8 had to be shown as Latin-1. */
  isRecoded: boolean;
}

/** One file's lines as they are shown. */
class ShownLines {
  hasMasks = false;
  isRecoded = false;
  /** A key block can only be recognised whole, and a hunk may hold just its middle. */
  private readonly maskedWhole: string[] | undefined;

  constructor(readonly lines: Lines) {
    const all = Array.from(lines.ids, (_, at) => lines.at(at));
    if (all.some((line) => line.includes(KEY_BLOCK_HINT))) this.maskedWhole = maskTokens(all.join("")).split(/(?<=\n)/);
  }

  at(index: number): string {
    const raw = this.lines.at(index);
    const unblocked = this.maskedWhole?.[index] ?? raw;
    const text = this.decode(unblocked);
    const masked = maskTokens(text);
    this.hasMasks ||= unblocked !== raw || masked !== text;
    return masked;
  }

  private decode(line: ByteString): string {
    if (isAscii(line)) return line;
    const bytes = Buffer.from(line, "latin1");
    if (isUtf8(bytes)) return bytes.toString();
    this.isRecoded = true;
    return line;
  }

  marked(mark: string, start: number, end: number): string {
    let text = "";
    for (let at = start; at < end; at++) text += mark + this.at(at);
    return text === "" || text.endsWith("\n") ? text : `${text}\n\\ No newline at end of file\n`;
  }
}

/** Edits whose context would touch or overlap share a hunk. */
function groupEdits(edits: Edit[], context: number): Edit[][] {
  const groups: Edit[][] = [];
  for (const edit of edits) {
    const group = groups.at(-1);
    if (group && edit.oldStart - (group.at(-1) as Edit).oldEnd <= 2 * context) group.push(edit);
    else groups.push([edit]);
  }
  return groups;
}

function rangeText(start: number, end: number): string {
  return end - start === 1 ? `${end}` : `${end === start ? start : start + 1},${end - start}`;
}

/** The `@@` blocks of a unified diff, with tokens masked. */
export function formatHunks(before: Lines, after: Lines, edits: Edit[], context: number): Hunks {
  const [oldLines, newLines] = [new ShownLines(before), new ShownLines(after)];
  let [text, heading, searchedTo] = ["", "", 0];
  for (const group of groupEdits(edits, context)) {
    const [first, last] = [group[0] as Edit, group.at(-1) as Edit];
    const [above, below] = [Math.min(context, first.oldStart), Math.min(context, before.count - last.oldEnd)];
    let at = first.oldStart - above;
    // Git's default heading: the nearest line above that starts like an identifier.
    let candidate = at - 1;
    while (candidate >= searchedTo && !/^[A-Za-z_$]/.test(before.at(candidate))) candidate--;
    if (candidate >= searchedTo) heading = ` ${sliceWhole(oldLines.at(candidate), 0, MAX_HEADING_LENGTH).trimEnd()}`;
    searchedTo = at;
    text += `@@ -${rangeText(at, last.oldEnd + below)} +${rangeText(first.newStart - above, last.newEnd + below)} @@${heading}\n`;
    for (const { oldStart, oldEnd, newStart, newEnd } of group) {
      text +=
        oldLines.marked(" ", at, oldStart) +
        oldLines.marked("-", oldStart, oldEnd) +
        newLines.marked("+", newStart, newEnd);
      at = oldEnd;
    }
    text += oldLines.marked(" ", at, at + below);
  }
  return {
    text,
    hasMasks: oldLines.hasMasks || newLines.hasMasks,
    isRecoded: oldLines.isRecoded || newLines.isRecoded,
  };
}
