import { LENS, output } from "../bench/harness.ts";

export type Row = [kind: string, name: string, role: string, project: string, file: string, line: number, end: number];

/** Every row that the executable's `endpoints` gives for a checkout. */
export function endpointRows(root: string, args: object = {}): Row[] {
  const rows: Row[] = [];
  let cursor: string | undefined;
  do {
    const page = JSON.parse(
      output([LENS, "call", "endpoints", JSON.stringify({ ...args, limit: 500, cursor }), "--root", root]),
    );
    // A cold index may take more than one call.
    if (/Call again/.test(page.partial ?? "")) return endpointRows(root, args);
    rows.push(...page.rows);
    cursor = page.next_cursor;
  } while (cursor);
  return rows;
}
