import { errorCode } from "../../base/errors.ts";
import type { Engine, Invocation, Outcome } from "./engine.ts";

const WINDOWS_COMMAND_LINE = 32_760;
/** Starting and ending ripgrep's threads takes about 2 ms, in which one thread searches this many files. */
const ONE_THREAD_FILES = 150;
const ONE_THREAD = "--threads=1";

/** At most what these words take on a Windows command line: quotes, a space, and an escape for each quote or backslash. */
function lengthOf(words: readonly string[]): number {
  return words.reduce((sum, word) => sum + word.length + 3 + (word.match(/["\\]/g)?.length ?? 0), 0);
}

export class NativeEngine implements Engine {
  readonly kind = "native";
  private readonly running = new Set<Bun.Subprocess>();

  constructor(
    readonly path: string,
    /** Takes a pattern that is too long for any command line. */
    private readonly embedded: Engine,
  ) {}

  /** Fails on a `noexec` mount, a foreign CPU or page size, or a file that is not ripgrep. */
  static canRun(path: string): boolean {
    try {
      return Bun.spawnSync([path, "--version"], { timeout: 5000 }).stdout.toString().startsWith("ripgrep");
    } catch {
      return false;
    }
  }

  async run(invocation: Invocation): Promise<Outcome> {
    const { args, input } = invocation;
    const paths = input instanceof Uint8Array ? [] : input;
    try {
      if (process.platform !== "win32" || lengthOf([this.path, ...args, ONE_THREAD, ...paths]) < WINDOWS_COMMAND_LINE)
        return await this.spawn(invocation);
    } catch (error) {
      if (errorCode(error) !== "E2BIG") throw error;
    }
    if (paths.length < 2 || lengthOf(paths) < lengthOf(args) / 4) return this.embedded.run(invocation);
    const first = await this.run({ ...invocation, input: paths.slice(0, paths.length >> 1) });
    if (first.exitCode === null) return first;
    const second = await this.run({ ...invocation, input: paths.slice(paths.length >> 1) });
    const exitCode =
      second.exitCode === null
        ? null
        : first.exitCode === 1 || second.exitCode === 2
          ? second.exitCode
          : first.exitCode;
    return { exitCode, stderr: first.stderr + second.stderr };
  }

  private async spawn({ args, input, signal, onOutput }: Invocation): Promise<Outcome> {
    const fromBytes = input instanceof Uint8Array;
    const isSmall = fromBytes || input.length <= ONE_THREAD_FILES;
    const child = Bun.spawn(
      [this.path, ...args, ...(isSmall ? [ONE_THREAD] : []), "--", ...(fromBytes ? ["-"] : input)],
      {
        stdin: fromBytes ? input : "ignore",
        stdout: "pipe",
        stderr: "pipe",
        signal,
        killSignal: "SIGKILL",
        windowsHide: true,
      },
    );
    this.running.add(child);
    try {
      const stderr = child.stderr.text();
      for await (const chunk of child.stdout) {
        if (!signal.aborted) onOutput(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength));
      }
      await child.exited;
      return { exitCode: child.exitCode, stderr: await stderr };
    } finally {
      child.kill("SIGKILL");
      this.running.delete(child);
    }
  }

  close(): void {
    for (const child of this.running) child.kill("SIGKILL");
    this.embedded.close();
  }
}
