/** Edits between two strings, a swap of neighbours counting as one. Anything over `max` is reported as `max + 1`. */
export function editDistance(a: string, b: string, max: number): number {
  if (Math.abs(a.length - b.length) > max) return max + 1;
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (last[j] as number) + 1,
        (row[j - 1] as number) + 1,
        (last[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? (beforeLast[j - 2] as number) + 1 : Infinity,
      );
    }
    if (Math.min(...row) > max) return max + 1;
    [beforeLast, last] = [last, row];
  }
  return Math.min(last[b.length] as number, max + 1);
}

export const MAX_TYPOS = 2;

/** The number of edits if `candidate` could be a small typo of `typed`. Short words are allowed fewer. */
export function typoDistance(typed: string, candidate: string): number | undefined {
  const allowed = typed.length < 3 ? 0 : typed.length < 6 ? 1 : MAX_TYPOS;
  const distance = editDistance(typed, candidate, allowed);
  return distance <= allowed ? distance : undefined;
}

/** ` Did you mean "x"?`, or nothing when no choice is close. */
export function didYouMean(typed: string, choices: readonly string[]): string {
  const [closest] = choices
    .map((choice) => ({ choice, distance: typoDistance(typed.toLowerCase(), choice.toLowerCase()) ?? Infinity }))
    .filter(({ distance }) => distance !== Infinity)
    .sort((a, b) => a.distance - b.distance);
  return closest ? ` Did you mean "${closest.choice}"?` : "";
}
