import { devNull } from "node:os";
import { errorCode } from "../../base/errors.ts";
import type { Engine, Invocation, Outcome } from "./engine.ts";
import { foreseenExitCode, type RipgrepProcess, type Standby, SUMMARY_BYTES } from "./standby.ts";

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
  private readonly running = new Set<RipgrepProcess>();

  constructor(
    readonly path: string,
    /** Takes a pattern that is too long for any command line. */
    private readonly embedded: Engine,
    private readonly standby?: Standby,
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
    const stdin = input instanceof Uint8Array && input.length > 0 ? input : undefined;
    const paths = input instanceof Uint8Array ? [stdin ? "-" : devNull] : input;
    const isSmall = paths.length <= ONE_THREAD_FILES;
    const words = [...args, ...(isSmall ? [ONE_THREAD] : []), "--", ...paths];
    const ready = isSmall && !stdin ? this.standby?.take(words) : undefined;
    const child =
      ready ??
      Bun.spawn([this.path, ...words], { stdin: stdin ?? "ignore", stdout: "pipe", stderr: "pipe", windowsHide: true });
    const kill = (): void => child.kill("SIGKILL");
    child.ref();
    this.running.add(child);
    signal.addEventListener("abort", kill);
    if (signal.aborted) kill();
    try {
      const stderr = child.stderr.text();
      let tail = "";
      for await (const chunk of child.stdout) {
        const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
        if (!signal.aborted) onOutput(bytes);
        if (!ready) continue;
        tail = tail.slice(-SUMMARY_BYTES) + bytes.subarray(-SUMMARY_BYTES).toString("latin1");
        const exitCode = foreseenExitCode(tail, paths.length);
        if (exitCode !== undefined) return { exitCode, stderr: "" };
      }
      await child.exited;
      return { exitCode: child.exitCode, stderr: await stderr };
    } finally {
      kill();
      signal.removeEventListener("abort", kill);
      this.running.delete(child);
      this.standby?.refillSoon();
    }
  }

  close(): void {
    for (const child of this.running) child.kill("SIGKILL");
    this.standby?.close();
    this.embedded.close();
  }
}
