/** Far longer than a real chain of inferences, and well within the stack. */
const MAX_DEPTH = 250;

/** A result; or a question that is still open; or a result that assumed that the open one at `depth` is unknown. */
export interface Entry<Result> {
  result?: Result;
  depth?: number;
}

/**
 * Remembers answers to questions that may depend on themselves. A question met again while it is open is unknown.
 * What was worked out from that assumption is forgotten once it closes, so answers do not depend on their order.
 */
export class Memo {
  private depth = 0;
  /** The outermost open question that the current one has leaned on. */
  private assumed = Infinity;
  private readonly provisional: (() => void)[] = [];

  answer<Key, Result>(table: Map<Key, Entry<Result>>, key: Key, work: () => Result | undefined): Result | undefined {
    const known = table.get(key);
    if (known || this.depth >= MAX_DEPTH) {
      this.assumed = Math.min(this.assumed, known ? (known.depth ?? Infinity) : 0);
      return known?.result;
    }
    const [depth, outerAssumed, mark] = [this.depth++, this.assumed, this.provisional.length];
    const entry: Entry<Result> = { depth };
    table.set(key, entry);
    this.assumed = Infinity;
    let isFinished = false;
    try {
      entry.result = work();
      isFinished = true;
      return entry.result;
    } finally {
      const isProvisional = isFinished && this.assumed < depth;
      entry.depth = isProvisional ? this.assumed : undefined;
      if (isProvisional) this.provisional.push(() => table.delete(key));
      else for (const forget of this.provisional.splice(mark)) forget();
      if (!isFinished) table.delete(key);
      this.assumed = Math.min(outerAssumed, isProvisional ? this.assumed : Infinity);
      this.depth--;
    }
  }
}
