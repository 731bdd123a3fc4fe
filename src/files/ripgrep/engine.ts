export interface Invocation {
  /** Everything but the paths. */
  args: readonly string[];
  /** Absolute paths, or the bytes to search in place of files. */
  input: readonly string[] | Uint8Array;
  /** Stops the run; whatever was already printed may still arrive. */
  signal: AbortSignal;
  onOutput(chunk: Buffer): void;
}

export interface Outcome {
  /** 0 matched, 1 did not, 2 met an error; null when it was stopped or killed. */
  exitCode: number | null;
  stderr: string;
}

/** A way to run ripgrep. Both kinds print the same records, which a summary may follow. */
export interface Engine {
  readonly kind: "native" | "wasm";
  /** The executable, for a native engine. */
  readonly path?: string;
  run(invocation: Invocation): Promise<Outcome>;
  close(): void;
}
