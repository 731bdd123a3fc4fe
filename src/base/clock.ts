let clock = 0;

/** A logical time: it orders the starts of calls, looks at the disk and reports of changes, and never repeats. */
export function tick(): number {
  return ++clock;
}
