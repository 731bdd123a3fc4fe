import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { errorCode } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import { type Cell, cellText } from "../tools/framework/replies.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 };
export type Style = keyof typeof STYLES;

/** Text, or text and how to colour it on a terminal. */
export type Span = string | [text: string, style: Style | undefined];

const [STDOUT, STDERR] = [1, 2];
const FLUSH_LENGTH = 64 * 1024;

/** Thrown when the reader closes the pipe, as `| head` does. It ends the command quietly. */
export class PipeClosed extends Error {}

/** All that commands print. Text from a repository goes out with its control characters made visible. */
export class Output {
  readonly isTerminal = isatty(STDOUT);
  private readonly hasColour = this.isTerminal && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  private pending = "";

  line(...spans: Span[]): void {
    this.write(`${spans.map((span) => this.paint(span)).join("")}\n`);
  }

  /** Prints a file's content: exactly in a pipe, and with control characters escaped on a terminal. */
  text(text: string): void {
    if (!this.isTerminal) this.write(text);
    else for (const line of text.replace(/\r?\n$/, "").split(/\r?\n/)) this.line(line);
  }

  /** Prints trusted text unescaped, so that its colour codes work. */
  styled(text: string): void {
    this.write(`${this.hasColour ? text : Bun.stripANSI(text)}\n`);
  }

  json(data: unknown): void {
    const escapeControl = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
    this.write(`${JSON.stringify(data).replace(/[\x7f-\x9f]/g, escapeControl)}\n`);
  }

  /** Prints a table: aligned under a header on a terminal, and tab-separated with no header in a pipe. */
  table(fields: readonly string[] | undefined, rows: readonly (readonly Cell[])[]): void {
    const cells = rows.map((row) => row.map((cell) => printable(cellText(cell)).replaceAll("\t", " ")));
    if (!this.isTerminal) {
      for (const row of cells) this.line(row.join("\t"));
      return;
    }
    const header = fields && rows.length > 0 ? [fields.map((field) => field.toUpperCase())] : [];
    const all = [...header, ...cells];
    const widths =
      all[0]?.map((_, column) => all.reduce((width, row) => Math.max(width, Bun.stringWidth(row[column] ?? "")), 0)) ??
      [];
    for (const [index, row] of all.entries()) {
      const padded = row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - Bun.stringWidth(cell)));
      if (index < header.length) this.line([padded.join("  ").trimEnd(), "dim"]);
      else this.line([padded[0] ?? "", "cyan"], ["", ...padded.slice(1)].join("  ").trimEnd());
    }
  }

  /** Prints a remark to stderr, so that it stays out of the data. */
  note(message: string): void {
    this.flush();
    this.fail(message);
  }

  fail(message: string): void {
    try {
      writeFully(STDERR, `project-lens: ${printable(message)}\n`);
    } catch {
      // Stderr is closed, so the failure cannot be reported.
    }
  }

  flush(): void {
    const text = this.pending;
    this.pending = "";
    writeFully(STDOUT, text);
  }

  private paint(span: Span): string {
    const [text, style] = typeof span === "string" ? [span] : span;
    return style && this.hasColour ? `\x1b[${STYLES[style]}m${printable(text)}\x1b[0m` : printable(text);
  }

  private write(text: string): void {
    this.pending += text;
    if (this.pending.length >= FLUSH_LENGTH) this.flush();
  }
}

/** Writes all of a text synchronously, so that exiting cannot cut it short. */
function writeFully(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      if (errorCode(error) === "EPIPE") throw new PipeClosed();
      if (errorCode(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}
