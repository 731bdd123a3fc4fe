// What a commit says and does in a few lines, so that a search with few hits needs no `show` after it.
import { clip } from "../../base/text.ts";

const BODY_LENGTH = 300;
const LINE_LENGTH = 140;
const LINES_OF_SIDE = 4;
/** Sign-offs and the like, and the rule that a squashed merge puts above them. */
const TRAILER = /^(?:[\w-]+-(?:by|id):.*|-{3,})$/gim;

/** Some lines of a file before and after a commit. */
export type Edit = [before: string[], after: string[]];

/** The message after its subject, on one line; then the lines that only one side of the edit has. */
export function gistOf(message: string, [before, after]: Edit = [[], []]): string[] {
  const body = message
    .split(/\n\s*\n/)
    .slice(1)
    .join("\n")
    .replace(TRAILER, "")
    .replace(/\s+/g, " ")
    .trim();
  return [...(body ? [clip(body, BODY_LENGTH)] : []), ...onlyIn(before, after, "-"), ...onlyIn(after, before, "+")];
}

function onlyIn(own: string[], other: string[], sign: string): string[] {
  const trimmed = (lines: string[]): Set<string> => new Set(lines.map((line) => line.trim()).filter(Boolean));
  const lines = [...trimmed(own).difference(trimmed(other))];
  if (lines.length > LINES_OF_SIDE) return [`${sign} (${lines.length} lines)`];
  return lines.map((line) => `${sign} ${clip(line, LINE_LENGTH)}`);
}
