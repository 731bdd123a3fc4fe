// How Markdown is cut into named sections. This is part of the stored format, so it does not use the outline's
// scanner, which is free to change.

const HEADING = /^ {0,3}(?:##(?!#)|#[ \t])[ \t]*(\S.*)$/s;
const UNDERLINE = /^ {0,3}(?:={3,}|-{3,})[ \t]*$/;
const FENCE = /^[ \t]*(`{3,}(?=[^`]*$)|~{3,})/;
const NOT_A_TITLE = /^(?: {4}|\t| {0,3}(?:[-*+]\s|\d+[.)]\s|[>|<#`~\\]))/;

/** The section that text above the first heading belongs to. */
const UNTITLED = "General";

export interface Section {
  name: string;
  text: string;
  /** The section's heading and text, exactly as they are in the file. */
  source: string;
}

export function trimBlankLines(text: string): string {
  return text.replace(/^\s*\n/, "").trimEnd();
}

/** Which lines belong to a code fence. A fence that is never closed is plain text, so that it cannot hide sections. */
export function fencedLines(lines: readonly string[]): boolean[] {
  const fenced = lines.map(() => false);
  const neverClosed = new Set<string>();
  for (let at = 0; at < lines.length; at++) {
    const marker = FENCE.exec(lines[at] as string)?.[1];
    if (!marker || neverClosed.has(marker)) continue;
    const closer = new RegExp(`^[ \\t]*${marker}+[ \\t]*$`);
    let end = at + 1;
    while (end < lines.length && !closer.test(lines[end] as string)) end++;
    if (end === lines.length) neverClosed.add(marker);
    else {
      fenced.fill(true, at, end + 1);
      at = end;
    }
  }
  return fenced;
}

/** Applies `change` to each line outside fences that, but for leading backslashes, could begin or hide a section. */
function changeStructuralLines(text: string, change: (line: string) => string): string {
  const lines = text.split("\n");
  const fenced = fencedLines(lines);
  const isStructural = (line: string, at: number): boolean => {
    const bare = line.replace(/^\\+/, "");
    return HEADING.test(bare) || FENCE.test(bare) || (UNDERLINE.test(bare) && Boolean(lines[at - 1]?.trim()));
  };
  return lines.map((line, at) => (!fenced[at] && isStructural(line, at) ? change(line) : line)).join("\n");
}

/** A section's Markdown, escaped so that `splitSections` returns exactly `text`, whatever it contains. */
export function sectionSource(name: string, text: string): string {
  return `## ${name}\n\n${changeStructuralLines(text, (line) => `\\${line}`)}`;
}

/** A heading's text without closing hashes or bold marks. */
export function nameIn(heading: string): string {
  const name = heading
    .trim()
    .replace(/[ \t]#+$/, "")
    .trim();
  return /^\*\*([^*]+)\*\*$/.exec(name)?.[1]?.trim() || name;
}

function headingAt(lines: readonly string[], at: number): { name: string; length: number } | undefined {
  const line = lines[at] as string;
  const hashed = HEADING.exec(line)?.[1]?.trim();
  if (hashed) return { name: nameIn(hashed), length: 1 };
  const isUnderlined = line.trim() !== "" && !lines[at - 1]?.trim() && UNDERLINE.test(lines[at + 1] ?? "");
  return isUnderlined && !NOT_A_TITLE.test(line) && !UNDERLINE.test(line)
    ? { name: nameIn(line), length: 2 }
    : undefined;
}

/** Every part of a text that has LF line ends, in order. Names may repeat, and a part may have no text. */
export function splitSections(markdown: string): Section[] {
  const lines = markdown.split("\n");
  const fenced = fencedLines(lines);
  const starts = [{ name: UNTITLED, at: 0, length: 0 }];
  for (let at = 0; at < lines.length; at++) {
    const heading = fenced[at] ? undefined : headingAt(lines, at);
    if (heading) starts.push({ ...heading, at });
  }
  return starts
    .map(({ name, at, length }, index) => {
      const own = lines.slice(at, starts[index + 1]?.at);
      const text = changeStructuralLines(own.slice(length).join("\n"), (line) => line.replace(/^\\/, ""));
      return { name, text: trimBlankLines(text), source: trimBlankLines(own.join("\n")) };
    })
    .filter(({ source }) => source !== "");
}

/** Cuts a text at the lines outside fences that match `heading`, whose capture names what follows. */
export function splitAt(heading: RegExp, text: string): { name?: string; text: string }[] {
  const lines = text.split("\n");
  const fenced = fencedLines(lines);
  const parts: { name?: string; lines: string[] }[] = [{ lines: [] }];
  for (const [at, line] of lines.entries()) {
    const name = fenced[at] ? undefined : heading.exec(line)?.[1];
    if (name) parts.push({ name, lines: [] });
    else parts.at(-1)?.lines.push(line);
  }
  return parts.map(({ name, lines }) => ({ name, text: trimBlankLines(lines.join("\n")) }));
}
