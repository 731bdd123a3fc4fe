// The one place that runs anything in a repository. Only the command line imports it, never a tool.
import { spawn } from "node:child_process";
import { errorCode, LensError, reasonOf } from "../../base/errors.ts";
import { expandUserPath } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { shownText } from "../../workspace/gate.ts";
import type { Subject } from "../subject.ts";
import type { Report } from "./finder.ts";
import { type Problem, parseLint } from "./lint-formats.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const STDERR_BYTES = 4096;

/** Ends a linter and the workers that it started. Windows has no process groups. */
function killGroup(pid: number): void {
  try {
    process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
  } catch (error) {
    if (errorCode(error) !== "ESRCH") throw error;
  }
}

/**
 * Runs a linter and returns its output. The exit code says little, since linters exit non-zero when they find problems.
 */
async function outputOf(
  { job, project }: Subject,
  [program = "", ...args]: string[],
): Promise<{ stdout: string; stderr: string }> {
  const child = spawn(expandUserPath(program), args, {
    cwd: project.path,
    stdio: ["ignore", "pipe", "pipe"],
    detached: process.platform !== "win32",
  });
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const stop = (why: string): void => reject(new LensError(why));
  const interrupt = (): void => stop("it was interrupted");
  const timer = setTimeout(stop, job.limits.linter_ms, `it ran for over ${job.limits.linter_ms} ms (limits.linter_ms)`);
  const stdout: Buffer[] = [];
  let [size, stderr] = [0, Buffer.alloc(0)];
  child.stdout.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > job.limits.report_bytes) stop(`it printed over ${job.limits.report_bytes} bytes (limits.report_bytes)`);
    else stdout.push(chunk);
  });
  child.stderr.on("data", (chunk: Buffer) => {
    stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_BYTES);
  });
  child.on("error", reject).on("close", () => resolve());
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    await promise;
    return { stdout: shownText(Buffer.concat(stdout)), stderr: shownText(stderr) };
  } finally {
    clearTimeout(timer);
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    if (child.pid !== undefined) killGroup(child.pid);
  }
}

/** Runs linters of the user's config in the project's folder: those that are named, or else all. */
export async function runLinters(subject: Subject, names: readonly string[]): Promise<Report<Problem>[]> {
  const { file, settings } = subject.workspace.config;
  const known = Object.keys(settings.linters);
  const unknown = names.find((name) => !known.includes(name));
  if (known.length === 0) throw new LensError(`No linter is configured; add one to "linters" in ${file}.`);
  if (unknown !== undefined)
    throw new LensError(`Unknown linter ${quoted(unknown)}; ${file} has: ${known.join(", ")}.`);
  const reports: Report<Problem>[] = [];
  for (const name of names.length > 0 ? names : known) {
    try {
      const { stdout, stderr } = await outputOf(subject, settings.linters[name] as string[]);
      const parsed = parseLint(stdout);
      if (!parsed)
        throw new LensError(`it printed no SARIF, pylint or ESLint JSON: ${quoted((stderr || stdout).trim())}`);
      reports.push({ ...parsed, source: name, writtenMs: Date.now() });
    } catch (error) {
      throw new LensError(
        `The linter ${quoted(name)} gave no report: ${reasonOf(error)}. Check its command in ${file}.`,
      );
    }
  }
  return reports;
}
