import { printable } from "../../base/text.ts";
import { SHORT_SHA_LENGTH } from "../../git/storage/format.ts";
import type { TextPage } from "../../git/text-pages.ts";
import { type List, renderRest } from "../framework/replies.ts";

const DAY_LENGTH = "2025-01-31".length;

export interface StatusData extends List {
  branch: string | null;
  upstream: string | null;
  ahead_behind: [ahead: number, behind: number] | null;
  operation: string | null;
  /** From each renamed path to its old one. */
  renamed_from?: Record<string, string>;
}

export type GitData = StatusData | List | TextPage;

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

/** Each commit once, with all of its lines. */
function blameLines(list: List): string[] {
  const byCommit = Map.groupBy(briefRows(list), ([, , ...commit]) => commit.filter(Boolean).join(" "));
  return Array.from(
    byCommit,
    ([commit, rows]) =>
      `${commit}: ${rows.map(([start, end]) => (start === end ? start : `${start}-${end}`)).join(",")}`,
  );
}

function listLines(list: List, action: string): string[] {
  if ("branch" in list) return [statusHeading(list as StatusData), ...statusLines(list as StatusData)];
  if (action === "blame") return blameLines(list);
  if (action === "refs") return briefRows(list).map(([name = "", sha]) => `${name.replace(/^refs\//, "")} ${sha}`);
  return briefRows(list).map(([sha, date, author, subject]) => `${sha} ${date} ${author}: ${subject}`);
}

export function renderGit(data: GitData, action: string): string {
  if ("text" in data) {
    if (!data.truncated) return data.text === "" && action === "diff" ? "No changes." : data.text;
    return `${data.text}${data.text.endsWith("\n") ? "" : "\n"}[truncated; more with cursor "${data.next_cursor}"]`;
  }
  const none = data.rows.length === 0 ? [action === "status" ? "No changes to show." : "None."] : [];
  // A name with a line break in it must not pass for another row.
  return [...listLines(data, action).map(printable), ...none, ...renderRest(data)].join("\n");
}
