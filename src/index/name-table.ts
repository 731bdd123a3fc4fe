// Which files define a name, in typed arrays: a large project has millions of names, and a `Map` of them would take
// several times the memory of its whole index.
import type { Content } from "./content.ts";
import { FNV_OFFSET, FNV_PRIME } from "./words.ts";

const LINE_FEED = 10;

/** Calls `visit` with the hash of each name in a text that has a line feed after each. */
function forEachHash(names: string, visit: (hash: number) => void): void {
  let hash = FNV_OFFSET;
  for (let at = 0; at < names.length; at++) {
    const code = names.charCodeAt(at);
    if (code !== LINE_FEED) hash = Math.imul(hash ^ code, FNV_PRIME);
    else if (hash !== FNV_OFFSET) {
      visit(hash);
      hash = FNV_OFFSET;
    }
  }
}

/** A chained hash table from a name to positions in a list of contents. Entries are numbered from 1. */
export class NameTable {
  private readonly heads: Int32Array;
  /** For each entry: the name's hash, the content's position, and the next entry of its chain. */
  private readonly entries: Int32Array;

  constructor(contents: readonly (Content | undefined)[]) {
    const most = contents.reduce((sum, content) => sum + (content?.summary.definitionCount ?? 0), 1);
    const heads = new Int32Array(2 ** Math.ceil(Math.log2(most)));
    const entries = new Int32Array((most + 1) * 3);
    let count = 0;
    for (const [position, content] of contents.entries()) {
      forEachHash(content?.summary.names ?? "", (hash) => {
        const bucket = (hash >>> 0) % heads.length;
        entries[++count * 3] = hash;
        entries[count * 3 + 1] = position;
        entries[count * 3 + 2] = heads[bucket] as number;
        heads[bucket] = count;
      });
    }
    this.heads = heads;
    this.entries = entries;
  }

  /** May hold a position too many, when two names have one hash. */
  positionsOf(name: string): number[] {
    const { heads, entries } = this;
    const positions: number[] = [];
    forEachHash(`${name}\n`, (hash) => {
      for (let at = heads[(hash >>> 0) % heads.length]; at; at = entries[at * 3 + 2])
        if (entries[at * 3] === hash) positions.push(entries[at * 3 + 1] as number);
    });
    return positions;
  }
}
