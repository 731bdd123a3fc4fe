// The rules that say whether a program written against one build still works with the next.

/** From best to worst. */
export const VERDICTS = ["equal", "compatible", "different data", "broken"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Difference {
  verdict: Exclude<Verdict, "equal">;
  detail: string;
}

export type Reply = { data: unknown } | { error: string };

/** The part of JSON Schema that the tools use. Commands are described in it too. */
export interface Schema {
  type?: string;
  enum?: unknown[];
  default?: unknown;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  [keyword: string]: unknown;
}

type Fields = Record<string, unknown>;

const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems"];
const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];
/** Keys that a reply has or lacks depending on what was found. */
const CONDITIONAL_KEYS = new Set(["partial", "next_cursor", "candidates", "match", "calls", "cut_from", "annotations"]);
const SHOWN_CHARS = 160;

export function verdictOf(differences: Difference[]): Verdict {
  return VERDICTS.findLast((verdict) => differences.some((one) => one.verdict === verdict)) ?? "equal";
}

function changed(verdict: Difference["verdict"], path: string, before: unknown, after: unknown): Difference[] {
  const [was, is] = [JSON.stringify(before) ?? "absent", JSON.stringify(after) ?? "absent"];
  let shared = 0;
  while (shared < was.length && was[shared] === is[shared]) shared++;
  const start = Math.max(0, shared - SHOWN_CHARS / 2);
  const shown = (text: string): string => `${start > 0 ? "…" : ""}${text.slice(start, start + SHOWN_CHARS)}`;
  return [{ verdict, detail: `${path} was ${shown(was)} and is ${shown(is)}` }];
}

/** Everything that `before` accepts must still be accepted, and mean the same. Descriptions are free to change. */
export function compareSchemas(before: Schema | undefined, after: Schema | undefined, path: string): Difference[] {
  if (!before) return after ? [{ verdict: "compatible", detail: `${path} is new` }] : [];
  if (!after) return [{ verdict: "broken", detail: `${path} is gone` }];
  const keyword = (name: string, isLooser: boolean): Difference[] =>
    Bun.deepEquals(before[name], after[name])
      ? []
      : changed(isLooser ? "compatible" : "broken", `${path}: ${name}`, before[name], after[name]);
  const bound = (name: string, sign: number): Difference[] =>
    keyword(name, after[name] === undefined || sign * (Number(after[name]) - Number(before[name])) > 0);
  const names = new Set(Object.keys({ ...before.properties, ...after.properties }));
  return [
    ...keyword("type", before.type === "integer" && after.type === "number"),
    ...keyword("default", before.default === undefined),
    ...keyword("pattern", after.pattern === undefined),
    ...keyword("readOnlyHint", false),
    ...keyword("enum", !after.enum || Boolean(before.enum?.every((value) => after.enum?.includes(value)))),
    ...keyword("required", !after.required?.some((name) => !before.required?.includes(name))),
    ...LOWER_BOUNDS.flatMap((name) => bound(name, -1)),
    ...UPPER_BOUNDS.flatMap((name) => bound(name, 1)),
    ...compareSchemas(before.items, after.items, `${path}[]`),
    ...[...names].flatMap((name) =>
      compareSchemas(before.properties?.[name], after.properties?.[name], `${path} ${name}`),
    ),
  ];
}

export function compareReplies(before: Reply, after: Reply): Difference[] {
  if ("data" in before && "data" in after) return compareValues(before.data, after.data, "data");
  if (Bun.deepEquals(before, after)) return [];
  return changed("data" in before ? "broken" : "different data", "the reply", before, after);
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

function compareValues(before: unknown, after: unknown, path: string): Difference[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  if (before === null || after === null) return changed("different data", path, before, after);
  if (typeOf(before) !== typeOf(after)) return changed("broken", path, before, after);
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length)
    return before.flatMap((item, at) => compareValues(item, after[at], `${path}[${at}]`));
  if (typeOf(before) === "object") return compareObjects(before as Fields, after as Fields, path);
  return changed("different data", path, before, after);
}

function compareObjects(before: Fields, after: Fields, path: string): Difference[] {
  const fixedKeys = (object: Fields): string[] => Object.keys(object).filter((key) => !CONDITIONAL_KEYS.has(key));
  const keys = compareKeys(fixedKeys(before), fixedKeys(after), `${path}'s keys`);
  const values = Object.keys({ ...before, ...after }).flatMap((key) => {
    const [was, is, at] = [before[key], after[key], `${path}.${key}`];
    if (was === undefined || is === undefined)
      return CONDITIONAL_KEYS.has(key) ? changed("different data", at, was, is) : [];
    if (!Array.isArray(was) || !Array.isArray(is) || Bun.deepEquals(was, is)) return compareValues(was, is, at);
    if (key === "fields") return compareColumns(was, is, at);
    if (key === "rows") return compareRows(was, is, at);
    if (key === "sections") return compareSections(was, is, at);
    if (key === "partial" && was.length === is.length) return changed("compatible", at, was, is);
    return compareValues(was, is, at);
  });
  return [...keys, ...values];
}

/** An object may gain keys anywhere, but not lose one. */
function compareKeys(before: string[], after: string[], path: string): Difference[] {
  if (Bun.deepEquals(before, after)) return [];
  const kept = after.filter((key) => before.includes(key));
  if (kept.length < before.length) return changed("broken", path, before, after);
  return changed(Bun.deepEquals(kept, before) ? "compatible" : "different data", path, before, after);
}

/** Rows are read by position, so columns may be added at the end, but not removed or moved. */
function compareColumns(before: string[], after: string[], path: string): Difference[] {
  if (Bun.deepEquals(before, after)) return [];
  return changed(before.every((name, at) => after[at] === name) ? "compatible" : "broken", path, before, after);
}

/** Compares the columns that `before` has. A column is broken when none of its values has a type that it had. */
function compareRows(before: unknown[][], after: unknown[][], path: string): Difference[] {
  const width = before[0]?.length ?? 0;
  const typesIn = (rows: unknown[][], column: number): Set<string> =>
    new Set(rows.map((row) => typeOf(row[column])).filter((type) => type !== "null"));
  for (let column = 0; column < width; column++) {
    const [was, is] = [typesIn(before, column), typesIn(after, column)];
    if (was.size > 0 && is.size > 0 && was.isDisjointFrom(is))
      return changed("broken", `the type of column ${column} of ${path}`, [...was], [...is]);
  }
  for (let at = 0; at < Math.max(before.length, after.length); at++) {
    if (!before[at] || !Bun.deepEquals(before[at], after[at]?.slice(0, width)))
      return changed("different data", `${path}[${at}]`, before[at], after[at]);
  }
  return [];
}

/** A report's sections are found by name, so a new one may stand anywhere. */
function compareSections(before: Fields[], after: Fields[], path: string): Difference[] {
  return [...new Set([...before, ...after].map(({ name }) => name))].flatMap((name): Difference[] => {
    const [was, is] = [before, after].map((sections) => sections.find((section) => section.name === name));
    if (!was) return [{ verdict: "compatible", detail: `${path}.${name} is new` }];
    return is ? compareValues(was, is, `${path}.${name}`) : [{ verdict: "broken", detail: `${path}.${name} is gone` }];
  });
}
