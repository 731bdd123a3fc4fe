import { itemsOf, tableAt, xmlRoot, xmlText } from "../../workspace/manifest-formats/manifest.ts";
import type { Parsed } from "./finder.ts";

/** A line, or for Go a block of statements. A report may name the same one many times. */
export interface Unit {
  id: string;
  start: number;
  end: number;
  weight: number;
  isCovered: boolean;
}

export interface FileCoverage {
  file: string;
  units: Unit[];
}

function lineUnit(line: unknown, hits: unknown): Unit {
  const [start, count] = [Number(line), Number(hits)];
  if (!Number.isInteger(start) || Number.isNaN(count)) throw new Error("a line's number or count is not a number");
  return { id: String(start), start, end: start, weight: 1, isCovered: count > 0 };
}

function parseLcov(text: string): FileCoverage[] {
  const files: FileCoverage[] = [];
  for (const [, key, value = ""] of text.matchAll(/^[ \t]*(SF|DA):(.*)/gm)) {
    const [line, hits] = value.split(",");
    if (key === "SF") files.push({ file: value.trim(), units: [] });
    else files.at(-1)?.units.push(lineUnit(line, hits));
  }
  if (text.lastIndexOf("end_of_record") < text.lastIndexOf("\nSF:") || !text.includes("end_of_record"))
    throw new Error("it ends in the middle of a record");
  return files;
}

/** Each line is `file:line.column,line.column statements count`. */
function parseGoProfile(text: string): FileCoverage[] {
  const files = new Map<string, FileCoverage>();
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() === "" || line.startsWith("mode:")) continue;
    const [, file, id = "", start, end, statements, count] =
      /^(.+):((\d+)\.\d+,(\d+)\.\d+) (\d+) (\d+)\s*$/.exec(line) ?? [];
    if (!file) throw new Error(`line ${at + 1} is not a block`);
    const unit = {
      id,
      start: Number(start),
      end: Number(end),
      weight: Number(statements),
      isCovered: Number(count) > 0,
    };
    files.getOrInsertComputed(file, () => ({ file, units: [] })).units.push(unit);
  }
  return [...files.values()];
}

function parseCobertura(text: string): FileCoverage[] {
  const root = xmlRoot(text);
  const children = (parent: unknown, list: string, item: string): Record<string, unknown>[] =>
    itemsOf(tableAt(parent, list)[item]).map((child) => tableAt(child));
  // With several source roots, the report does not say which one a file is in.
  const sources = itemsOf(tableAt(root.sources).source).map(xmlText);
  const source = sources.length === 1 ? sources[0] : undefined;
  return children(root, "packages", "package")
    .flatMap((each) => children(each, "classes", "class"))
    .map((each) => {
      const file = String(each["@filename"]);
      const units = children(each, "lines", "line").map((line) => lineUnit(line["@number"], line["@hits"]));
      return { file: source && !/^(?:[A-Za-z]:)?[\\/]/.test(file) ? `${source}/${file}` : file, units };
    });
}

function parseCoveragePy(text: string): FileCoverage[] {
  return Object.entries(tableAt(JSON.parse(text), "files")).map(([file, entry]) => {
    const { executed_lines, missing_lines } = tableAt(entry);
    const units = [
      ...itemsOf(executed_lines).map((line) => lineUnit(line, 1)),
      ...itemsOf(missing_lines).map((line) => lineUnit(line, 0)),
    ];
    return { file, units };
  });
}

const FORMATS: [name: string, sign: RegExp, parse: (text: string) => FileCoverage[]][] = [
  ["Go", /^\s*mode: (?:set|count|atomic)\b/, parseGoProfile],
  ["Cobertura", /<coverage\b[^>]*\bline-rate=/, parseCobertura],
  ["coverage.py", /^\s*\{.*"(?:branch_coverage|executed_lines)"/s, parseCoveragePy],
  ["lcov", /^(?:(?:TN:|#).*\n|\s)*SF:/, parseLcov],
];

const HEAD_LENGTH = 4000;

export function parseCoverage(text: string): Parsed<FileCoverage> | undefined {
  const [format, , parse] = FORMATS.find(([, sign]) => sign.test(text.slice(0, HEAD_LENGTH))) ?? [];
  return format && parse ? { format, entries: parse(text) } : undefined;
}
