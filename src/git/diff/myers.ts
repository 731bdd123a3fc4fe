// Myers, "An O(ND) Difference Algorithm and Its Variations" (1986), section 4b: the linear-space form.
import type { Job } from "../../base/job.ts";
import { throwIfOverdue } from "../errors.ts";

const MIN_COST_LIMIT = 256;
const UNREACHED = 2 ** 30;

/** The part of the edit graph that is being solved: `a[x0, x1)` against `b[y0, y1)`. */
interface Box {
  x0: number;
  x1: number;
  y0: number;
  y1: number;
}

type Point = [x: number, y: number];

/** A power of two near the square root, which is how git scales its limits. */
export function roughSquareRoot(value: number): number {
  return 2 ** Math.ceil((32 - Math.clz32(value)) / 2);
}

/** The furthest x reached on each diagonal `x - y` by a search from one corner. */
class Frontier {
  low = 0;
  high = 0;
  readonly reach: Int32Array;

  constructor(
    size: number,
    /** Added to a diagonal to index `reach`. */
    readonly shift: number,
    private readonly unreached: number,
  ) {
    this.reach = new Int32Array(size);
  }

  startAt(x: number, y: number): void {
    this.low = this.high = x - y + this.shift;
    this.reach[this.low] = x;
  }

  /** Takes in the diagonals that one more edit reaches, turning back at the corners of the box. */
  widen({ x0, x1, y0, y1 }: Box): void {
    this.low += this.low > x0 - y1 + this.shift ? -1 : 1;
    this.high += this.high < x1 - y0 + this.shift ? 1 : -1;
  }

  /** The reach of a neighbouring diagonal in the round before, which spanned `low` to `high`. */
  before(diagonal: number, low: number, high: number): number {
    return diagonal < low || diagonal > high ? this.unreached : (this.reach[diagonal] as number);
  }

  covers(diagonal: number): boolean {
    return diagonal >= this.low && diagonal <= this.high && (diagonal - this.low) % 2 === 0;
  }

  points(): Point[] {
    return Array.from({ length: (this.high - this.low) / 2 + 1 }, (_, step) => {
      const x = this.reach[this.high - 2 * step] as number;
      return [x, x - (this.high - 2 * step - this.shift)];
    });
  }
}

class Search {
  private readonly forward: Frontier;
  private readonly backward: Frontier;
  private readonly costLimit: number;

  constructor(
    private readonly a: Int32Array,
    private readonly b: Int32Array,
  ) {
    const diagonals = a.length + b.length + 3;
    this.forward = new Frontier(diagonals, b.length + 1, -1);
    this.backward = new Frontier(diagonals, b.length + 1, UNREACHED);
    this.costLimit = Math.max(MIN_COST_LIMIT, roughSquareRoot(diagonals));
  }

  /** A point on a shortest path through the box or, when that costs too much to find, on a good one. */
  split(box: Box): Point {
    this.forward.startAt(box.x0, box.y0);
    this.backward.startAt(box.x1, box.y1);
    for (let cost = 0; cost < this.costLimit; cost++) {
      const meeting = this.stepForward(box) ?? this.stepBackward(box);
      if (meeting) return meeting;
    }
    return this.furthestPoint(box);
  }

  private stepForward(box: Box): Point | undefined {
    const { a, b, forward, backward } = this;
    const { low, high } = forward;
    forward.widen(box);
    for (let diagonal = forward.high; diagonal >= forward.low; diagonal -= 2) {
      let x = Math.max(forward.before(diagonal - 1, low, high) + 1, forward.before(diagonal + 1, low, high));
      let y = x - diagonal + forward.shift;
      for (; x < box.x1 && y < box.y1 && a[x] === b[y]; y++) x++;
      forward.reach[diagonal] = x;
      if (backward.covers(diagonal) && (backward.reach[diagonal] as number) <= x) return [x, y];
    }
    return undefined;
  }

  private stepBackward(box: Box): Point | undefined {
    const { a, b, forward, backward } = this;
    const { low, high } = backward;
    backward.widen(box);
    for (let diagonal = backward.high; diagonal >= backward.low; diagonal -= 2) {
      let x = Math.min(backward.before(diagonal - 1, low, high), backward.before(diagonal + 1, low, high) - 1);
      let y = x - diagonal + backward.shift;
      for (; x > box.x0 && y > box.y0 && a[x - 1] === b[y - 1]; y--) x--;
      backward.reach[diagonal] = x;
      if (forward.covers(diagonal) && x <= (forward.reach[diagonal] as number)) return [x, y];
    }
    return undefined;
  }

  private furthestPoint({ x0, x1, y0, y1 }: Box): Point {
    const intoBox = ([x, y]: Point): Point => {
      const overshoot = Math.max(0, x - x1, y - y1) + Math.min(0, x - x0, y - y0);
      return [x - overshoot, y - overshoot];
    };
    const candidates = [
      ...this.backward
        .points()
        .map(intoBox)
        .map((point) => ({ point, progress: x1 + y1 - point[0] - point[1] })),
      ...this.forward
        .points()
        .map(intoBox)
        .map((point) => ({ point, progress: point[0] + point[1] - x0 - y0 })),
    ];
    return candidates.reduce((best, next) => (next.progress > best.progress ? next : best)).point;
  }
}

/** Flags the items of `a` and of `b` that are not part of a longest common subsequence. */
export function findEdits(job: Job, a: Int32Array, b: Int32Array): [Uint8Array, Uint8Array] {
  const [removed, added] = [new Uint8Array(a.length), new Uint8Array(b.length)];
  const search = new Search(a, b);
  const boxes: Box[] = [{ x0: 0, x1: a.length, y0: 0, y1: b.length }];
  for (let box = boxes.pop(); box; box = boxes.pop()) {
    let { x0, x1, y0, y1 } = box;
    for (; x0 < x1 && y0 < y1 && a[x0] === b[y0]; y0++) x0++;
    for (; x0 < x1 && y0 < y1 && a[x1 - 1] === b[y1 - 1]; y1--) x1--;
    if (x0 === x1 || y0 === y1) {
      removed.fill(1, x0, x1);
      added.fill(1, y0, y1);
      continue;
    }
    throwIfOverdue(job);
    const [x, y] = search.split({ x0, x1, y0, y1 });
    boxes.push({ x0, x1: x, y0, y1: y }, { x0: x, x1, y0: y, y1 });
  }
  return [removed, added];
}
