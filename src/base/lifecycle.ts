import { reasonOf } from "./errors.ts";
import { warn } from "./log.ts";

/** Settles when the process is told to stop. A second signal of the same kind ends it at once. */
export function terminationSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, () => resolve());
  });
}

/** For servers: a failure in background work is logged, and ends nothing. */
export function surviveStrayErrors(): void {
  // A warning that cannot be written must not become the next stray error.
  const report = (error: unknown): void => void warn(`Unexpected failure: ${reasonOf(error)}`).catch(() => {});
  process.stderr.on("error", () => {});
  process.on("unhandledRejection", report);
  process.on("uncaughtException", report);
}
