import { fileNameOf } from "../../base/paths.ts";
import { clip } from "../../base/text.ts";
import type { Package } from "../../graph/packages/package.ts";
import { readmeOf } from "../../workspace/manifests.ts";
import type { Row } from "../section.ts";
import type { Subject } from "../subject.ts";

const PURPOSE_LENGTH = 260;
const README_HEAD = 12_000;
const PARAGRAPHS_CONSIDERED = 10;
const REPEATED_SHARE = 0.7;
const MIN_LENGTH = 20;
/** Lists, tables, indented code, directives, notices and the underlined headings of reStructuredText. */
const NOT_PROSE = /^(?: {4}|\t)|^\s*(?:[-*+] |\d+[.)] |\||\.\. |:\S+:|image:|>\s*\[!)|\n\s*[-=~^*]{3,}\s*$/;
const NOTICE =
  /^\W*(?:note|warning|important|caution|notice|sponsor|copyright|table of contents|see |please |if you|for more)/i;

/** Headings that start a README's usage instructions, and so end its description of the project. */
const HOW_TO =
  /^#{2,6} \W*(?:usage|how to|install|set ?up|getting started|quick ?start|requirements|prerequisites|building|running|development|contributing|licen[cs]e)/im;

export const squeezed = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** A paragraph without its badges, links, tags and emphasis. */
function plainText(paragraph: string): string {
  return paragraph
    .replace(/!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?/g, "")
    .replace(/\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])?/g, "$1")
    .replace(/https?:\S+?\[([^\]]*)\]|`([^`<]+) <[^>]*>`_+/g, "$1$2")
    .replace(/<[^>]*>|^\s*>|\*+|`+_?|(?<!\w)_+|_+(?!\w)|&\w+;|:[a-z_]+:/gm, (mark) => (mark === "&amp;" ? "&" : ""))
    .replace(/\s+/g, " ")
    .trim();
}

/** Whether a paragraph is mostly links, which makes it navigation and not a description. */
function isMostlyLinks(paragraph: string): boolean {
  const unlinked = paragraph.replace(/<a\b.*?<\/a>|\[(?:[^[\]]|\[[^\]]*\])*\](?:\([^)]*\)|\[[^\]]*\])/gs, "");
  return plainText(unlinked).replace(/[^\p{L}]/gu, "").length < MIN_LENGTH / 2;
}

/** Joins "X is:" and the list after it into one sentence. */
function inlineList(_whole: string, lead: string, list: string): string {
  return `${lead}: ${list
    .trim()
    .split(/\s*\n\s*/)
    .map((item) => item.replace(/^\S+ /, ""))
    .join("; ")}\n`;
}

/** Drops a last sentence that ends in a colon, because what it introduces is not shown. */
function withoutLeadIn(text: string): string {
  return text.replace(/(?<=[.!]) [^.!]*:$/, "").replace(/:$/, ".");
}

function paragraphsOf(readme: string): string[] {
  return readme
    .replace(/^---\n.*?\n---\n|<!--.*?-->|^(```|~~~).*?^\1|<(h[12]|details|table)\b.*?<\/\2>/gms, "\n\n")
    .replace(/^(?:#+ .*|=+ .*|\[[^\]]+\]: .*|.+\n[-=]{3,}[ \t]*)$|<\/(?:p|div|h\d)>/gm, "\n\n")
    .replace(/^(.{1,40} (?:is|provides|contains)(?: the)?):\s*\n((?:\s*(?:[-*+]|\d+[.)]) .*\n?)+)/m, inlineList)
    .split(/\n\s*\n|(?<=:)\n(?=\s*[-*+] )/)
    .map((paragraph) => paragraph.replace(/^\n+/, ""))
    .filter((paragraph) => (/^\s*</.test(paragraph) || !NOT_PROSE.test(paragraph)) && !isMostlyLinks(paragraph))
    .map((paragraph) => withoutLeadIn(plainText(paragraph)))
    .filter((text) => text.length >= MIN_LENGTH && !NOTICE.test(text));
}

/** Cuts a text to `length`, at the end of a sentence if one fits. */
export function shortened(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length <= length) return line;
  return /^.{20,}(?:(?<!\b(?:e\.g|i\.e|etc))[.!](?= )|。)/.exec(line.slice(0, length + 1))?.[0] ?? clip(line, length);
}

/** The paragraph that says "X is a …" if an early one does; else a title that describes it; else the opening; else any title. */
function introductionOf(readme: string, name: string): string | undefined {
  const paragraphs = paragraphsOf(readme).slice(0, PARAGRAPHS_CONSIDERED);
  const defines = (text: string): boolean => {
    const subject = /^(.{1,60}?) (?:is (?:an?|the)|is:|provides|contains) /i.exec(text)?.[1] ?? "";
    return (
      squeezed(subject).includes(squeezed(name.replace(/\.\w+$/, ""))) ||
      /^this (?:\w+ )?(?:repo\w*|project|library|package)$/i.test(subject)
    );
  };
  const title = plainText(/^# (.*)/m.exec(readme)?.[1] ?? "");
  const [opening = title || paragraphs[0]] = paragraphsOf(readme.split(HOW_TO, 1)[0] ?? "");
  return paragraphs.find(defines) ?? (/^(?:an?|the) (?:\S+ ){2}/i.test(title) ? title : opening);
}

/** A package's description, unless it contains a variable or is from a Swift manifest, which describes only plugins. */
export function descriptionOf({ description = "", file }: Package): string | undefined {
  return /[#$]\{|\$\(/.test(description) || file.endsWith("Package.swift") ? undefined : description || undefined;
}

export function isNamesake({ under, project }: Subject, { name = "" }: Package): boolean {
  return squeezed(name.replace(/.*[:/]/, "")) === squeezed(fileNameOf(under) || project.name);
}

/** What the project says it is, in its manifest and its README. */
export function purposeOf(subject: Subject, packages: readonly Package[]): Row[] {
  const { job, workspace, project, under } = subject;
  const name = fileNameOf(under) || project.name;
  const described = packages.filter(descriptionOf);
  const own = described.find((each) => isNamesake(subject, each)) ?? described.find(({ folder }) => folder === under);
  const readme =
    under === ""
      ? (readmeOf(job, workspace.gate, project) ?? subject.find(/^(?:\.github|docs)\/readme\.md$/i))
      : subject.find(/^readme(?:\.\w+)?$/i);
  const [fromManifest = "", fromReadme = ""] = [
    own?.description,
    introductionOf(subject.text(readme).slice(0, README_HEAD), name),
  ].map((text) => shortened(text ?? "", PURPOSE_LENGTH));
  const words = fromManifest.split(" ").map(squeezed);
  const repeats = words.filter((word) => squeezed(fromReadme).includes(word)).length >= words.length * REPEATED_SHARE;
  const rows: Row[] = [];
  if (own && !repeats) rows.push([fromManifest, own.file]);
  if (readme && fromReadme) rows.push([fromReadme, readme]);
  return rows;
}
