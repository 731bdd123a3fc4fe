import type { ByteString } from "../../base/byte-string.ts";

const TAIL_BLOCK_BYTES = 1024;

/** A file as lines. Equal lines of the files that one `LineTable` split have equal ids. */
export class Lines {
  constructor(
    private readonly texts: readonly ByteString[],
    readonly ids: Int32Array,
  ) {}

  get count(): number {
    return this.ids.length;
  }

  /** How many different ids there are so far. */
  get idCount(): number {
    return this.texts.length;
  }

  first(count: number): Lines {
    return new Lines(this.texts, this.ids.subarray(0, count));
  }

  /** With its LF, which only the last line can lack. */
  at(index: number): ByteString {
    return this.texts[this.ids[index] as number] as ByteString;
  }
}

/** Before a diff with no context, git drops the whole kilobytes that both files end in, and that can move an edit. */
export function withoutCommonTail(a: Lines, b: Lines): [Lines, Lines] {
  const shorter = Math.min(a.count, b.count);
  let [lines, bytes] = [0, 0];
  while (lines < shorter && a.ids[a.count - 1 - lines] === b.ids[b.count - 1 - lines])
    bytes += a.at(a.count - ++lines).length;
  const [x, y] = lines < shorter ? [a.at(a.count - 1 - lines), b.at(b.count - 1 - lines)] : ["", ""];
  let partial = 0;
  while (partial < x.length && x.at(-1 - partial) === y.at(-1 - partial)) partial++;
  const dropped = bytes + partial - ((bytes + partial) % TAIL_BLOCK_BYTES);
  while (lines > 0 && bytes >= dropped) bytes -= a.at(a.count - lines--).length;
  return [a.first(a.count - lines), b.first(b.count - lines)];
}

export class LineTable {
  private readonly ids = new Map<ByteString, number>();
  private readonly texts: ByteString[] = [];

  split(content: Buffer): Lines {
    const text = content.toString("latin1");
    const ids: number[] = [];
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = text.indexOf("\n", start) + 1 || text.length;
      const line = text.slice(start, end);
      let id = this.ids.get(line);
      if (id === undefined) {
        id = this.texts.push(line) - 1;
        this.ids.set(line, id);
      }
      ids.push(id);
    }
    return new Lines(this.texts, Int32Array.from(ids));
  }
}
