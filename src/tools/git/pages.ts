// What the actions share: their budget, and how a list is cut into pages.

import type { Job } from "../../base/job.ts";
import { makeCursor, pageOf, readCursor } from "../../base/paging.ts";
import { estimateTokens } from "../../base/tokens.ts";
import type { History } from "../../git/project-history.ts";
import type { Versions } from "../../history/versions.ts";
import type { Project } from "../../workspace/project.ts";
import type { Call } from "../framework/define.ts";
import type { Cell, List } from "../framework/replies.ts";
import type { GitArguments } from "../git.ts";

/** Of the reply budget, what is left after the estimate's error, the cursor and a `partial`. */
const USABLE_SHARE = 0.78;
const MOST_TOKENS_PER_CHARACTER = 4;

export function tokenBudget(job: Job, { limit, max_tokens }: GitArguments): number {
  return (max_tokens ?? (limit === undefined ? job.limits.reply_tokens : Infinity)) * USABLE_SHARE;
}

/** Counts rows against a budget. They are not estimated while they would fit even at their worst. */
export class RowBudget {
  private waiting: string[] = [];
  private worst = 0;

  constructor(private tokens: number) {}

  admits(row: Cell[]): boolean {
    if (this.tokens === Infinity) return true;
    const text = JSON.stringify(row);
    this.waiting.push(text);
    this.worst += text.length * MOST_TOKENS_PER_CHARACTER;
    if (this.worst <= this.tokens) return true;
    for (const each of this.waiting) this.tokens -= estimateTokens(each) + 1;
    this.waiting = [];
    this.worst = 0;
    return this.tokens >= 0;
  }
}

/** One page of a list whose rows are made only as far as the page reaches. */
export function pageOfRows<Item>(
  job: Job,
  args: GitArguments,
  list: {
    fields: string[];
    items: Item[];
    start: number;
    binding: string;
    rowOf(item: Item): Cell[];
    shown?(row: Cell[]): string;
  },
): List {
  const { fields, items, start, binding } = list;
  const made = new Map<Item, Cell[]>();
  const rowOf = (item: Item): Cell[] => made.getOrInsertComputed(item, list.rowOf);
  const shown = (item: Item): string => (list.shown ?? JSON.stringify)(rowOf(item));
  const budget = { maxItems: args.limit, maxTokens: tokenBudget(job, args), shown };
  const rows = pageOf(items.slice(start), { ...budget, cursor: undefined, boundTo: null, source: "" }).items.map(rowOf);
  const truncated = start + rows.length < items.length;
  return {
    fields,
    rows,
    total: items.length,
    truncated,
    next_cursor: truncated ? makeCursor(start + rows.length, binding) : undefined,
  };
}

/** Where a page starts, and what its cursors are bound to: the question, and the `source` of the answer. */
export function positionOf(
  args: GitArguments,
  source: unknown,
  firstRow = args.offset ?? 1,
): { start: number; binding: string } {
  const binding = JSON.stringify([{ ...args, cursor: null, limit: null, max_tokens: null }, source]);
  return { start: args.cursor === undefined ? firstRow - 1 : readCursor(args.cursor, binding), binding };
}

export function noteShallow(job: Job, { repo }: History): void {
  if (repo.isShallow) job.omit("This is a shallow clone: history before its oldest commit is not here.");
}

/** A call about one project. */
export interface Subject extends Call {
  project: Project;
  history: History;
}

/** Loads the parser's side, which most actions do without. */
export async function versionsOf({ job, workspace, project, history }: Subject): Promise<Versions> {
  return new (await import("../../history/versions.ts")).Versions(job, workspace, project, history);
}
