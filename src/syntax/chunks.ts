import type { Definition, DefinitionKind } from "../languages/shared/facts.ts";

/** Some lines of a file that are found, and shown, together. */
export interface Chunk {
  start: number;
  end: number;
  /** The index of the innermost definition around it, or -1. */
  owner: number;
  /** Whether it holds the line of its owner's name. */
  declares: boolean;
}

/** A definition that is longer is split: at the definitions inside it, then into windows. */
const MAX_CHUNK_LINES = 80;
const WINDOW_LINES = 40;
/** Definitions of these kinds are split at their members, whatever their length. */
const CONTAINERS: ReadonlySet<DefinitionKind> = new Set(["class", "interface", "enum", "type", "module", "heading"]);
/** Lines with nothing to search for: blanks, closing brackets and `end`. */
const FILLER = /^[\s)\]};,]*(?:end\s*)?$/;
const MAX_DEPTH = 24;

/**
 * Splits a file along its definitions. The chunks are in order, never overlap, and hold every line that says anything.
 * The lines marked in `isApart` share no chunk with the others.
 */
export function chunksOf(
  lines: readonly string[],
  definitions: readonly Definition[],
  isApart: readonly boolean[] = [],
): Chunk[] {
  const membersOf = Map.groupBy(definitions.keys(), (index) => (definitions[index] as Definition).parent);
  const chunks: Chunk[] = [];

  const addLines = (from: number, to: number, owner: number, maxLines: number): void => {
    const nameLine = definitions[owner]?.line ?? 0;
    for (const [start, end] of runsOf(lines, from, to, isApart).flatMap((run) => windowsOf(lines, ...run, maxLines))) {
      chunks.push({ start, end, owner, declares: start <= nameLine && nameLine <= end });
    }
  };

  const addRange = (from: number, to: number, owner: number, depth: number): void => {
    const definition = definitions[owner];
    const isWhole = definition && !CONTAINERS.has(definition.kind) && to - from < MAX_CHUNK_LINES;
    const maxLines = definition ? MAX_CHUNK_LINES : WINDOW_LINES;
    let next = from;
    for (const index of isWhole || depth > MAX_DEPTH ? [] : (membersOf.get(owner) ?? [])) {
      const member = definitions[index] as Definition;
      if (!standsAlone(member, definition) || member.line < next || member.line > to) continue;
      const [start, end] = [Math.max(member.start, next), Math.min(member.end, to)];
      addLines(next, start - 1, owner, maxLines);
      addRange(start, end, index, depth + 1);
      next = end + 1;
    }
    addLines(next, to, owner, maxLines);
  };

  addRange(1, lines.length, -1, 0);
  return chunks;
}

/** Whether a member gets a chunk of its own. A short one, such as a field, stays with its neighbours. */
function standsAlone(member: Definition, container: Definition | undefined): boolean {
  if (!container || member.kind === "heading") return true;
  if (member.start <= container.line) return false;
  return member.end - member.start >= (member.kind === "field" ? 4 : 1);
}

/** Cuts a range wherever a line that says anything differs in `isApart` from the last such line. */
function runsOf(lines: readonly string[], from: number, to: number, isApart: readonly boolean[]): [number, number][] {
  const runs: [number, number][] = [];
  let start = from;
  for (let line = from + 1; line <= to; line++) {
    if (isApart[line - 1] === isApart[start - 1] || (!isApart[line - 1] && FILLER.test(lines[line - 1] ?? "")))
      continue;
    runs.push([start, line - 1]);
    start = line;
  }
  return [...runs, [start, to]];
}

/** Even windows over a range, less filler at their edges, each ending at a blank line where one is near. */
function windowsOf(lines: readonly string[], from: number, to: number, maxLines: number): [number, number][] {
  const isFiller = (line: number): boolean => FILLER.test(lines[line - 1] ?? "");
  const isBlank = (line: number): boolean => lines[line - 1]?.trim() === "";
  const windows: [number, number][] = [];
  let start = from;
  for (;;) {
    while (start <= to && isFiller(start)) start++;
    if (start > to) return windows;
    const left = to - start + 1;
    const isLast = left <= maxLines && (windows.length === 0 || left <= WINDOW_LINES * 1.5);
    let end = isLast ? to : start + Math.ceil(left / Math.ceil(left / WINDOW_LINES)) - 1;
    for (let line = end; !isLast && line > end - WINDOW_LINES / 4; line--) {
      if (!isBlank(line)) continue;
      end = line;
      break;
    }
    const next = end + 1;
    while (isBlank(end)) end--;
    windows.push([start, end]);
    start = next;
  }
}
