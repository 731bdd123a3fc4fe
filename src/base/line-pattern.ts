import { LensError } from "./errors.ts";
import type { Job } from "./job.ts";
import { quoted } from "./text.ts";

/** Whether some line of a text matches. */
export type LinePattern = (text: string) => boolean;

/** With no repetition, group, class or escape, a pattern cannot make JavaScript's engine backtrack. */
const PLAIN = /^[^\\*+?()[\]{}]*$/;

/**
 * A caller's regex for texts that are too short and too many to hand to ripgrep. It ignores case and runs in linear
 * time. `parameter` names it in errors.
 */
export async function compileLinePattern(job: Job, parameter: string, source: string): Promise<LinePattern> {
  const invalid = (why: string): LensError => new LensError(`Invalid "${parameter}" ${quoted(source)}: ${why}.`);
  if (source.length > job.limits.pattern_chars) throw invalid(`it is over ${job.limits.pattern_chars} characters long`);
  if (source.includes("\n")) throw invalid("it is matched against one line at a time, so it cannot hold a line break");
  if (PLAIN.test(source)) {
    const plain = new RegExp(source, "imu");
    return (text) => plain.test(text);
  }
  const { RE2JS, RE2JSSyntaxException } = await import("re2js");
  try {
    const pattern = RE2JS.compile(source, RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE);
    // The whole text is tried first because that is quicker, but `\s` could match across its lines.
    return (text) => pattern.test(text) && text.split("\n").some((line) => pattern.test(line));
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    throw invalid(`it is not a valid regex (${error.getDescription()}); put a backslash before punctuation to find it`);
  }
}
