import type { FlatBlock } from "../languages/language.ts";
import { blank } from "../languages/shared/source-text.ts";

/** Lines whose indentation says nothing about nesting: blanks, comments, directives and access labels. */
const INDENT_IGNORED = /^\s*(?:$|\/\/|--|#(?!\[)|(?:public|protected|private):\s*$)/;
/** Lines that carry on the block above them at its own indentation. */
const CONTINUATION =
  /^\s*(?:[)\]}>{]|(?:end|else|elif|elsif|elseif|except|finally|catch|rescue|ensure|where|fi|done|esac)\b)/;
const ONLY_CLOSERS = /^(?:[\s)\]};]|end\b)*$/;
const NAMESPACE = /^\s*(?:(?:inline )?namespace|extern)\b.*\{\s*$/;
const CLOSERS = ["}", "end", "})"];
/** How many blocks may make one statement, as decorators and their function do. */
const JOINED_BLOCKS = 6;
const BODIES_TRIED = 4;
/** Trial parses may add up to this many times the text. Counting text rather than time keeps the result repeatable. */
const TRIAL_FACTOR = 24;
const MIN_TRIAL_CHARACTERS = 50_000;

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

export interface BrokenFile {
  /** As it was given to the parser. */
  text: string;
  /** As it was written. Blanking a line's first word makes it look indented, so indentation is read from here. */
  written: string;
  /** What the first line opens code with, if anything. It goes in front of every trial. */
  openingTag: string;
  flatBlock?: FlatBlock;
  /** The 0-based lines on which the parser found definitions in spite of the errors. */
  defined: Set<number>;
  parsesCleanly(text: string): boolean;
}

/**
 * One half-typed line can make the parser give up on all that follows. This finds such lines by trying each block of
 * indentation alone, blanks them, and closes blocks that were left open. Offsets and line breaks stay.
 */
export function mend(file: BrokenFile): string {
  const mender = new Mender(file);
  const before = file.openingTag;
  mender.mendBlocks({ from: before ? 1 : 0, to: mender.lines.length }, { before: `${before}\n`, after: "" });
  return mender.lines.join("\n") + mender.closersAtEnd;
}

class Mender {
  readonly lines: string[];
  closersAtEnd = "";
  private readonly indents: (number | undefined)[];
  private readonly lastLine: number;
  private charactersLeft: number;

  constructor(private readonly file: BrokenFile) {
    this.lines = file.text.split("\n");
    this.indents = file.written
      .split("\n")
      .map((line, at) =>
        INDENT_IGNORED.test(this.lines[at] ?? "") && !/^\s*\w.*\{$/.test(line) ? undefined : line.search(/\S/),
      );
    this.lastLine = this.indents.findLastIndex((indent) => indent !== undefined);
    this.charactersLeft = MIN_TRIAL_CHARACTERS + TRIAL_FACTOR * file.text.length;
  }

  mendBlocks(range: Block, around: Surroundings): void {
    const blocks = this.withoutFlatNamespaces(this.blocksIn(range));
    for (let at = 0; at < blocks.length && this.charactersLeft > 0; at++) {
      const block = blocks[at] as Block;
      const footer = this.flatFooterOf(blocks, at);
      if (footer) {
        const before = around.before + this.textOf(block.from, block.to);
        const after = this.textOf(footer.from, footer.to) + around.after;
        // A header that the grammar lacks would make every member look broken.
        if (this.parsesInside("", { before, after }))
          this.mendBlocks({ from: block.to, to: footer.from }, { before, after });
        at = blocks.indexOf(footer, at);
        continue;
      }
      const joinable = blocks.slice(at, at + JOINED_BLOCKS);
      const joined = joinable.findIndex(({ to }) => this.parsesInside(this.textOf(block.from, to), around));
      if (joined >= 0) at += joined;
      else if (!this.bodiesOf(block).some((body) => this.mendBody(block, body, around))) {
        if (this.mayDrop(block)) this.drop(block);
      }
    }
  }

  /** The block that ends a `flatBlock`, if one starts at `at`. */
  private flatFooterOf(blocks: Block[], at: number): Block | undefined {
    const startsWith = (pattern: RegExp, block?: Block): boolean => pattern.test(this.lines[block?.from ?? -1] ?? "");
    const { flatBlock } = this.file;
    if (!flatBlock || !startsWith(flatBlock.open, blocks[at])) return undefined;
    return blocks.slice(at + 1).find((each) => startsWith(flatBlock.close, each));
  }

  /** The two ends of a namespace whose content is not indented are sound, though neither parses alone. */
  private withoutFlatNamespaces(blocks: Block[]): Block[] {
    let depth = 0;
    return blocks.filter(({ from, to }) => {
      const line = to - from === 1 ? (this.lines[from] as string) : "";
      const step = NAMESPACE.test(line) ? 1 : depth > 0 && line.trim().startsWith("}") ? -1 : 0;
      depth += step;
      return step === 0;
    });
  }

  /** Mends the body of a block, provided that the rest of it is sound or lacks only a closer. */
  private mendBody(block: Block, body: Block, around: Surroundings): boolean {
    const header = this.textOf(block.from, body.from);
    this.trimFooter(header, { from: body.to, to: block.to }, around);
    const footer = this.textOf(body.to, block.to);
    const closer = ["", ...(footer ? [] : CLOSERS)].find((each) =>
      this.parsesInside(`${header}${footer}${each}\n`, around),
    );
    if (closer === undefined) return false;
    const inside = { before: around.before + header, after: `${footer}${closer}\n${around.after}` };
    this.mendBlocks(body, inside);
    // Statements can be sound one by one and still not go together.
    if (this.definitionsIn(body) === 0 && !this.parsesInside(this.textOf(body.from, body.to), inside)) this.drop(body);
    if (closer) this.close(body, closer);
    return true;
  }

  /** Blanks what follows a block's closing brace on its line, if that is all that is wrong. */
  private trimFooter(header: string, { from, to }: Block, around: Surroundings): void {
    const [, brace, rest] = /^(\s*\})(.*\S.*)/.exec(to - from === 1 ? (this.lines[from] as string) : "") ?? [];
    if (!brace || !rest || this.parsesInside(`${header}${brace}${rest}\n`, around)) return;
    if (this.parsesInside(`${header}${brace}\n`, around)) this.lines[from] = brace + blank(rest);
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
      const isStray = closed && indent === blockIndent && /^\s*(?:\}|end\b)/.test(text);
      if (current && (indent > blockIndent || (CONTINUATION.test(text) && !isStray))) current.to = line + 1;
      else {
        blocks.push({ from: line, to: line + 1 });
        blockIndent = indent;
      }
      closed = indent === blockIndent && /(?:[;}]|^\s*end)$/.test(text.trimEnd());
    }
    return blocks;
  }

  /** The runs of indented lines, last first, less any at a run's start that are indented further to continue a header. */
  private bodiesOf({ from, to }: Block): Block[] {
    const bodies: Block[] = [];
    let least: number | undefined;
    for (let line = to - 1; line > from; line--) {
      const indent = this.indents[line];
      if (indent === undefined) continue;
      if (indent <= (this.indents[from] ?? 0)) least = undefined;
      else if (indent <= (least ?? indent)) {
        const end = least === undefined ? line + 1 : (bodies.pop() as Block).to;
        bodies.push({ from: line, to: end });
        least = indent;
      }
    }
    return bodies.slice(0, BODIES_TRIED);
  }

  /** A block with balanced brackets is likely valid code that the grammar lacks, so its definition is worth keeping. */
  private mayDrop(block: Block): boolean {
    const text = this.textOf(block.from, block.to);
    const isBalanced = text.split(/[{([]/).length === text.split(/[})\]]/).length;
    return this.definitionsIn(block) <= (isBalanced ? 0 : 1);
  }

  private definitionsIn({ from, to }: Block): number {
    let count = 0;
    for (let line = from; line < to; line++) count += Number(this.file.defined.has(line));
    return count;
  }

  private parsesInside(text: string, { before, after }: Surroundings): boolean {
    const trial = before + text + after;
    this.charactersLeft -= trial.length;
    return this.file.parsesCleanly(trial);
  }

  private textOf(from: number, to: number): string {
    return from < to ? `${this.lines.slice(from, to).join("\n")}\n` : "";
  }

  private drop({ from, to }: Block): void {
    for (let line = from; line < to; line++) this.lines[line] = blank(this.lines[line] as string);
  }
}
