import { recall } from "../storage.ts";

/** Any reply may say what it left out. */
export type Reply<Data> = Data & { partial?: string[] };

export interface Table {
  fields: string[];
  rows: unknown[][];
}

export interface List extends Table {
  total?: number;
  truncated?: boolean;
  next_cursor?: string;
}

export interface Rows<Row> {
  rows: Row[];
}

/** The most rows that a tool gives in one page. */
export const PAGE_ROWS = 500;

export class Unauthorized extends Error {}
export class Unreachable extends Error {}

export async function call<Data>(tool: string, args: object, signal?: AbortSignal): Promise<Reply<Data>> {
  const response = await fetch(`/api/${tool}`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      Authorization: `Bearer ${recall("token") ?? ""}`,
      "Lens-Wording": "explorer",
    },
    body: JSON.stringify(args),
    signal,
  }).catch((cause) => {
    throw new Unreachable("The server does not answer. Start it with project-lens serve, then try again.", { cause });
  });
  const body = await response.json();
  if (response.status === 401) throw new Unauthorized("This browser's token is not the server's. Reload to enter it.");
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** Positional rows as objects. */
export function recordsOf<Row>({ fields, rows }: Table): Row[] {
  return rows.map((row) => Object.fromEntries(fields.map((field, at) => [field, row[at]])) as Row);
}

/** A list tool's pages, joined. `onPage` sees each stage. */
export async function callPages<Row>(
  tool: string,
  args: object,
  signal: AbortSignal,
  onPage?: (soFar: Reply<Rows<Row>>) => void,
): Promise<Reply<Rows<Row>>> {
  let joined: Reply<Rows<Row>> = { rows: [] };
  let cursor: string | undefined;
  do {
    const page = await call<List>(tool, { ...args, cursor }, signal);
    const rows = [...joined.rows, ...recordsOf<Row>(page)];
    const partial = [...new Set([...(joined.partial ?? []), ...(page.partial ?? [])])];
    joined = { rows, partial };
    onPage?.(joined);
    cursor = page.next_cursor;
  } while (cursor);
  return joined;
}
