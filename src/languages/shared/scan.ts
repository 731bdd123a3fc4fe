// Definitions by pattern, for languages that are simple enough, or whose grammars fail on everyday code.
import type { Definition, DefinitionKind } from "./facts.ts";
import { Lines, oneLine } from "./source-text.ts";

export interface Form {
  /** Has the flags `d` and `g`, and a group `name`. A group `holder` gives a container that is written with it. */
  pattern: RegExp;
  kind: DefinitionKind;
  /** The kinds that it must stand directly in. */
  within?: DefinitionKind[];
  /** Its members keep their own names. */
  isNamespace?: boolean;
}

/** For each `{`, the offset after its `}`; and how many are open at each offset. */
function bracesOf(code: string): { ends: Map<number, number>; depths: Uint16Array } {
  const [ends, depths, open] = [new Map<number, number>(), new Uint16Array(code.length), [] as number[]];
  for (let at = 0; at < code.length; at++) {
    depths[at] = open.length;
    if (code[at] === "{") open.push(at);
    else if (code[at] === "}") ends.set(open.pop() ?? -1, at + 1);
  }
  return { ends, depths };
}

/** The rest of a head, with what its parentheses hold, and the `{` that may follow on that line or the next. */
const REST_OF_HEAD = /((?:\((?:[^(){};]|\([^(){};]*\))*\)|[^{};\n])*)(\s*\{)?/y;

/** `code` is the text without comments and literals. A definition spans the block that follows its head. */
export function scanForms(text: string, code: string, forms: Form[]): Definition[] {
  const [lines, codeLines, { ends, depths }] = [new Lines(text), new Lines(code), bracesOf(code)];
  const found = forms
    .flatMap((form) =>
      [...code.matchAll(form.pattern)].map((match) => ({ form, match, at: match.indices?.groups?.name?.[0] ?? 0 })),
    )
    .sort((a, b) => a.at - b.at);
  const definitions: Definition[] = [];
  const open: { index: number; end: number; depth: number; prefix: string }[] = [];
  let last = -1;
  for (const { form, match, at } of found) {
    while ((open.at(-1)?.end ?? Infinity) <= at) open.pop();
    const [owner, depth] = [open.at(-1), depths[at] ?? 0];
    const parent = definitions[owner?.index ?? -1];
    if (at === last || (form.within && !(parent && form.within.includes(parent.kind) && depth === owner?.depth)))
      continue;
    last = at;
    const shortName = text.slice(at, match.indices?.groups?.name?.[1]);
    REST_OF_HEAD.lastIndex = at + shortName.length;
    const [whole = "", rest = "", brace] = REST_OF_HEAD.exec(code) ?? [];
    const [headEnd, opening] = [at + shortName.length + rest.length, at + shortName.length + whole.length - 1];
    const end = brace ? (ends.get(opening) ?? code.length) : headEnd;
    let start = lines.lineAt(at);
    while (start > 1 && codeLines.trimmed(start - 1) === "" && lines.trimmed(start - 1) !== "") start--;
    const holder = match.groups?.holder?.replaceAll("::", ".");
    const name = (owner?.prefix ?? "") + (holder ?? "") + shortName;
    const signature = oneLine(text.slice(match.index, headEnd));
    const kind = form.kind === "function" && parent && /class|interface|enum/.test(parent.kind) ? "method" : form.kind;
    const exported = !/\bprivate\b/.test(signature);
    definitions.push({
      name,
      shortName,
      kind,
      line: lines.lineAt(at),
      start,
      end: lines.lastLineBefore(end),
      signature,
      parent: owner?.index ?? -1,
      exported,
    });
    if (brace)
      open.push({
        index: definitions.length - 1,
        end,
        depth: depth + 1,
        prefix: form.isNamespace ? "" : `${name.slice(-200)}.`,
      });
  }
  return definitions;
}

/** The parts of a language's record that read it by forms. */
export function scanned(
  bareCode: (text: string) => string,
  forms: Form[],
): { bareCode: typeof bareCode; scan(text: string): Definition[] } {
  return { bareCode, scan: (text) => scanForms(text, bareCode(text), forms) };
}
