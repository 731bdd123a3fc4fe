import { visit } from "jsonc-parser";
import { unquote } from "../shared/names.ts";
import type { Entry } from "./entries.ts";

/** A key, and the mark of a block of text, whose lines may look like keys. */
const YAML_KEY = /^( *(?:- +)*)("[^"\n]*"|'[^'\n]*'|[^\s#"'{[-][^\n]*?) *:(?: +([|>])|(?=\s|$))|^---/gm;

export function yamlKeys(text: string): Entry[] {
  const entries: Entry[] = [];
  let blockDepth = Infinity;
  for (const { 1: indent = "", 2: key, 3: block, index } of text.matchAll(YAML_KEY)) {
    if (indent.length > blockDepth) continue;
    blockDepth = block ? indent.length : Infinity;
    if (key) entries.push({ name: unquote(key), kind: "field", offset: index + indent.length, depth: indent.length });
  }
  return entries;
}

export function jsonKeys(text: string): Entry[] {
  const [entries, holders]: [Entry[], (Entry | undefined)[]] = [[], []];
  let pending: Entry | undefined;
  const onBegin = (): boolean => {
    holders.push(pending);
    pending = undefined;
    return true;
  };
  const end = (entry: Entry | undefined, offset: number): void => {
    if (entry) entry.end = offset + 1;
    pending = undefined;
  };
  const onEnd = (offset: number): void => end(holders.pop(), offset);
  visit(text, {
    onObjectProperty(name, offset) {
      pending = { name, kind: "field", offset, depth: holders.length };
      entries.push(pending);
    },
    onLiteralValue: (_value, offset) => end(pending, offset),
    onObjectBegin: onBegin,
    onArrayBegin: onBegin,
    onObjectEnd: onEnd,
    onArrayEnd: onEnd,
  });
  return entries;
}
