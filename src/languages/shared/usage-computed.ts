// Calls of a method whose name is put together from a fixed start and a value, as parsers and visitors do.
import type { Syntax } from "./syntax-tree.ts";
import { type Builder, unwritten } from "./usage-builder.ts";
import { type ExprId, NONE } from "./usage-form.ts";

/** A shorter start, or one that more methods have, says too little about which is called. */
const SHORTEST_PREFIX = 3;
const MAX_METHODS = 64;

const methodNames = new WeakMap<Builder, string[]>();

/**
 * Hands arguments to each of the file's methods whose name has the prefix, and gives any of their results. No line is a
 * caller by this. `definition` is a global pattern that captures the name of a method.
 */
export function callByPrefix(prefix: string, args: ExprId[], definition: RegExp, node: Syntax, b: Builder): ExprId {
  if (prefix.length < SHORTEST_PREFIX) return NONE;
  const all = methodNames.getOrInsertComputed(b, () => [
    ...new Set(Array.from(node.slice(0, Infinity).matchAll(definition), ([, name = ""]) => name)),
  ]);
  const fitting = all.filter((name) => name.startsWith(prefix) && name !== prefix);
  if (fitting.length > MAX_METHODS) return NONE;
  // A subclass may have more of them.
  return b.either([...fitting.map((name) => b.invoke("call", b.member(b.receiver, unwritten(name)), args)), NONE]);
}
