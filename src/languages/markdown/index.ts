import { splitLines } from "../../base/text.ts";
import type { Language } from "../language.ts";
import type { Definition } from "../shared/facts.ts";
import { oneLine } from "../shared/source-text.ts";

const HASHED = /^ {0,3}(#{1,6})[ \t]+(.*)/s;
const UNDERLINE = /^ {0,3}(?:=+|-+)[ \t]*$/;
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})/;
/** Lists, quotes, tables, HTML and indented code: an underline below these makes no heading. */
const NOT_A_PARAGRAPH = /^(?: {4}|\t| {0,3}(?:[-*+]\s|\d+[.)]\s|[>|<]))/;

interface Heading {
  level: number;
  title: string;
  line: number;
}

/** What ends the code fence, comment or front matter that a line opens. */
function closerOf(line: string, index: number, lines: string[]): RegExp | undefined {
  const fence = FENCE.exec(line)?.[1];
  if (fence) return new RegExp(`^\\s*${fence}+\\s*$`);
  if (/^ {0,3}<!--/.test(line) && !line.includes("-->")) return /-->/;
  const frontMatter = index === 0 && /^(?:---|\+\+\+)\s*$/.test(line) && /^(?:---|\+\+\+|\.\.\.)\s*$/;
  return frontMatter && lines.some((other, at) => at > 0 && frontMatter.test(other)) ? frontMatter : undefined;
}

function findHeadings(lines: string[]): Heading[] {
  const headings: Heading[] = [];
  let closer: RegExp | undefined;
  let blockStart = 0;
  for (const [index, line] of lines.entries()) {
    const wasLiteral = closer !== undefined;
    closer = closer ? (closer.test(line) ? undefined : closer) : closerOf(line, index, lines);
    if (!wasLiteral && !closer) {
      const [, hashes, title = ""] = HASHED.exec(line) ?? [];
      if (hashes) {
        headings.push({ level: hashes.length, title: oneLine(title).replace(/(?:^| )#+$/, ""), line: index + 1 });
      } else if (UNDERLINE.test(line)) {
        const paragraph = lines.slice(blockStart, index);
        if (!paragraph.some((each) => NOT_A_PARAGRAPH.test(each))) {
          headings.push({
            level: line.includes("=") ? 1 : 2,
            title: oneLine(paragraph.join(" ")),
            line: blockStart + 1,
          });
        }
      } else if (line.trim() !== "") continue;
    }
    blockStart = index + 1;
  }
  return headings.filter(({ title }) => title !== "");
}

/** A heading's definition is its section: all up to the next heading that is not below it. */
function scan(text: string): Definition[] {
  const lines = splitLines(text);
  const sections: Definition[] = [];
  const open: { level: number; index: number }[] = [];
  const closeSections = (level: number, nextLine: number): void => {
    let end = nextLine - 1;
    while (lines[end - 1]?.trim() === "") end--;
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      (sections[last.index] as Definition).end = end;
      open.pop();
    }
  };
  for (const { level, title, line } of findHeadings(lines)) {
    closeSections(level, line);
    const name =
      title
        .replace(/ ?\{#[\w-]+\}$/, "")
        .replace(/!?\[([^\]]*)\]\([^)]*\)|`|\*\*/g, "$1")
        .trim() || title;
    const signature = `${"#".repeat(level)} ${name}`;
    const parent = open.at(-1)?.index ?? -1;
    open.push({ level, index: sections.length });
    sections.push({
      name,
      shortName: name,
      kind: "heading",
      line,
      start: line,
      end: line,
      signature,
      parent,
      exported: false,
    });
  }
  closeSections(0, lines.length + 1);
  return sections;
}

export const markdown: Language = {
  id: "markdown",
  name: "Markdown",
  extensions: [".md", ".mdx", ".markdown"],
  scan,
  isProse: true,
  declarationSites: {
    sites: [{ before: /#[^\n]*$/ }, { after: /^[^\n]*(?:$|\n {0,3}[=-]+[ \t]*(?:$|\r?\n))/ }],
  },
};
