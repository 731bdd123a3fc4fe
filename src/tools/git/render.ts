import { firstFew, printable } from "../../base/text.ts";
import { SHORT_SHA_LENGTH } from "../../git/storage/format.ts";
import type { TextPage } from "../../git/text-pages.ts";
import { type Cell, type List, renderRest, type Table } from "../framework/replies.ts";
import { namedSignature } from "../symbol-rows.ts";
import { wordDiff } from "./word-diff.ts";

const DAY_LENGTH = "2025-01-31".length;

export interface StatusData extends List {
  branch: string | null;
  upstream: string | null;
  ahead_behind: [ahead: number, behind: number] | null;
  operation: string | null;
  /** From each renamed path to its old one. */
  renamed_from?: Record<string, string>;
}

export interface LogData extends List {
  /** False when `total` is only how many commits were seen. */
  is_counted?: false;
  /** From a commit to the file or definition that it renamed, moved or copied. */
  came_from?: Record<string, string>;
  /** From a commit to the first tags that have it; see `firstReleases`. */
  released_in?: Record<string, string[]>;
  /** For each row; see `gistOf`. Only for the text. */
  gists?: string[][];
}

export interface BlameData extends List {
  /** The lines of all the rows. Only for the text. */
  lines?: string[];
}

export interface ApiData extends List {
  used_by?: Table;
  /** Only for the text: the rows that remove one overload of a name. */
  overloads?: number[];
}

/** Only for the text: the definition around each hunk's first change, and the first tags that have the commit. */
export interface PatchData extends TextPage {
  hunks?: (string | null)[];
  releases?: string[];
}

export type GitData = StatusData | LogData | BlameData | ApiData | PatchData;

export const releaseNote = (tags: string[]): string =>
  printable(tags.length > 0 ? `[in ${tags.join(", ")}]` : "[unreleased]");

export function statusHeading({ branch, upstream, ahead_behind, operation }: StatusData): string {
  const [ahead, behind] = ahead_behind ?? [];
  const notes = [upstream && !ahead_behind && "gone", ahead && `ahead ${ahead}`, behind && `behind ${behind}`].filter(
    Boolean,
  );
  const name = branch === "HEAD" ? "HEAD (detached)" : (branch ?? "No commits yet");
  return `## ${name}${upstream ? `...${upstream}` : ""}${notes.length > 0 ? ` [${notes.join(", ")}]` : ""}${operation ? ` (${operation} in progress)` : ""}`;
}

export function statusLines({ rows, renamed_from = {} }: StatusData): string[] {
  return (rows as string[][]).map(
    ([status, path = ""]) => `${status} ${Object.hasOwn(renamed_from, path) ? `${renamed_from[path]} -> ` : ""}${path}`,
  );
}

/** Rows with short hashes, and days for dates. */
export function briefRows({ fields, rows }: List): string[][] {
  const lengths = fields.map((field) =>
    field === "sha" ? SHORT_SHA_LENGTH : field === "date" ? DAY_LENGTH : undefined,
  );
  return rows.map((row) => row.map((cell, column) => String(cell ?? "").slice(0, lengths[column])));
}

/** Without the lines, each commit stands once, with their numbers. */
function blameLines(list: BlameData): string[] {
  const rows = briefRows(list);
  const titleOf = ([, , sha, date, author, subject]: string[]): string =>
    `${[sha, date, author].filter(Boolean).join(" ")}${subject ? `: ${subject}` : ""}`;
  if (!list.lines) {
    const spans = (own: string[][]): string =>
      own.map(([start, end]) => (start === end ? start : `${start}-${end}`)).join(",");
    return Array.from(Map.groupBy(rows, titleOf), ([title, own]) => `${spans(own)} ${title}`);
  }
  const [named, first] = [new Set<unknown>(), Number(rows[0]?.[0])];
  return rows.flatMap((row) => {
    const [start, end, sha] = [Number(row[0]), Number(row[1]), row[2]];
    const title = named.has(sha) ? sha : titleOf(row);
    named.add(sha);
    return [
      `# ${title}`,
      ...(list.lines?.slice(start - first, end - first + 1) ?? []).map((line, at) => `${start + at} ${line}`),
    ];
  });
}

export function apiLine(row: Cell[]): string {
  const [change, , , name = "", before = "", after = ""] = row.map((cell) => String(cell ?? ""));
  if (change === "changed") return `~ ${name}: ${wordDiff(before, after)}`;
  return change === "removed" ? `- ${name}` : `+ ${namedSignature(name, after)}`;
}

function apiLines({ rows, used_by, overloads }: ApiData): string[] {
  const users = Map.groupBy(used_by?.rows ?? [], ([name]) => name);
  return rows.flatMap((row, at) => {
    const places = (row[0] === "added" ? [] : (users.get(row[3]) ?? [])).map(
      ([, project, file, line]) => `${project} ${file}:${line}`,
    );
    return [
      ...(row[1] === rows[at - 1]?.[1] ? [] : [String(row[1])]),
      overloads?.includes(at) ? `${apiLine(row)}, only the overload ${row[4]}` : apiLine(row),
      ...(places.length > 0 ? [`  used by ${firstFew(places)}`] : []),
    ];
  });
}

function logLines(list: LogData): string[] {
  return briefRows(list).flatMap((row, at) => {
    const sha = String(list.rows[at]?.at(-4));
    const [origin, tags] = [list.came_from?.[sha], list.released_in?.[sha]];
    const isRepeat =
      tags && tags.length > 2 && `${tags}` === `${list.released_in?.[String(list.rows[at - 1]?.at(-4))]}`;
    const released = tags ? ` ${isRepeat ? "[in the same]" : releaseNote(tags)}` : "";
    return [
      `${row.slice(0, -1).join(" ")}: ${row.at(-1)}${origin ? ` (from ${origin})` : ""}${released}`,
      ...(list.gists?.[at] ?? []).map((line) => `  ${line}`),
    ];
  });
}

function listLines(list: List, action: string): string[] {
  if ("branch" in list) return [statusHeading(list as StatusData), ...statusLines(list as StatusData)];
  if (action === "status")
    return list.rows.flatMap(([project, status, path], at) => [
      ...(project === list.rows[at - 1]?.[0] ? [] : [`# ${project}`]),
      `${status} ${path}`,
    ]);
  if (action === "blame") return blameLines(list);
  if (action === "api") return apiLines(list);
  if (action === "refs")
    return briefRows(list).map((row) =>
      row
        .join(" ")
        .replace(/^refs\//, "")
        .trimEnd(),
    );
  return logLines(list);
}

export function renderGit(data: GitData, action: string, isUnfinished = false): string {
  if ("text" in data) {
    let nth = 0;
    const named = (heading: string, ranges: string): string => {
      const name = data.hunks?.[nth++];
      return name ? `${ranges} ${printable(name)}` : heading;
    };
    const patch = data.hunks ? data.text.replace(/(?<=^|\n)(@@ -\d\S* \+\d\S* @@)[^\n]*/g, named) : data.text;
    const text = patch.replace(/^Date: .*/m, (line) =>
      data.releases ? `${line} ${releaseNote(data.releases)}` : line,
    );
    if (!data.truncated) return text === "" && action === "diff" ? "No changes." : text;
    return `${text}${text.endsWith("\n") ? "" : "\n"}[truncated; more with cursor "${data.next_cursor}"]`;
  }
  const none = data.rows.length === 0 && !isUnfinished ? [action === "status" ? "No changes to show." : "None."] : [];
  const rest = "is_counted" in data ? [`[more with cursor "${data.next_cursor}"]`] : renderRest(data);
  // A name with a line break in it must not pass for another row.
  return [...listLines(data, action).map(printable), ...none, ...rest].join("\n");
}
