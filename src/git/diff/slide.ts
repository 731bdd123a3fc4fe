// A run of changed lines can often sit at several places and mean the same. Blame depends on which is chosen, so
// the choice, and the weights of the indent heuristic, are git's.
import type { Lines } from "./lines.ts";

const MAX_INDENT = 200;
const MAX_BLANK_RUN = 20;
const MAX_SLIDE = 100;
const BLANK = -1;

const PENALTY = {
  startOfFile: 1,
  endOfFile: 21,
  blankAbove: -30,
  blankBelow: -24,
  /** Each pair is without, and with, blank lines at the cut. */
  deeper: [-4, 10],
  opensBlock: [24, 17],
  closesBlock: [23, 17],
  moreIndented: 60,
} as const;

function indentOf(line: string): number {
  let width = 0;
  for (let at = 0; at < line.length && width < MAX_INDENT; at++) {
    if (line[at] === " ") width++;
    else if (line[at] === "\t") width += 8 - (width % 8);
    else if (line[at] !== "\n" && line[at] !== "\r") return width;
  }
  return width < MAX_INDENT ? BLANK : MAX_INDENT;
}

/** The blank lines from `start` on in one direction, and the indent of the text after them. */
function nextText(lines: Lines, start: number, step: 1 | -1): { blanks: number; indent: number } {
  let blanks = 0;
  for (let at = start; at >= 0 && at < lines.count; at += step) {
    const indent = indentOf(lines.at(at));
    if (indent !== BLANK) return { blanks, indent };
    if (++blanks === MAX_BLANK_RUN) return { blanks, indent: 0 };
  }
  return { blanks, indent: BLANK };
}

/** How poor a place the gap above line `at` is for a change to start or end. */
function judgeCut(lines: Lines, at: number): { indent: number; penalty: number } {
  const own = at < lines.count ? indentOf(lines.at(at)) : BLANK;
  const [above, below] = [nextText(lines, at - 1, -1), nextText(lines, at + 1, 1)];
  const blanksBelow = own === BLANK ? below.blanks + 1 : 0;
  const indent = own === BLANK ? below.indent : own;
  let penalty = above.blanks * PENALTY.blankAbove + blanksBelow * PENALTY.blankBelow;
  if (at === 0) penalty += PENALTY.startOfFile;
  if (at >= lines.count) penalty += PENALTY.endOfFile;
  if (indent !== BLANK && above.indent !== BLANK && indent !== above.indent) {
    const step = indent > above.indent ? "deeper" : below.indent > indent ? "opensBlock" : "closesBlock";
    penalty += PENALTY[step][above.blanks + blanksBelow > 0 ? 1 : 0];
  }
  return { indent, penalty };
}

/** Where, from `first` to `last`, a run of `size` lines reads best if it ends there. */
function bestEnd(lines: Lines, size: number, first: number, last: number): number {
  let best: { end: number; indent: number; penalty: number } | undefined;
  for (let end = Math.max(first, last - size - 1, last - MAX_SLIDE); end <= last; end++) {
    const [top, bottom] = [judgeCut(lines, end - size), judgeCut(lines, end)];
    const [indent, penalty] = [top.indent + bottom.indent, top.penalty + bottom.penalty];
    if (!best || Math.sign(indent - best.indent) * PENALTY.moreIndented + penalty <= best.penalty)
      best = { end, indent, penalty };
  }
  return best?.end ?? last;
}

/** A run of changed lines, `[start, end)`, and how many unchanged lines are above it. */
class Run {
  end: number;

  constructor(
    private readonly ids: Int32Array,
    private readonly changed: Uint8Array,
    public start: number,
    public gap: number,
  ) {
    this.end = start;
    this.absorbNeighbours();
  }

  get size(): number {
    return this.end - this.start;
  }

  /** Moves by one line, if that leaves the same text. */
  move(step: 1 | -1): boolean {
    const [leaves, joins] = step === 1 ? [this.start, this.end] : [this.end - 1, this.start - 1];
    if (joins < 0 || joins >= this.ids.length || this.ids[leaves] !== this.ids[joins]) return false;
    this.changed[leaves] = 0;
    this.changed[joins] = 1;
    this.start += step;
    this.end += step;
    this.gap += step;
    this.absorbNeighbours();
    return true;
  }

  private absorbNeighbours(): void {
    while (this.start > 0 && this.changed[this.start - 1]) this.start--;
    while (this.end < this.changed.length && this.changed[this.end]) this.end++;
  }
}

function settle(run: Run, lines: Lines, otherGaps: Set<number>): void {
  let size: number;
  let highestEnd: number;
  do {
    size = run.size;
    while (run.move(-1));
    highestEnd = run.end;
    while (run.move(1));
  } while (run.size !== size);
  if (run.end === highestEnd) return;
  // Facing a change in the other file, it reads as a replacement.
  let facing = run.end;
  while (facing >= highestEnd && !otherGaps.has(run.gap - (run.end - facing))) facing--;
  const end = facing >= highestEnd ? facing : bestEnd(lines, size, highestEnd, run.end);
  while (run.end > end && run.move(-1));
}

/** Moves each run of `changed` lines to its best place. `other` flags the changed lines of the other file. */
export function slideRuns(lines: Lines, changed: Uint8Array, other: Uint8Array): void {
  const otherGaps = new Set<number>();
  for (let at = other.indexOf(1), seen = 0; at >= 0; at = other.indexOf(1, at + 1)) otherGaps.add(at - seen++);
  for (let at = changed.indexOf(1), gap = at; at >= 0; ) {
    const run = new Run(lines.ids, changed, at, gap);
    settle(run, lines, otherGaps);
    at = changed.indexOf(1, run.end);
    gap = run.gap + at - run.end;
  }
}
