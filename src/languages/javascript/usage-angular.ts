// What `@Component({ selector, template })` says of its class.
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, unwritten } from "../shared/usage-builder.ts";
import { type ExprId, NONE, type ScopeId, SPREAD } from "../shared/usage-form.ts";
import { statementsIn, TAG } from "./angular-markup.ts";

/** A string; a name, with the dot before it and the colon that makes it a key; or a bracket. */
const TOKEN = /"[^"]*"|'[^']*'|(?:([?!]?\.)\s*)?([A-Za-z_$][\w$]*)(?<!\d\.\w+)((?<=[{,]\s*[\w$]+)\s*:)?|[()[\]]/g;

const linesIn = (text: string, end: number): number => text.slice(0, end).split("\n").length - 1;

/** A template is a string to the grammar, so its chains of names, calls and subscripts are read from the text. */
function readChains(code: string, firstLine: number, b: Builder): ExprId {
  const open: ExprId[] = [];
  let [value, end] = [NONE, 0];
  for (const { 0: token, 1: dot, 2: text, 3: colon, index } of code.matchAll(TOKEN)) {
    const word = text && !colon ? { text, line: firstLine + linesIn(code, index) } : undefined;
    const before = index === end ? value : NONE;
    end = index + token.length;
    if (token === "(" || token === "[") {
      open.push(
        before === NONE ? NONE : token === "(" ? b.invoke("call", before, [SPREAD]) : b.derive("index", before),
      );
      value = NONE;
    } else if (token === ")" || token === "]") {
      const made = open.pop() ?? NONE;
      if (made !== NONE) value = made;
    } else value = dot ? b.member(value, word) : text === "this" ? b.receiver : b.name(word);
  }
  return value;
}

function readTemplate({ text, line }: Syntax, b: Builder): void {
  for (const [offset, code] of statementsIn(text)) {
    const first = line + linesIn(text, offset);
    const [, item, items] = /^var\[(\w+)\]=(.*)/s.exec(code) ?? [];
    if (code.startsWith(TAG)) b.invoke("call", b.name({ text: code.split('"')[1] ?? "", line: first }), [SPREAD]);
    else if (item && items) b.local(unwritten(item), { values: [b.derive("element", readChains(items, first, b))] });
    else readChains(code, first, b);
  }
}

/** `decorated` holds the decorators: the class, or the `export` before it. A selector is another name for the class. */
export function readComponent(decorated: Syntax, name: Syntax | undefined, exports: () => ScopeId, b: Builder): void {
  const call = decorated.fields("decorator").find(({ first }) => first?.first?.text === "Component")?.first;
  if (!call || !name) return;
  for (const pair of call.list("arguments")[0]?.all("pair") ?? []) {
    const [key, value] = [pair.first?.text, pair.field("value")];
    if (value?.type !== "string" && value?.type !== "template_string") continue;
    if (key === "template") {
      const self = b.instance(b.name(unwritten(name.text)));
      b.implying(self, () => b.within({ kind: "block" }, () => readTemplate(value, b)));
    } else if (key === "selector") {
      for (const text of value.text
        .slice(1, -1)
        .split(/\s*,\s*/)
        .filter((each) => /^\w+(?:-\w+)+$/.test(each)))
        b.declare({ text, line: value.line }, "import", { values: [b.name(unwritten(name.text))], scope: exports() });
    }
  }
}
