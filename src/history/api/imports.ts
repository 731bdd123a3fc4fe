// What a version of a file imports. The import resolver knows only the files on disk, so this goes by spelling.
import type { ParsedFile } from "../../symbols/in-file.ts";

const INDEX_FILE = /(?:^|\/)(?:__init__|index|mod|lib)$/;

/** A path as an import names it: without its extension, and the folder for a folder's own file. */
export const stemOf = (path: string): string => path.replace(/(?:\.d)?\.\w+$/, "").replace(INDEX_FILE, "");

const statementsByFile = new WeakMap<ParsedFile, string>();

/** A file's import and re-export statements, on one line. */
function statementsOf({ text, content }: ParsedFile): string {
  const lines = text.split("\n");
  const statements = (content.facts?.imports ?? []).map(({ line }) => {
    let [first, last] = [line - 1, line - 1];
    while (first > 0 && /^(?:\s|\})/.test(lines[first] ?? "") && !/\b(?:import|export|use)\b/.test(lines[first] ?? ""))
      first--;
    while (/[({,\\]\s*$/.test(lines[last] ?? "")) last++;
    return lines.slice(first, last + 1).join(" ");
  });
  return [...new Set(statements)].join(" ");
}

export function namesImportedBy(file: ParsedFile): Set<string> {
  return new Set(statementsByFile.getOrInsertComputed(file, statementsOf).match(/[\p{L}\p{N}_$]+/gu));
}

export interface Origin {
  /** What it is called where it is defined. */
  name: string;
  /** Whether a file may be the one that it is imported from. Undefined when no import lists it. */
  isFrom?(path: string): boolean;
}

export function originOf(file: ParsedFile, localName: string): Origin {
  const text = statementsByFile.getOrInsertComputed(file, statementsOf);
  const name = new RegExp(String.raw`\b(\w+) as ${RegExp.escape(localName)}\b`).exec(text)?.[1] ?? localName;
  const source = file.content.facts?.imports.find(({ members }) =>
    members?.some((each) => each.endsWith(`.${name}`)),
  )?.source;
  if (source === undefined) return { name };
  const tail = `/${source.split(/[./]/).filter(Boolean).join("/")}`;
  return { name, isFrom: (path) => `/${stemOf(path)}`.endsWith(tail) };
}
