import { LensError } from "./errors.ts";
import { estimateTokens } from "./tokens.ts";

/**
 * A cursor is a position plus a checksum of it and `binding`, so any process can serve it or tell that it is outdated.
 */
export function makeCursor(position: number, binding: string): string {
  return `${position.toString(36)}.${Bun.hash(`${position}\0${binding}`).toString(36)}`;
}

/**
 * The position in a cursor that was made with the same `binding`; 0 when there is no cursor. A binding may depend on
 * the position, as when it covers only the items served so far.
 */
export function readCursor(cursor: string | undefined, binding: string | ((position: number) => string)): number {
  if (cursor === undefined) return 0;
  const position = Number.parseInt(cursor, 36);
  if (position >= 0 && cursor === makeCursor(position, typeof binding === "string" ? binding : binding(position)))
    return position;
  throw new LensError(
    "The cursor does not fit: it was altered, the other arguments differ, or the data changed. Call again without cursor.",
  );
}

export interface PageRequest<Item> {
  cursor: string | undefined;
  /** The arguments that chose the items. The cursor is bound to these and to the items. */
  boundTo: unknown;
  /** What the cursor is bound to in place of the items, when those are costly to serialise or hold live values. */
  source?: unknown;
  maxItems?: number;
  maxTokens?: number;
  /** An item as the reply will show it, when that is not its JSON. */
  shown?: (item: Item) => string;
}

export interface Page<Item> {
  items: Item[];
  total: number;
  truncated: boolean;
  next_cursor?: string;
}

/** Cuts a list at a whole item. A page always holds at least one, so paging always ends. */
export function pageOf<Item>(all: readonly Item[], request: PageRequest<Item>): Page<Item> {
  const { cursor, maxItems = Infinity, maxTokens = Infinity, shown = JSON.stringify } = request;
  const binding = (): string => JSON.stringify([request.boundTo, request.source ?? all]);
  const start = cursor === undefined ? 0 : readCursor(cursor, binding());
  const items: Item[] = [];
  let tokens = 0;
  for (const item of all.slice(start, start + maxItems)) {
    if (maxTokens !== Infinity) tokens += estimateTokens(shown(item)) + 1;
    if (tokens > maxTokens && items.length > 0) break;
    items.push(item);
  }
  const end = start + items.length;
  if (end >= all.length) return { items, total: all.length, truncated: false };
  return { items, total: all.length, truncated: true, next_cursor: makeCursor(end, binding()) };
}
