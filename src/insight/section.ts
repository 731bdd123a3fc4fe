import type { Job } from "../base/job.ts";

export type Row = (string | number | null)[];

export interface Section {
  name: string;
  fields: string[];
  rows: Row[];
}

/** What a caller may ask of any topic. */
export interface Request {
  /** The maximum number of rows in a section. */
  limit?: number;
  since?: string;
}

const DEFAULT_ROWS = 15;

/** The first rows of each section; `partial` says where there are more. */
export function topRows(job: Job, given: number | undefined, sections: Section[]): Section[] {
  const limit = given ?? DEFAULT_ROWS;
  const cuts = sections.filter(({ rows }) => rows.length > limit).map(({ name, rows }) => `${rows.length} ${name}`);
  if (cuts.length > 0)
    job.omit(`Shown are the first ${limit} of ${cuts.join(", ")}; raise limit or give relative_path.`);
  return sections.map((section) => ({ ...section, rows: section.rows.slice(0, limit) }));
}

/** Each key with the sum of its items' weights, largest first. */
export function tally<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string | undefined,
  weightOf: (item: Item) => number = () => 1,
): [key: string, total: number][] {
  const totals = new Map<string, number>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) totals.set(key, (totals.get(key) ?? 0) + weightOf(item));
  }
  return [...totals].sort((a, b) => b[1] - a[1]);
}

export function sum(values: Iterable<number>): number {
  return Iterator.from(values).reduce((total, value) => total + value, 0);
}
