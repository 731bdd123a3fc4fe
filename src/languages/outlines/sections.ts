import { blanking, STRING, TRIPLE_QUOTED } from "../shared/bare-code.ts";
import type { DefinitionKind } from "../shared/facts.ts";
import { oneLine } from "../shared/source-text.ts";
import type { Entry } from "./entries.ts";

/** The pattern's first group names an entry of kind `outer`, and its second one of kind `inner`. */
function entriesOf(
  text: string,
  pattern: RegExp,
  outer: DefinitionKind,
  inner: DefinitionKind,
  innerDepth: number,
): Entry[] {
  return [...text.matchAll(pattern)].map(({ 1: first, 2: second = "", index: offset }) =>
    first
      ? { name: first.trim(), kind: outer, offset, depth: 0 }
      : { name: second, kind: inner, offset, depth: innerDepth },
  );
}

export const toml = (text: string): Entry[] =>
  entriesOf(
    blanking(TRIPLE_QUOTED)(text),
    /^[ \t]*(?:\[\[?([^[\]\n,]+)\]\]?[ \t]*(?:#.*)?$|([\w."-]+)[ \t]*=)/gm,
    "table",
    "field",
    1,
  );

export const makefile = (text: string): Entry[] =>
  entriesOf(
    text,
    /^(?:(?!\.[A-Z_]+ *:)([^\s:#=][^:#=\n]*)::?(?![:=])|(?:export |override |define )?([\w.-]+)[ \t]*[:?+!]*=)/gm,
    "function",
    "variable",
    0,
  );

export const dockerfile = (text: string): Entry[] =>
  entriesOf(text, /^FROM +(?:.* )?(\S+) *$|^(?:ARG|ENV) +(\w+)/gim, "module", "variable", 1);

export function css(text: string): Entry[] {
  const code = blanking(String.raw`/\*[^]*?\*/`, STRING, String.raw`(?<![^\s])//.*`, String.raw`[#@]\{[^{}]*\}`)(text);
  const [entries, open]: [Entry[], Entry[]] = [[], []];
  for (const { 1: head = "", 2: mark, index } of code.matchAll(/([^{};]*)([{};]|$)/g)) {
    const [offset, end] = [index + head.length - head.trimStart().length, index + head.length];
    if (mark === "}") Object.assign(open.pop() ?? {}, { end: end + 1 });
    if (mark !== "{") continue;
    const entry: Entry = { name: oneLine(text.slice(offset, end)), kind: "class", offset, depth: open.length };
    entries.push(entry);
    open.push(entry);
  }
  return entries;
}
