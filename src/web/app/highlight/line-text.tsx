import type { ComponentChildren } from "preact";
import { grouped, printable } from "../format.ts";
import type { Runs } from "./use-highlights.ts";

/** A minified line can be megabytes long, which no browser lays out in good time. */
export const MAX_LINE_LENGTH = 3000;

/** One line of code. Control characters and bidi overrides are spelled out, so that it reads as it would run. */
export function LineText({ text, runs = [[text.length, ""]] }: { text: string; runs?: Runs }) {
  const pieces: ComponentChildren[] = [];
  let start = 0;
  for (const [length, scope, isMarked] of runs) {
    if (start >= MAX_LINE_LENGTH) break;
    const piece = printable(text.slice(start, Math.min(start + length, MAX_LINE_LENGTH)));
    if (isMarked) pieces.push(<mark>{piece}</mark>);
    else pieces.push(scope ? <span data-scope={scope}>{piece}</span> : piece);
    start += length;
  }
  const cut = text.length - MAX_LINE_LENGTH;
  return (
    <>
      {pieces}
      {cut > 0 && <span class="cut">{grouped(cut)} more characters</span>}
    </>
  );
}
