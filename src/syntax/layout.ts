import { clip } from "../base/text.ts";
import type { Definition } from "../languages/shared/facts.ts";
import { type Lines, oneLine } from "../languages/shared/source-text.ts";
import type { Candidate, Span } from "./captures.ts";
import type { Parsed } from "./parser.ts";

/** The most characters of a declaration that are read, which bounds the work on a huge literal. */
const HEADER_LENGTH = 2000;
const DECORATOR_LENGTH = 80;
/** What leads into a body or ends a statement, and so is no part of a signature. */
const SIGNATURE_TAIL = /(?:[\s{([:;,=\\]|=>|\b(?:do|where)$)+$/;

export type Placement = Pick<Definition, "line" | "start" | "end" | "signature" | "decorators"> & { head: string };

/** Reads from a file's text where each definition begins and ends, and how it is declared. */
export class Layout {
  private readonly decoratorEnds = new Map<number, number>();
  /** From the last line of a decorator that begins its line to its first. */
  private readonly decoratorLines = new Map<number, number>();

  constructor(
    private readonly lines: Lines,
    private readonly parsed: Parsed,
    decorators: Span[],
  ) {
    for (const { start, end } of decorators) {
      this.decoratorEnds.set(start, end);
      const [first, last] = [lines.lineAt(start), lines.lastLineBefore(end)];
      if (this.beginsLine(start, first) && !this.decoratorLines.has(last)) this.decoratorLines.set(last, first);
    }
  }

  /** `floor` is the last line known to belong to something else. */
  place(candidate: Candidate, shortName: string, floor: number): Placement {
    const { start, end } = this.withWrappers(candidate);
    const from = this.skipDecorators(start, candidate.name.start);
    const firstLine = this.firstLeadingLine(this.lines.lineAt(start), floor);
    return {
      line: this.lines.lineAt(candidate.name.end - 1),
      start: firstLine,
      decorators: this.decoratorsBetween(
        firstLine < this.lines.lineAt(start) ? this.lines.startOf(firstLine) : start,
        from,
      ),
      end: this.lastLine(end),
      signature: this.signature(candidate, from),
      head: this.lines.text.slice(
        Math.max(from, candidate.name.start - HEADER_LENGTH),
        candidate.name.end - shortName.length,
      ),
    };
  }

  private decoratorsBetween(start: number, end: number): string | undefined {
    if (this.decoratorEnds.size === 0) return undefined;
    const written: string[] = [];
    for (let at = start; at < end; at++) {
      const decoratorEnd = this.decoratorEnds.get(at);
      if (decoratorEnd === undefined) continue;
      written.push(
        clip(oneLine(this.lines.text.slice(at, Math.min(decoratorEnd, at + HEADER_LENGTH))), DECORATOR_LENGTH),
      );
      at = Math.max(at, decoratorEnd - 1);
    }
    return written.length > 0 ? clip(written.join(" "), DECORATOR_LENGTH * 3) : undefined;
  }

  /** The line on which a node ends. It may end in a closer that `mend` added, where the file itself has a space. */
  private lastLine(end: number): number {
    const endsInCloser = end <= this.lines.text.length && /\S/.test(this.parsed.text[end - 1] ?? "");
    return endsInCloser ? this.lines.lineAt(end - 1) : this.lines.lastLineBefore(end);
  }

  private beginsLine(offset: number, line: number): boolean {
    const lineStart = this.lines.startOf(line);
    return offset - lineStart < HEADER_LENGTH && this.lines.text.slice(lineStart, offset).trim() === "";
  }

  private withWrappers(candidate: Candidate): Span {
    const { wrappers } = this.parsed.grammar;
    if (!wrappers) return candidate;
    let outer = candidate.node;
    for (let parent = outer.parent; parent && wrappers.includes(parent.type); parent = parent.parent) {
      // A wrapper that opens on an earlier line, as `const (` does, groups several definitions and belongs to none.
      if (parent.startPosition.row !== outer.startPosition.row && !this.decoratorEnds.has(parent.startIndex)) break;
      outer = parent;
    }
    return { start: outer.startIndex, end: candidate.end };
  }

  private skipDecorators(start: number, limit: number): number {
    const { text } = this.lines;
    let at = start;
    while (at < limit) {
      const decoratorEnd = this.decoratorEnds.get(at);
      if (decoratorEnd !== undefined) at = decoratorEnd;
      else if (this.parsed.text.charCodeAt(at) <= 32) at++;
      else if (this.startsComment(text, at)) at = this.lines.startOf(this.lines.lineAt(at) + 1);
      else break;
    }
    return Math.min(at, limit);
  }

  private startsComment(text: string, at: number): boolean {
    return this.parsed.grammar.comments.line.some(
      (marker) => text.startsWith(marker, at) && text[at + marker.length] !== "!",
    );
  }

  /** Climbs over the comments and decorators that stand directly above a line. */
  private firstLeadingLine(line: number, floor: number): number {
    let first = line;
    while (first - 1 > floor) {
      const above =
        this.decoratorLines.get(first - 1) ??
        this.commentEndingAt(first - 1, floor) ??
        this.detachedDocComment(first - 1, floor);
      if (above === undefined) break;
      first = above;
    }
    return first;
  }

  /** A `/**` comment documents what follows it even across a blank line, unless it opens the file. */
  private detachedDocComment(gap: number, floor: number): number | undefined {
    if (gap - 1 <= floor || this.lines.trimmed(gap) !== "") return undefined;
    const first = this.commentEndingAt(gap - 1, floor);
    return first && first > 2 && /^\/\*\*(?!\*)/.test(this.lines.trimmed(first)) ? first : undefined;
  }

  private commentEndingAt(last: number, floor: number): number | undefined {
    const text = this.lines.trimmed(last);
    const [open, close] = this.parsed.grammar.comments.block ?? [];
    if (open && close && text.endsWith(close)) {
      for (let line = last; line > floor; line--) {
        const candidate = this.lines.trimmed(line);
        if (candidate.startsWith(open)) return line;
        if (candidate.includes(line === last ? open : close)) break;
      }
    }
    return this.startsComment(text, 0) ? last : undefined;
  }

  private signature(candidate: Candidate, from: number): string {
    const { name, node, kind } = candidate;
    const body = candidate.bodyStart ?? node.childForFieldName("body")?.startIndex;
    // In `typedef struct { ... } Name`, the name follows the body.
    if (body !== undefined && body < name.start) {
      const { text } = this.lines;
      return oneLine(`${text.slice(from, body)} ${text.slice(name.start, name.end)}`);
    }
    const to = Math.min(body ?? candidate.end, from + HEADER_LENGTH);
    let header = this.lines.text.slice(from, to);
    if (body === undefined) {
      const continues = kind === "function" || kind === "method" ? /\{[ \t]*\n/g : /\n/g;
      continues.lastIndex = name.end - from;
      header = header.slice(0, continues.exec(header)?.index);
    }
    return oneLine(this.withoutComments(header)).replace(SIGNATURE_TAIL, "");
  }

  private withoutComments(header: string): string {
    if (!header.includes("\n")) return header;
    const { line, block } = this.parsed.grammar.comments;
    const code = block?.[0] === "/*" ? header.replace(/\/\*[\s\S]*?\*\//g, "") : header;
    const markers = line.map((marker) => RegExp.escape(marker)).join("|");
    return code.replace(new RegExp(`(?<=\\s)(?:${markers}|#if|#el|#endif).*`, "g"), "");
  }
}
