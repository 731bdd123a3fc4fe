import type { Engine, Invocation, Outcome } from "./engine.ts";

export class NativeEngine implements Engine {
  readonly kind = "native";
  private readonly running = new Set<Bun.Subprocess>();

  constructor(readonly path: string) {}

  /** Fails on a `noexec` mount, a foreign CPU or page size, or a file that is not ripgrep. */
  static canRun(path: string): boolean {
    try {
      return Bun.spawnSync([path, "--version"], { timeout: 5000 }).stdout.toString().startsWith("ripgrep");
    } catch {
      return false;
    }
  }

  async run({ args, input, signal, onOutput }: Invocation): Promise<Outcome> {
    const fromBytes = input instanceof Uint8Array;
    const child = Bun.spawn([this.path, ...args, "--", ...(fromBytes ? ["-"] : input)], {
      stdin: fromBytes ? input : "ignore",
      stdout: "pipe",
      stderr: "pipe",
      signal,
      killSignal: "SIGKILL",
      windowsHide: true,
    });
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
  }
}
