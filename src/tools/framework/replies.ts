// The shapes that replies share.
import type { Job } from "../../base/job.ts";
import { type Page, pageOf } from "../../base/paging.ts";
import { MAX_LIMIT } from "./parameters.ts";

export type Cell = string | number | boolean | null | Cell[];

export interface Table<Row extends Cell[] = Cell[]> {
  fields: string[];
  rows: Row[];
}

export interface List<Row extends Cell[] = Cell[]> extends Table<Row> {
  total: number;
  truncated: boolean;
  next_cursor?: string;
}

export interface Report {
  sections: (Table & { name: string })[];
}

export interface Cut {
  truncated?: boolean;
  total?: number;
  next_cursor?: string;
}

/** The keys that a workspace listing gains when it is truncated. */
export function cutOf({ truncated, total, next_cursor }: Omit<Page<unknown>, "items">): Cut {
  return truncated ? { truncated, total, next_cursor } : {};
}

/** The tokens reserved for a list's keys, its cursor and `partial`. */
const ENVELOPE_TOKENS = 120;

/** One page of rows: `limit` of them if the call gives one, else as many as fit the reply budget. */
export function listOf<Row extends Cell[]>(
  job: Job,
  table: Table<Row>,
  { cursor, limit, ...boundTo }: { cursor?: string; limit?: number },
  shown?: (row: Row) => string,
  leastTokens = 0,
): List<Row> {
  // The estimate may be 15% under the true count.
  const maxTokens =
    limit === undefined ? Math.max(job.limits.reply_tokens * 0.85 - ENVELOPE_TOKENS, leastTokens) : undefined;
  const { items, ...rest } = pageOf(table.rows, { cursor, boundTo, maxItems: limit ?? MAX_LIMIT, maxTokens, shown });
  return { fields: table.fields, rows: items, ...rest };
}

/** The last line of a rendered list, when there is more. */
export function renderRest({ rows, total, truncated, next_cursor }: List): string[] {
  if (!truncated) return [];
  return [`[${rows.length} of ${total}${next_cursor ? `; more with cursor "${next_cursor}"` : ""}]`];
}

export function cellText(cell: Cell): string {
  return Array.isArray(cell) ? cell.map(cellText).join(", ") : String(cell ?? "");
}

export function renderReport({ sections }: Report): string {
  return sections
    .flatMap(({ name, fields, rows }) => [
      `# ${name} (${fields.join(" | ")})`,
      ...rows.map((row) => row.map(cellText).join(" | ")),
    ])
    .join("\n");
}
