import { useMemo, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import type { Loaded } from "../api/use-load.ts";
import { fileHref, type LineRange, navigate } from "../route.ts";
import { type FileSymbol, type Outline, symbolAt, useOutline } from "./symbols.ts";

/** Where the reader is in a file, and the ways to move. */
export interface Position {
  outline: Loaded<Outline>;
  /** The lines in the address. */
  picked: LineRange | undefined;
  pick(lines: LineRange): void;
  /** The line being read: the picked one while it is in view. */
  reading: number;
  setReading(line: number): void;
  symbol: FileSymbol | undefined;
  jumpTo(symbol: FileSymbol): void;
  /** Rises with each jump, since a jump to the line already picked leaves the address as it is. */
  jumps: number;
}

export function usePosition(project: ProjectEntry, path: string, picked: LineRange | undefined): Position {
  const outline = useOutline(project, path);
  const [reading, setReading] = useState(1);
  const [jumps, setJumps] = useState(0);
  return {
    outline,
    picked,
    pick: ({ start, end }) => navigate(fileHref(project, path, start, end), { replace: true }),
    reading,
    setReading,
    symbol: useMemo(() => outline.data && symbolAt(outline.data.symbols, reading), [outline.data, reading]),
    jumps,
    jumpTo({ line }) {
      if (line === picked?.start && line === picked.end) setJumps(jumps + 1);
      else navigate(fileHref(project, path, line));
    },
  };
}
