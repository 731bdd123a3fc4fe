import type { Commit } from "./commit.ts";

interface Slot {
  commit: Commit;
  order: number;
}

function comesFirst(a: Slot, b: Slot): boolean {
  return a.commit.time === b.commit.time ? a.order < b.order : a.commit.time > b.commit.time;
}

/** A binary heap that gives the newest commit first, and those of one second in the order they came, as git does. */
export class CommitQueue {
  private readonly heap: Slot[] = [];
  private pushed = 0;

  push(commit: Commit): void {
    const slot = { commit, order: this.pushed++ };
    let at = this.heap.length;
    while (at > 0) {
      const parent = this.heap[(at - 1) >> 1] as Slot;
      if (!comesFirst(slot, parent)) break;
      this.heap[at] = parent;
      at = (at - 1) >> 1;
    }
    this.heap[at] = slot;
  }

  peek(): Commit | undefined {
    return this.heap[0]?.commit;
  }

  pop(): Commit | undefined {
    const first = this.heap[0];
    const last = this.heap.pop();
    if (!last || last === first) return first?.commit;
    let at = 0;
    for (;;) {
      const left = this.heap[2 * at + 1];
      const right = this.heap[2 * at + 2];
      const child = left && right && comesFirst(right, left) ? right : left;
      if (!child || !comesFirst(child, last)) break;
      this.heap[at] = child;
      at = 2 * at + (child === left ? 1 : 2);
    }
    this.heap[at] = last;
    return first?.commit;
  }
}
