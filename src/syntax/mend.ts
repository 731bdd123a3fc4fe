import { blank } from "./source-text.ts";

/** Lines whose indentation says nothing about nesting: blanks, comments, directives and access labels. */
const UNPLACED = /^\s*(?:$|\/\/|--|#(?!\[)|(?:public|protected|private):\s*$)/;
/** Lines that carry on the block above them at its own indentation. */
const CONTINUATION =
  /^\s*(?:[)\]}>{]|(?:end|else|elif|elsif|elseif|except|finally|catch|rescue|ensure|where|fi|done|esac)\b)/;
const ONLY_CLOSERS = /^(?:[\s)\]};]|end\b)*$/;
const CLOSERS = ["}", "end", "})"];
/** How many blocks may make one statement, as decorators and their function do. */
const JOINED_BLOCKS = 6;
/** A longer block with a bad header stays as it is, since the parser may yet save what is in it. */
const DROPPABLE_LINES = 40;
/** Trial parses may add up to this many times the text. Counting text rather than time keeps the result repeatable. */
const EFFORT = 12;
const MIN_EFFORT = 50_000;

/** Lines `[from, to)`. */
interface Block {
  from: number;
  to: number;
}

/** The headers and closers of the blocks around a place. */
interface Surroundings {
  before: string;
  after: string;
}

/**
 * One half-typed line can make the parser give up on all that follows. This finds such lines by trying each block of
 * indentation alone, blanks them, and closes blocks that were left open. Offsets and line breaks stay.
 */
export function mend(text: string, parsesCleanly: (text: string) => boolean): string {
  const mender = new Mender(text, parsesCleanly);
  // PHP's opening tag has to be in front of every trial.
  const before = /^<\?php\b/.exec(text)?.[0] ?? "";
  mender.mendBlocks({ from: before ? 1 : 0, to: mender.lines.length }, { before: `${before}\n`, after: "" });
  return mender.lines.join("\n") + mender.closersAtEnd;
}

class Mender {
  readonly lines: string[];
  closersAtEnd = "";
  private readonly indents: (number | undefined)[];
  private readonly lastLine: number;
  private effortLeft: number;

  constructor(
    text: string,
    private readonly parsesCleanly: (text: string) => boolean,
  ) {
    this.lines = text.split("\n");
    this.indents = this.lines.map((line) => (UNPLACED.test(line) ? undefined : line.search(/\S/)));
    this.lastLine = this.indents.findLastIndex((indent) => indent !== undefined);
    this.effortLeft = MIN_EFFORT + EFFORT * text.length;
  }

  mendBlocks(range: Block, around: Surroundings): void {
    const blocks = this.blocksIn(range);
    for (let at = 0; at < blocks.length && this.effortLeft > 0; at++) {
      const block = blocks[at] as Block;
      const joinable = blocks.slice(at, at + JOINED_BLOCKS);
      if (this.fits(this.textOf(block.from, block.to), around) || this.mendInside(block, around)) continue;
      const joined = joinable.findIndex(({ to }, n) => n > 0 && this.fits(this.textOf(block.from, to), around));
      if (joined > 0) at += joined;
      else if (block.to - block.from <= DROPPABLE_LINES) this.drop(block);
    }
  }

  /** Mends the body of a block, provided that the rest of it is sound or lacks only a closer. */
  private mendInside(block: Block, around: Surroundings): boolean {
    const body = this.bodyOf(block);
    if (!body) return false;
    const [header, footer] = [this.textOf(block.from, body.from), this.textOf(body.to, block.to)];
    const closer = ["", ...(footer ? [] : CLOSERS)].find((each) => this.fits(`${header}${footer}${each}\n`, around));
    if (closer === undefined) return false;
    this.mendBlocks(body, { before: around.before + header, after: `${footer}${closer}\n${around.after}` });
    if (closer) this.close(body, closer);
    return true;
  }

  private close(body: Block, closer: string): void {
    const last = body.to - 1;
    if (last === this.lastLine) {
      this.closersAtEnd += `\n${closer}`;
      return;
    }
    const closed = (): string => `${this.lines[last]?.trim()} ${closer}`.trimStart();
    const width = this.lines[last]?.length ?? 0;
    // With no room to spare, the last statement gives up its place.
    if (!ONLY_CLOSERS.test(this.lines[last] ?? "") || closed().length > width)
      this.drop(this.blocksIn(body).at(-1) ?? body);
    if (closed().length <= width) this.lines[last] = closed().padStart(width);
  }

  private blocksIn({ from, to }: Block): Block[] {
    const blocks: Block[] = [];
    let blockIndent = Number.POSITIVE_INFINITY;
    let closed = false;
    for (let line = from; line < to; line++) {
      const indent = this.indents[line];
      if (indent === undefined) continue;
      const text = this.lines[line] as string;
      const current = blocks.at(-1);
      const onlyCloses = indent === blockIndent && ONLY_CLOSERS.test(text) && /[}d]/.test(text);
      if (current && (indent > blockIndent || (CONTINUATION.test(text) && !(closed && onlyCloses))))
        current.to = line + 1;
      else {
        blocks.push({ from: line, to: line + 1 });
        blockIndent = indent;
      }
      closed = onlyCloses;
    }
    return blocks;
  }

  /** The last run of indented lines, less any at its start that are indented further to continue the header. */
  private bodyOf({ from, to }: Block): Block | undefined {
    const isInner = (line: number): boolean => (this.indents[line] ?? Infinity) > (this.indents[from] ?? 0);
    let end = to;
    while (end > from && (!isInner(end - 1) || this.indents[end - 1] === undefined)) end--;
    let [start, least] = [end, Number.POSITIVE_INFINITY];
    for (let line = end - 1; line > from && isInner(line); line--) {
      const indent = this.indents[line];
      if (indent !== undefined && indent <= least) [start, least] = [line, indent];
    }
    return start < end ? { from: start, to: end } : undefined;
  }

  private fits(text: string, { before, after }: Surroundings): boolean {
    const trial = before + text + after;
    this.effortLeft -= trial.length;
    return this.parsesCleanly(trial);
  }

  private textOf(from: number, to: number): string {
    return from < to ? `${this.lines.slice(from, to).join("\n")}\n` : "";
  }

  private drop({ from, to }: Block): void {
    for (let line = from; line < to; line++) this.lines[line] = blank(this.lines[line] as string);
  }
}
