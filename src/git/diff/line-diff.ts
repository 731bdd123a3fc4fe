// The `diff` package is over five times slower on two unrelated 4,000-line files, and does not place edits where git
// does, which blame depends on.
import type { Job } from "../../base/job.ts";
import type { Lines } from "./lines.ts";
import { findEdits, roughSquareRoot } from "./myers.ts";
import { slideRuns } from "./slide.ts";

const MAX_COMMON_THRESHOLD = 1024;
const NEIGHBOURHOOD = 100;

/** Lines `[oldStart, oldEnd)` became lines `[newStart, newEnd)`, counting from 0. */
export interface Edit {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** How often the other file has a line. */
const [ABSENT, RARE, COMMON] = [0, 1, 2];

/** Whether a common line, such as a blank or a brace, stands among lines that are nearly all new. */
function isStranded(kinds: Uint8Array, at: number): boolean {
  let [absent, common] = [0, 2];
  for (const step of [-1, 1]) {
    const absentBefore = absent;
    for (let near = at + step; Math.abs(near - at) <= NEIGHBOURHOOD && (kinds[near] ?? RARE) !== RARE; near += step) {
      if (kinds[near] === ABSENT) absent++;
      else common++;
    }
    if (absent === absentBefore) return false;
  }
  return absent > 3 * common;
}

/** The positions in `[start, end)` worth matching. Leaving out the rest is faster, and keeps rewrites in one piece. */
function matchable(own: Lines, other: Lines, start: number, end: number): number[] {
  const counts = new Int32Array(own.idCount);
  for (let at = 0; at < other.count; at++) (counts[other.ids[at] as number] as number)++;
  const threshold = Math.min(roughSquareRoot(own.count), MAX_COMMON_THRESHOLD);
  const kinds = new Uint8Array(end - start);
  for (let at = start; at < end; at++) {
    const count = counts[own.ids[at] as number] as number;
    kinds[at - start] = count === 0 ? ABSENT : count < threshold ? RARE : COMMON;
  }
  const positions: number[] = [];
  for (let at = 0; at < kinds.length; at++) {
    if (kinds[at] === RARE || (kinds[at] === COMMON && !isStranded(kinds, at))) positions.push(start + at);
  }
  return positions;
}

function idsAt({ ids }: Lines, positions: number[]): Int32Array {
  const picked = new Int32Array(positions.length);
  for (let at = 0; at < positions.length; at++) picked[at] = ids[positions[at] as number] as number;
  return picked;
}

function flagChanges(job: Job, before: Lines, after: Lines): [Uint8Array, Uint8Array] {
  const shorter = Math.min(before.count, after.count);
  let [head, tail] = [0, 0];
  while (head < shorter && before.ids[head] === after.ids[head]) head++;
  while (head + tail < shorter && before.ids[before.count - 1 - tail] === after.ids[after.count - 1 - tail]) tail++;
  const oldPositions = matchable(before, after, head, before.count - tail);
  const newPositions = matchable(after, before, head, after.count - tail);
  const [removed, added] = findEdits(job, idsAt(before, oldPositions), idsAt(after, newPositions));
  const spread = ({ count }: Lines, positions: number[], flags: Uint8Array): Uint8Array => {
    const changed = new Uint8Array(count).fill(1, head, count - tail);
    for (let at = 0; at < positions.length; at++) changed[positions[at] as number] = flags[at] as number;
    return changed;
  };
  return [spread(before, oldPositions, removed), spread(after, newPositions, added)];
}

/** The edits that turn `before` into `after`, as git's default diff finds them. Both come from one `LineTable`. */
export function diffLines(job: Job, before: Lines, after: Lines): Edit[] {
  const [removed, added] = flagChanges(job, before, after);
  slideRuns(before, removed, added);
  slideRuns(after, added, removed);
  const edits: Edit[] = [];
  for (let oldAt = 0, newAt = 0; oldAt < before.count || newAt < after.count; oldAt++, newAt++) {
    const [oldStart, newStart] = [oldAt, newAt];
    while (oldAt < before.count && removed[oldAt]) oldAt++;
    while (newAt < after.count && added[newAt]) newAt++;
    if (oldAt > oldStart || newAt > newStart) edits.push({ oldStart, oldEnd: oldAt, newStart, newEnd: newAt });
  }
  return edits;
}
