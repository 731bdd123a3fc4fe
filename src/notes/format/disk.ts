// Reading and writing the files that notes are kept in.
import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as z from "zod";
import { errorCode, isMissing, LensError, reasonOf } from "../../base/errors.ts";
import { readRegularFile, writeAtomically } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import { parseJsonc } from "../../base/jsonc.ts";
import { resolveLinks } from "../../base/paths.ts";
import { decodeText, isDamagedUtf8 } from "../../base/text.ts";

/** The version of the stored format, which docs/notes.md describes. Every released version must stay readable. */
export const FORMAT = 1;

/** A notes file that exists but cannot be parsed. It must never be overwritten. */
export class UnreadableNotes extends LensError {
  constructor(path: string, reason: string) {
    super(`Cannot read ${path}: ${reason}. It was left as it is; repair it or move it away.`);
  }
}

/** The result of `read`. If it meets a damaged file, the result is undefined and `partial` says so. */
export function unlessUnreadable<Result>(job: Job, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UnreadableNotes)) throw error;
    job.omit(error.message);
    return undefined;
  }
}

export function checkFormat(path: string, format: number): void {
  if (format === FORMAT) return;
  throw new UnreadableNotes(path, `it is in format ${format}, and this version of project-lens knows format ${FORMAT}`);
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** A file's text with LF line ends; undefined when there is no such file. */
export function readText(job: Job, path: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = readRegularFile(path, job.limits.read_bytes, { followLink: true });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new UnreadableNotes(path, reasonOf(error));
  }
  // The next write would lose the stray bytes.
  if (isDamagedUtf8(bytes)) {
    throw new UnreadableNotes(path, "it is not valid UTF-8");
  }
  const text = decodeText(bytes);
  if (text.includes("\0")) throw new UnreadableNotes(path, "it is not text");
  return withLineFeeds(text);
}

/** A JSON file of a known shape; undefined when it is missing or blank. Comments and trailing commas are allowed. */
export function readJson<Schema extends z.ZodType>(
  job: Job,
  path: string,
  schema: Schema,
): z.output<Schema> | undefined {
  const text = readText(job, path);
  return text?.trim() ? shaped(path, parseJson(path, text), schema) : undefined;
}

/** Tries `JSON.parse` before the lenient parser, because it is faster and keeps a key called `__proto__`. */
function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    try {
      return parseJsonc(text);
    } catch (error) {
      throw new UnreadableNotes(path, reasonOf(error));
    }
  }
}

/** Validates `value` against the schema. `at` is its key path in the file, for the error message. */
export function shaped<Schema extends z.ZodType>(
  path: string,
  value: unknown,
  schema: Schema,
  at: string[] = [],
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const where = [...at, ...(issue?.path ?? [])].join(".") || "the top level";
  throw new UnreadableNotes(path, `it is invalid (${where}: ${issue?.message})`);
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (isMissing(error)) return [];
    throw new UnreadableNotes(folder, reasonOf(error));
  }
}

/** Replaces a file in one step that survives a crash. Call it only under the lock. */
export function writeText(path: string, text: string): void {
  // Links are resolved first, because a user may link a notes file into a folder that they back up.
  const target = resolveLinks(path);
  makeFolder(dirname(target));
  writeAtomically(target, text, 0o600);
  syncFolder(dirname(target));
}

export function writeJson(path: string, value: unknown): void {
  writeText(path, `${JSON.stringify(value, null, 2)}\n`);
}

function makeFolder(folder: string): void {
  const first = mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (let made = folder; first && made.length >= first.length; made = dirname(made)) syncFolder(dirname(made));
}

/** Makes a rename last through a power cut. Windows cannot open a folder for this. */
export function syncFolder(folder: string): void {
  if (process.platform === "win32") return;
  const fd = openSync(folder, "r");
  try {
    fsyncSync(fd);
  } catch (error) {
    // Some network file systems cannot sync a folder.
    if (!["EINVAL", "ENOTSUP"].includes(errorCode(error) ?? "")) throw error;
  } finally {
    closeSync(fd);
  }
}

/** Removes the temporary files of killed writers. Under the lock, none can belong to a running writer. */
export function removeDrafts(folder: string): void {
  for (const name of namesIn(folder)) if (/^\.lens-[\da-f-]{36}\.tmp$/.test(name)) rmSync(join(folder, name));
}

/** A file name that hints at `label` to a person and is unique to `key` on every file system. */
export function hashedName(label: string, key: string): string {
  const hint = label
    .replace(/[^A-Za-z0-9]+/g, "-")
    .slice(0, 40)
    .replace(/^-|-$/g, "")
    .toLowerCase();
  return `${hint || "x"}-${new Bun.CryptoHasher("sha256").update(key).digest("hex").slice(0, 16)}`;
}
