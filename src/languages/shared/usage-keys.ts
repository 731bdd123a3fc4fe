// Records keys, for the languages in which objects are followed through collections.
import type { Builder } from "./usage-builder.ts";
import { type ExprId, NONE } from "./usage-form.ts";

const KEY = /^\S{1,48}$/;
/** A longer list is no tuple, and its positions mean nothing. */
const MAX_TUPLE = 8;
/** A table's entries past these are recorded as unknown. */
const MAX_ENTRIES = 256;

/** A string or a symbol, with its text if that may be a key. */
export const keyLiteral = (type: string, text: string, b: Builder): ExprId =>
  KEY.test(text) ? b.add(["builtin", type, [], text]) : b.builtin(type);

/** A number is a key only where it is written as one: a variable that starts as a number is mostly counted on. */
export const position = (at: number | string, b: Builder): ExprId => keyLiteral("int", String(at), b);

export const indexed = (items: ExprId, key: ExprId, b: Builder): ExprId =>
  items < 0 || key < 0 ? b.derive("index", items) : b.add(["index", items, key]);

/** A scalar holds no object, so its key would only take room. */
function isScalar(value: ExprId, b: Builder): boolean {
  const expr = b.usage.exprs[value];
  return expr?.[0] === "builtin" && expr[2].length === 0;
}

export const keyed = (value: ExprId, key: ExprId, b: Builder): ExprId =>
  key < 0 || isScalar(value, b) ? value : b.add(["keyed", value, key]);

/** Any of the things that a list is written with. */
export const itemsOf = (values: ExprId[], b: Builder): ExprId =>
  b.anyOf(
    values.length > 1 && values.length <= MAX_TUPLE
      ? values.map((value, at) => (isScalar(value, b) ? value : keyed(value, position(at, b), b)))
      : values,
  );

/** The same for a table. */
export const entriesOf = (values: ExprId[], b: Builder): ExprId =>
  b.either(values.length > MAX_ENTRIES ? [...values.slice(0, MAX_ENTRIES), NONE] : values);
