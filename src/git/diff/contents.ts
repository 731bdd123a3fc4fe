import { isUtf8 } from "node:buffer";
import type { ByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { SNIFF_BYTES } from "../../base/text.ts";
import { FilterError, TooLargeError } from "../errors.ts";
import type { Change, Version } from "../history/tree.ts";
import type { Repository } from "../repository.ts";
import { Mode } from "../storage/modes.ts";
import { WorkTreeContent } from "../worktree/content.ts";
import { diffLines, type Edit } from "./line-diff.ts";
import { type Lines, LineTable } from "./lines.ts";

export type Comparison =
  | { kind: "text"; before: Lines; after: Lines; edits: Edit[] }
  | { kind: "binary" }
  | { kind: "unread"; reason: string };

/** Git's own test, by which UTF-16 is binary too. */
export function hasNul(content: Buffer): boolean {
  return content.subarray(0, SNIFF_BYTES).includes(0);
}

/** Compressed data can lack a NUL. Its lines would mean nothing, and would not survive being shown as text. */
function isUnreadable(content: Buffer): boolean {
  return hasNul(content) || (!isUtf8(content) && content.subarray(0, SNIFF_BYTES).some((byte) => byte < 0x08));
}

/** Reads either side of a change, from the objects or from the work tree. */
export class Contents {
  private readonly workTree: WorkTreeContent;

  constructor(
    readonly job: Job,
    readonly repo: Repository,
  ) {
    this.workTree = new WorkTreeContent(job, repo);
  }

  /** Throws `TooLargeError` past `limits.diff_file_bytes`. */
  read(path: ByteString, version: Version | undefined): Buffer {
    if (!version) return Buffer.alloc(0);
    if (version.mode === Mode.submodule)
      return Buffer.from(`Subproject commit ${version.oid}${version.isDirty ? "-dirty" : ""}\n`);
    const maxBytes = Math.min(this.job.limits.diff_file_bytes, this.job.limits.git_object_bytes);
    if (version.oid === undefined || version.onDisk) return this.workTree.read(path, maxBytes);
    return this.repo.objects.read(version.oid, "blob", maxBytes).content;
  }

  /** False when the `diff` attribute makes it binary, true when it makes it text, else undefined. */
  private isDeclaredText(path: ByteString): boolean | undefined {
    const value = this.workTree.attributes.of(path).get("diff");
    if (typeof value !== "string") return value;
    const binary = this.repo.config.flag(`diff.${value}.binary`);
    return binary === undefined ? undefined : !binary;
  }

  compare({ path, before, after, renamed }: Change): Comparison {
    const isText = this.isDeclaredText(path);
    if (isText === false) return { kind: "binary" };
    try {
      const [oldBytes, newBytes] = [this.read(renamed?.from ?? path, before), this.read(path, after)];
      if (!isText && (isUnreadable(oldBytes) || isUnreadable(newBytes))) return { kind: "binary" };
      const table = new LineTable();
      const [oldLines, newLines] = [table.split(oldBytes), table.split(newBytes)];
      return { kind: "text", before: oldLines, after: newLines, edits: diffLines(this.job, oldLines, newLines) };
    } catch (error) {
      if (error instanceof TooLargeError || error instanceof FilterError)
        return { kind: "unread", reason: error.message };
      throw error;
    }
  }
}
