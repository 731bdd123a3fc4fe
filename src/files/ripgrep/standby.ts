// Starting and ending ripgrep take longer than its search of a few files. So a server on Linux keeps some started, each
// waiting to read its config file, which is a pipe and will hold the whole command line.
import { closeSync, writeFileSync } from "node:fs";
import { O_CLOEXEC, openLibc } from "../../base/libc.ts";

export type RipgrepProcess = Bun.Subprocess<Bun.Spawn.Writable, "pipe", "pipe">;

/** One for a search, and one for the look at dot-files beside it. */
export const KEPT = 2;
/** The reply under way, and the client that reads it, need the cores first. */
const REFILL_MS = 5;
/** A pipe takes this much without making its writer wait. */
const MAX_CONFIG_BYTES = 64 * 1024;
/** A config file has one argument a line, and each is trimmed. */
const CHANGED_BY_CONFIG = /[\n\r]|[\s\x85]$/;
const SUMMARY = /\n\d+ matched lines\n(\d+) files contained matches\n(\d+) files searched\n/;
export const SUMMARY_BYTES = 256;

/** The exit code to come, if the output ends in the summary of a search that could read every file. */
export function foreseenExitCode(tail: string, files: number): number | undefined {
  const [, matched, searched] = SUMMARY.exec(tail) ?? [];
  if (Number(searched) !== files) return undefined;
  return Number(matched) > 0 ? 0 : 1;
}

export class Standby {
  private readonly waiting: { child: RipgrepProcess; config: number }[] = [];
  private makePipe: ((ends: Int32Array, flags: number) => number) | undefined;
  private refill: Timer | undefined;
  private idle: Timer | undefined;

  constructor(
    private readonly path: string,
    private readonly idleMs: number,
  ) {}

  /** A process that is now running these arguments, and will print a summary. Undefined when none is ready for them. */
  take(args: readonly string[]): RipgrepProcess | undefined {
    const config = ["--stats", ...args].join("\n");
    if (Buffer.byteLength(config) > MAX_CONFIG_BYTES || args.some((arg) => CHANGED_BY_CONFIG.test(arg)))
      return undefined;
    const next = this.waiting.shift();
    if (!next) return undefined;
    try {
      writeFileSync(next.config, config);
      return next.child;
    } catch {
      return undefined; // Something killed it while it waited.
    } finally {
      closeSync(next.config);
    }
  }

  refillSoon(): void {
    this.clearTimers();
    this.refill = setTimeout(() => this.fill(), REFILL_MS).unref();
    this.idle = setTimeout(() => this.close(), this.idleMs).unref();
  }

  close(): void {
    this.clearTimers();
    for (const { child, config } of this.waiting.splice(0)) {
      child.kill("SIGKILL");
      closeSync(config);
    }
  }

  private clearTimers(): void {
    clearTimeout(this.refill);
    clearTimeout(this.idle);
  }

  private fill(): void {
    try {
      while (this.waiting.length < KEPT) this.start();
    } catch {
      // They only save time, and a search that starts its own reports what is wrong.
    }
  }

  /** If the server dies, the pipe closes, and ripgrep ends for want of a pattern. */
  private start(): void {
    // Bun's own pipes are sockets, which no path can open.
    this.makePipe ??= openLibc({ pipe2: { args: ["ptr", "i32"], returns: "i32" } }).pipe2;
    const ends = new Int32Array(2);
    if (this.makePipe(ends, O_CLOEXEC) < 0) throw new Error("no pipe is left");
    const [stdin = -1, config = -1] = ends;
    try {
      const env = { RIPGREP_CONFIG_PATH: "/proc/self/fd/0" };
      const child = Bun.spawn([this.path], { stdin, stdout: "pipe", stderr: "pipe", env });
      child.unref();
      this.waiting.push({ child, config });
    } catch (error) {
      closeSync(config);
      throw error;
    } finally {
      closeSync(stdin);
    }
  }
}
