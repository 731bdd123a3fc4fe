// The headings of prose that is not Markdown. They shape chunks, and are no part of a file's facts.
import type { Definition, FileFacts } from "../languages/shared/facts.ts";
import { isProse } from "./file-role.ts";

const ADORNMENT = /^([=\-~^"'`#*+_])\1{2,}\s*$/;
const ASCIIDOC_HEADING = /^={1,6} +(\S.*)/;

/** What a file's chunks follow: its definitions, or the sections of reStructuredText, AsciiDoc and plain text. */
export function structureOf(path: string, lines: readonly string[], facts: FileFacts | undefined): Definition[] {
  if (facts?.language !== "text" || !isProse(path)) return facts?.definitions ?? [];
  const titleAt = /\.adoc$/i.test(path) ? asciidocTitle : underlinedTitle;
  const sections: Definition[] = [];
  for (let line = 1; line <= lines.length; line++) {
    const name = titleAt(lines, line - 1);
    if (!name) continue;
    const previous = sections.at(-1);
    const hasOverline = lines[line - 2] === lines[line] && line - 2 > (previous?.line ?? -1);
    const start = hasOverline && titleAt === underlinedTitle ? line - 1 : line;
    if (previous) previous.end = start - 1;
    const names = { name, shortName: name, signature: name };
    sections.push({ ...names, kind: "heading", line, start, end: lines.length, parent: -1, exported: false });
  }
  return sections;
}

function asciidocTitle(lines: readonly string[], index: number): string | undefined {
  return ASCIIDOC_HEADING.exec(lines[index] ?? "")?.[1]?.trim();
}

/** reStructuredText has the underline reach at least to the end of the title. */
function underlinedTitle(lines: readonly string[], index: number): string | undefined {
  const [title, underline] = [lines[index]?.trim() ?? "", lines[index + 1]?.trimEnd() ?? ""];
  const isTitle = ADORNMENT.test(underline) && underline.length >= title.length && !ADORNMENT.test(title);
  return isTitle ? title.replaceAll("``", "") : undefined;
}
