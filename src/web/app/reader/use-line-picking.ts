import { useState } from "preact/hooks";
import type { LineRange } from "../route.ts";
import { linesInView } from "./line-geometry.ts";

const LINE_KEYS: Record<string, number> = { j: 1, k: -1 };

/** A click on a number, or j and k, picks a line; with Shift, the range grows from the line first picked. */
export function useLinePicking(count: number, selected: LineRange | undefined, onSelect: (lines: LineRange) => void) {
  const [picked, setPicked] = useState<number>();
  const anchor = picked === selected?.start || picked === selected?.end ? picked : undefined;
  /** The end of the range that moves, and that is kept in view. */
  const head = selected && (selected.start === anchor ? selected.end : selected.start);

  const pick = (wanted: number, isExtending: boolean): void => {
    const line = Math.max(1, Math.min(count, wanted));
    const from = isExtending ? (anchor ?? selected?.start ?? line) : line;
    setPicked(from);
    onSelect({ start: Math.min(from, line), end: Math.max(from, line) });
  };
  const onMouseDown = (event: MouseEvent): void => {
    const { number } = (event.target as HTMLElement).dataset;
    if (number === undefined) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
    (event.currentTarget as HTMLElement).focus();
    pick(Number(number), event.shiftKey);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = LINE_KEYS[event.key.toLowerCase()];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    pick(head ? head + step : linesInView(event.currentTarget as HTMLElement).start, event.shiftKey);
  };
  return { head, onMouseDown, onKeyDown };
}
