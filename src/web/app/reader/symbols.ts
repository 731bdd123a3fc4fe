import type { DefinitionKind } from "../../../languages/shared/facts.ts";
import type { ProjectEntry } from "../../protocol.ts";
import { callPages, PAGE_ROWS, type Reply } from "../api/client.ts";
import { type Loaded, useLoad } from "../api/use-load.ts";
import { useExplorer } from "../session.ts";

interface OutlineRow {
  line: number;
  end: number;
  kind: DefinitionKind;
  name: string;
  signature: string;
}

export interface FileSymbol extends OutlineRow {
  /** Without the name of the definition that it is written in. */
  ownName: string;
  depth: number;
}

export type Outline = Reply<{ symbols: FileSymbol[] }>;

function nested(rows: OutlineRow[]): FileSymbol[] {
  let enclosing: OutlineRow[] = [];
  return rows
    .toSorted((a, b) => a.line - b.line)
    .map((row) => {
      enclosing = enclosing.filter(({ line, end }) => end >= row.end && end > line);
      const prefix = `${enclosing.at(-1)?.name}.`;
      const ownName = row.name.startsWith(prefix) ? row.name.slice(prefix.length) : row.name;
      return { ...row, ownName, depth: enclosing.push(row) - 1 };
    });
}

export function useOutline(project: ProjectEntry, path: string): Loaded<Outline> {
  const { offers } = useExplorer();
  return useLoad([project.key, path], async (signal) => {
    if (!offers("outline")) return { symbols: [], partial: ['The "code" toolset is off in the config.'] };
    const args = { project: project.key, relative_path: path, limit: PAGE_ROWS };
    const { rows, partial } = await callPages<OutlineRow>("outline", args, signal);
    return { symbols: nested(rows), partial };
  });
}

/** The innermost definition around a line. Between definitions, the next one: its comment is what is being read. */
export function symbolAt(symbols: readonly FileSymbol[], line: number): FileSymbol | undefined {
  const around = symbols.findLast((symbol) => symbol.line <= line && line <= symbol.end);
  return around ?? symbols.find((symbol) => symbol.line > line) ?? symbols.at(-1);
}
