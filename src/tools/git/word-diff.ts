const CONTEXT_WORDS = 6;
/** Cutting a shorter run saves less than it costs in doubt. Spaces and signs count as words. */
const LONG_RUN = 20;
/** A shorter run in common, such as a comma and a space, would only chop up what changed. */
const LEAST_RUN = 4;

/** The words that differ, marked as by `git diff --word-diff`. Long runs that did not change are left out. */
export function wordDiff(before: string, after: string): string {
  const [was = [], is = []] = [before, after].map((text) => text.match(/[\p{L}\p{N}_$]+|\s+|./gu) ?? []);
  let [head, tail] = [0, 0];
  while (head < was.length && was[head] === is[head]) head++;
  while (tail < Math.min(was.length, is.length) - head && was.at(-1 - tail) === is.at(-1 - tail)) tail++;
  const [start, end] = [was.slice(0, head), was.slice(was.length - tail)];
  const lead = head > LONG_RUN ? ["…", ...start.slice(-CONTEXT_WORDS)] : start;
  const rest = tail > LONG_RUN ? [...end.slice(0, CONTEXT_WORDS), "…"] : end;
  return lead.join("") + marked(was.slice(head, was.length - tail), is.slice(head, is.length - tail)) + rest.join("");
}

/** Splits at the longest run in common, and goes on with both sides. */
function marked(was: string[], is: string[]): string {
  let best = { from: 0, to: 0, length: LEAST_RUN - 1 };
  for (let from = 0; from < was.length; from++) {
    for (let to = 0; to < is.length; to++) {
      let length = 0;
      while (from + length < was.length && was[from + length] === is[to + length]) length++;
      if (length > best.length) best = { from, to, length };
    }
  }
  const { from, to, length } = best;
  if (length < LEAST_RUN)
    return `${was.length > 0 ? `[-${was.join("")}-]` : ""}${is.length > 0 ? `{+${is.join("")}+}` : ""}`;
  const run = was.slice(from, from + length);
  const same = length > LONG_RUN ? [...run.slice(0, 2), "…", ...run.slice(-CONTEXT_WORDS)] : run;
  return (
    marked(was.slice(0, from), is.slice(0, to)) +
    same.join("") +
    marked(was.slice(from + length), is.slice(to + length))
  );
}
