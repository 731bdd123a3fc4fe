// The whole text of a declaration. The index keeps one bounded line of it, and a change may lie in the rest.
import type { Grammar } from "../../languages/language.ts";
import { type Definition, isCallable } from "../../languages/shared/facts.ts";

/** A quote that a word follows closes nothing: it opens a second lifetime or label. */
const STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'(?!\w)|\x60[^\x60]*\x60`;
const BRACKET_OR_LINE_END = new RegExp(String.raw`${STRING}|[()[\]{}\n]`, "g");
const SPACE = new RegExp(String.raw`(${STRING})|([([<])[ \t]*\n\s*|,?[ \t]*\n\s*([)\]>])`, "g");
const MAX_HEADER_LINES = 400;

function withoutComments(text: string, { line, block }: Grammar["comments"]): string {
  const comments = line.map((marker) => String.raw`(?<!\S)${RegExp.escape(marker)}.*`);
  if (block) comments.push(String.raw`${RegExp.escape(block[0])}[\s\S]*?${RegExp.escape(block[1])}`);
  return text.replace(new RegExp([`(${STRING})`, ...comments].join("|"), "g"), "$1");
}

/** Up to the body: the first line end outside brackets, or the brace that the body opens with. */
function headerOf(code: string): string {
  let depth = 0;
  let brace = 0;
  for (const { 0: mark, index } of `${code}\n`.matchAll(BRACKET_OR_LINE_END)) {
    if (mark === "{" && depth === 0) {
      if (/^\{[ \t]*\n/.test(code.slice(index, index + 80))) return code.slice(0, index);
      brace = index;
    }
    if ("([{".includes(mark)) depth++;
    else if (")]}".includes(mark)) depth--;
    else if (mark === "\n" && depth <= 0) return code.slice(0, brace > 0 && code[index - 1] === "}" ? brace : index);
  }
  return code;
}

function joined(code: string): string {
  return code
    .replace(SPACE, "$1$2$3")
    .replace(/\s+/g, " ")
    .replace(/ ?(?:[:;]|: \.\.\.|=>)? ?$/, "")
    .trim();
}

/** On one line, without comments and without a body. `hasMembers` says that other definitions lie inside it. */
export function wholeSignature(
  lines: readonly string[],
  definition: Definition,
  comments: Grammar["comments"] | undefined,
  hasMembers: boolean,
): string {
  const { signature, line, end, kind } = definition;
  const isBodiless = !hasMembers && !isCallable(definition) && !["class", "interface", "enum"].includes(kind);
  if (!comments || !(signature.endsWith("…") || (isBodiless && end > line))) return signature;
  const last = isBodiless ? end : Math.min(end, line + MAX_HEADER_LINES);
  const code = withoutComments(lines.slice(line - 1, last).join("\n"), comments);
  return joined(isBodiless ? code : headerOf(code));
}
