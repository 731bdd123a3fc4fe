import type { LineRange } from "../route.ts";

interface Point {
  line: number;
  column: number;
}

/** The first line of the element that holds a point, and the text before the point in that. */
function placeOf(node: Node, offset: number): { first: number; before: string; isRendered: boolean } | undefined {
  const holder = (node instanceof Element ? node : node.parentElement)?.closest<HTMLElement>(
    ".file :is([data-line], [data-first])",
  );
  if (!holder) return undefined;
  const range = new Range();
  range.setStart(holder, 0);
  range.setEnd(node, offset);
  return {
    first: Number(holder.dataset.line ?? holder.dataset.first),
    before: range.toString(),
    isRendered: holder.closest(".rendered") !== null,
  };
}

export function pointAt(node: Node, offset: number): Point | undefined {
  const place = placeOf(node, offset);
  const passed = place?.before.split("\n") ?? [];
  return place && { line: place.first + passed.length - 1, column: passed.at(-1)?.length ?? 0 };
}

/** Rendered text lacks its markup, so its line is found by counting the letters that come before it in its block. */
function lineOfRendered(lines: readonly string[], first: number, before: string): number {
  const letters = (text: string): number =>
    text.replace(/\]\([^)]*\)|<[^>]*>|^\s*(?:\d+\.|[`~]{3}.*)|[^\p{L}\p{N}]/gu, "").length;
  let line = first;
  for (let left = letters(before); line < lines.length && left >= letters(lines[line - 1] ?? ""); line++)
    left -= letters(lines[line - 1] ?? "");
  return line;
}

/** The text that is selected in the file, and its lines. */
export function selectedText(lines: readonly string[]): (LineRange & { text: string }) | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const [place, last] = [placeOf(startContainer, startOffset), placeOf(endContainer, endOffset)];
  if (place?.isRendered) {
    const start = lineOfRendered(lines, place.first, place.before);
    const end = last
      ? lineOfRendered(lines, last.first, last.before.replace(/[\p{L}\p{N}][^\p{L}\p{N}]*$/u, ""))
      : start;
    return { start, end: Math.max(start, end), text: selection.toString().trimEnd() };
  }
  const [from, to] = [pointAt(startContainer, startOffset), pointAt(endContainer, endOffset)];
  if (!from || !to) return undefined;
  // From the source, since a browser leaves out the blocks that it has not laid out.
  const text = [...lines.slice(from.line - 1, to.line - 1), lines[to.line - 1]?.slice(0, to.column)]
    .join("\n")
    .slice(from.column)
    .trimEnd();
  return text ? { start: from.line, end: from.line + text.split("\n").length - 1, text } : undefined;
}
