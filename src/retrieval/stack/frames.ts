// Reads the frames of a stack trace out of pasted text. `locate.ts` finds them in the workspace.
import { stripVTControlCharacters } from "node:util";
import { LANGUAGES } from "../../languages/index.ts";
import type { StackFrame } from "../../languages/shared/stack-frames.ts";

/** Patterns backtrack within a line, so a longer one is read in pieces. */
const LINE_PIECE = /.{1,2000}(?= +at |$)|.{1,2000}/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Innermost first, each place once. Text that is no stack trace has none. */
export function framesIn(text: string): StackFrame[] {
  if (!/:\d|line \d|\(\d+\)|\bat \S+\(/.test(text)) return [];
  const lines = unescaped(stripVTControlCharacters(text)).match(LINE_PIECE) ?? [];
  const frames = LANGUAGES.flatMap(({ stackFrames }) => stackFrames?.(lines) ?? []);
  const distinct = new Map<string, StackFrame>();
  for (const frame of frames) {
    const place = frame.path ? `${frame.path}:${frame.line ?? frame.name}` : `${frame.namespace} ${frame.name}`;
    distinct.getOrInsert(place, frame);
  }
  return [...distinct.values()];
}

/** A trace copied from a JSON log has `\n` for its line ends. The indent after one tells it from `C:\new`. */
function unescaped(text: string): string {
  if (!/\\n(?:\\t|[ #])/.test(text) || text.trim().includes("\n")) return text;
  return text.replace(/\\([nrt"\\/])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}
