import { tokenWeight } from "../../base/tokens.ts";

export type Cell = string | number | null;

/** One part of a brief. Every row starts with where it comes from. */
export interface Section {
  name: string;
  fields: string[];
  rows: Cell[][];
}

/** The rows, in order, that fit a number of tokens. A long row does not keep out the short ones after it. */
export function fitted(section: Section, tokens: number): { section: Section; tokens: number; dropped: number } {
  let used = tokenWeight(`# ${section.name} (${section.fields.join(" | ")})\n`);
  const rows = section.rows.filter((row) => {
    const cost = tokenWeight(`${row.join(" | ")}\n`);
    if (used + cost > tokens) return false;
    used += cost;
    return true;
  });
  return {
    section: { ...section, rows },
    tokens: rows.length > 0 ? used : 0,
    dropped: section.rows.length - rows.length,
  };
}
