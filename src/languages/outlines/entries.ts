import type { Definition, DefinitionKind } from "../shared/facts.ts";
import { Lines, oneLine } from "../shared/source-text.ts";

/** It runs up to the next entry that is no deeper, unless it has an `end`. */
export interface Entry {
  name: string;
  kind: DefinitionKind;
  offset: number;
  depth: number;
  end?: number;
}

export function nest(entries: Entry[], text: string): Definition[] {
  const lines = new Lines(text);
  const definitions: Definition[] = [];
  const open: { entry: Entry; index: number }[] = [];
  const close = (depth: number, offset: number): void => {
    for (let last = open.at(-1); last && last.entry.depth >= depth; last = open.at(-1)) {
      const definition = definitions[last.index] as Definition;
      definition.end = Math.max(definition.line, lines.lastLineBefore(last.entry.end ?? offset));
      open.pop();
    }
  };
  for (const entry of entries) {
    const { name: shortName, kind, offset, depth } = entry;
    const [line, rest] = [lines.lineAt(offset), text.slice(offset, offset + 200).split("\n", 1)[0] ?? ""];
    close(depth, lines.startOf(line));
    const parent = open.at(-1)?.index ?? -1;
    const name = parent < 0 ? shortName : `${definitions[parent]?.name.slice(-200)}.${shortName}`;
    const signature = oneLine(rest).replace(/\s*[{[,]$/, "");
    open.push({
      entry,
      index:
        definitions.push({ name, shortName, kind, line, start: line, end: line, signature, parent, exported: true }) -
        1,
    });
  }
  close(0, text.length);
  return definitions;
}
