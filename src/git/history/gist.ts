// What a commit says and does in a few lines, so that a search with few hits needs no `show` after it.
import { clip, counted } from "../../base/text.ts";

const BODY_LENGTH = 300;
const LINE_LENGTH = 140;
const LINES_OF_SIDE = 4;
/** Sign-offs and the like, and the rule that a squashed merge puts above them. */
const TRAILER = /^(?:[\w-]+-(?:by|id):.*|-{3,})$/gim;

/** Some lines of a file before and after a commit. */
export type Edit = [before: string[], after: string[]];

export interface FileEdit {
  path: string;
  edit: Edit;
}

/**
 * The message after its subject, on one line; then the lines that only one side of an edit has. Of several files, the
 * first few are shown, each under its path.
 */
export function gistOf(message: string, edits: readonly FileEdit[], maxFiles: number): string[] {
  const body = message
    .split(/\n\s*\n/)
    .slice(1)
    .join("\n")
    .replace(TRAILER, "")
    .replace(/\s+/g, " ")
    .trim();
  const perSide = edits.length > 1 ? LINES_OF_SIDE / 2 : LINES_OF_SIDE;
  const shown = edits
    .slice(0, maxFiles)
    .flatMap(({ path, edit: [before, after] }) => [
      ...(edits.length > 1 ? [path] : []),
      ...onlyIn(before, after, "-", perSide),
      ...onlyIn(after, before, "+", perSide),
    ]);
  const rest = edits.length > maxFiles ? [`(${counted(edits.length - maxFiles, "more file")})`] : [];
  return [...(body ? [clip(body, BODY_LENGTH)] : []), ...shown, ...rest];
}

function onlyIn(own: string[], other: string[], sign: string, most: number): string[] {
  const trimmed = (lines: string[]): Set<string> => new Set(lines.map((line) => line.trim()).filter(Boolean));
  const lines = [...trimmed(own).difference(trimmed(other))];
  const shown = lines.length > most ? lines.slice(0, most - 1) : lines;
  const rest = lines.length > most ? [`(${lines.length - shown.length} more lines)`] : [];
  return [...shown, ...rest].map((line) => `${sign} ${clip(line, LINE_LENGTH)}`);
}
