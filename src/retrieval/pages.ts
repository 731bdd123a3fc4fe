import { makeCursor, readCursor } from "../base/paging.ts";
import type { Found, Passage } from "./passage.ts";

const placeOf = ({ project, path, start }: Passage): string => `${project.path}/${path}:${start}`;

/**
 * The passages that a cursor has not passed. They are made only as they are needed, so a cursor is bound to those
 * before it and to the total.
 */
export class Remaining implements Found {
  readonly total: number;
  private readonly start: number;

  constructor(
    private readonly found: Found,
    /** The arguments that chose the passages. */
    private readonly boundTo: unknown,
    cursor: string | undefined,
  ) {
    this.start = readCursor(cursor, (position) => this.bindingAt(position));
    this.total = found.total - this.start;
  }

  get passages(): IteratorObject<Passage> {
    return Iterator.from(this.found.passages).drop(this.start);
  }

  /** The cursor for what follows a passage. */
  cursorAfter(last: Passage): string {
    let position = this.start;
    for (const passage of this.passages) {
      position++;
      if (placeOf(passage) === placeOf(last)) break;
    }
    return makeCursor(position, this.bindingAt(position));
  }

  private bindingAt(position: number): string {
    const served = Iterator.from(this.found.passages).take(Math.min(position, this.found.total));
    return JSON.stringify([this.boundTo, this.found.total, served.map(placeOf).toArray()]);
  }
}
