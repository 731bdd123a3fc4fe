// The code in an Angular template, whether that is a file or a string in its component.
import { blank } from "../shared/source-text.ts";
import { afterBrackets } from "../shared/translation.ts";

/** `$tag("app-tab")` stands for an element, whose name is no identifier. */
export const TAG = "$tag";

const BINDING = /\{\{([\s\S]*?)\}\}|(?<=\s)([[(*][\w.()[\]@-]+)="([^"]*)"|@(?:else )?(if|for|switch|case) *(?=\()/g;

function statementFor(written: string, isEvent: boolean): string {
  if (isEvent) return `${written};`;
  // A pipe is named by its decorator, and what follows a semicolon is the directive's own syntax.
  const value = written.replace(/;[\s\S]*|(?<!\|)\|(?!\|)[^)]*|\sas\s+\w+/g, blank);
  const [, item, items] = /^\s*(?:let\s+)?(\w+)\s+of\s([\s\S]*)$/.exec(value) ?? [];
  return item ? `var[${item}]=${items};` : value.trim() ? `(${value});` : "";
}

/** A statement for each binding and each custom element, with its offset. */
export function* statementsIn(template: string): Iterable<[offset: number, code: string]> {
  const markup = template.replace(/<!--[\s\S]*?(?:-->|$)/g, blank);
  for (const { 0: whole, 1: shown, 2: attribute, 3: value, 4: block, index } of markup.matchAll(BINDING)) {
    const open = index + whole.length;
    const written = block ? markup.slice(open + 1, afterBrackets(markup, open) - 1) : (shown ?? value ?? "");
    yield [index, statementFor(written, attribute?.startsWith("(") ?? false)];
  }
  for (const { 1: tag, index } of markup.matchAll(/<([a-z]\w*(?:-\w+)+)(?=[\s/>])/g))
    yield [index, `${TAG}("${tag}");`];
}
