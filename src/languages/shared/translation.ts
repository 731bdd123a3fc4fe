import { fileNameOf } from "../../base/paths.ts";
import { Lines } from "./source-text.ts";

/** Code in another language for a template or a notebook. Each piece lands on the line that it came from. */
export class Translation {
  private readonly pieces: [offset: number, code: string][] = [];

  constructor(private readonly source: string) {}

  put(offset: number, code: string): void {
    this.pieces.push([offset, code]);
  }

  toString(): string {
    const lines = new Lines(this.source);
    let [text, line] = ["", 1];
    for (const [offset, code] of this.pieces.toSorted((a, b) => a[0] - b[0])) {
      const gap = Math.max(0, lines.lineAt(offset) - line);
      text += "\n".repeat(gap) + code;
      line += gap + code.split("\n").length - 1;
    }
    return text;
  }
}

export const pascalCase = (name: string): string =>
  name.replace(/(?:^|[^\p{L}\d$]+)(.?)/gu, (_, first) => first.toUpperCase()).replace(/^(?=\d|$)/, "_");

/** `todo-list.vue` defines `TodoList`. */
export const componentNameOf = (path: string): string => pascalCase(fileNameOf(path).replace(/\.[^.]*$/, ""));

const PAIRS: Record<string, string> = { "(": ")", "{": "}", "[": "]" };

/** The offset after the bracket that closes the one at `start`, or the end of the text. */
export function afterBrackets(text: string, start: number): number {
  const open = text[start] ?? "";
  const token = /"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'|[(){}[\]]/g;
  token.lastIndex = start;
  for (let depth = 0, found = token.exec(text); found; found = token.exec(text)) {
    if (found[0] === open) depth++;
    else if (found[0] === PAIRS[open] && --depth === 0) return token.lastIndex;
  }
  return text.length;
}
