// Changes to a file of the user's: planned, shown, then made with a backup.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isMissing, LensError, reasonOf } from "../base/errors.ts";
import { readRegularFile } from "../base/files.ts";
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { decodeText, detectEncoding, type Encoding, encodeText, isDamagedUtf8 } from "../base/text.ts";
import { replaceKeepingBackup } from "./backup.ts";

export interface Edit {
  file: string;
  /** What to do when the file cannot be edited. */
  advice: string;
  /** The file's new text. A file that is not there reads as empty. */
  rewrite(text: string): string;
}

export interface Change {
  before: string;
  after: string;
  encoding: Encoding;
}

export function readUserFile(file: string): { text: string; encoding: Encoding } {
  try {
    const bytes = readRegularFile(file, DEFAULT_LIMITS.read_bytes, { followLink: true });
    if (isDamagedUtf8(bytes)) throw new LensError("it is not valid UTF-8");
    return { text: decodeText(bytes), encoding: detectEncoding(bytes) };
  } catch (error) {
    if (isMissing(error)) return { text: "", encoding: "utf8" };
    throw error;
  }
}

export function withContext<Value>({ file, advice }: Omit<Edit, "rewrite">, verb: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new LensError(`Could not ${verb} ${file}: ${reasonOf(error)}. It is untouched; ${advice}.`);
  }
}

/** Undefined when nothing would change. */
export function planChange(edit: Edit): Change | undefined {
  return withContext(edit, "edit", () => {
    const { text, encoding } = readUserFile(edit.file);
    const after = edit.rewrite(text);
    return after === text ? undefined : { before: text, after, encoding };
  });
}

/** Plans afresh, since a running client may have rewritten its file while the person was deciding. Returns the backup. */
export function applyChange(edit: Edit): string | undefined {
  const change = planChange(edit);
  if (!change) return undefined;
  return withContext(edit, "write", () => {
    mkdirSync(dirname(edit.file), { recursive: true });
    return replaceKeepingBackup(edit.file, encodeText(change.after, change.encoding));
  });
}
