import type { LineRange } from "../route.ts";

/** Every line is this many pixels high, so that where it lies is known without laying anything out. */
export const LINE_HEIGHT = 20;

export function linesInView({ scrollTop, clientHeight }: HTMLElement): LineRange {
  return { start: Math.ceil(scrollTop / LINE_HEIGHT) + 1, end: Math.floor((scrollTop + clientHeight) / LINE_HEIGHT) };
}

export function holds({ start, end }: LineRange, line: number): boolean {
  return line >= start && line <= end;
}
