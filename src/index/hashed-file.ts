// The index keeps no text, so whoever needs some reads the file again.
import { readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { shownText } from "../workspace/gate.ts";
import type { Project } from "../workspace/project.ts";
import { contentHash } from "./content.ts";

export interface HashedFile {
  path: string;
  hash: string;
}

/** The bytes of an indexed file, if they are still those that its facts were made from. */
export function bytesIfUnchanged(job: Job, project: Project, { path, hash }: HashedFile): Uint8Array | undefined {
  try {
    const bytes = readRegularFile(`${project.path}/${path}`, job.limits.parse_bytes);
    return contentHash(path, bytes) === hash ? bytes : undefined;
  } catch {
    return undefined; // It was readable and small enough when it was indexed, so it has changed.
  }
}

export function textIfUnchanged(job: Job, project: Project, file: HashedFile): string | undefined {
  const bytes = bytesIfUnchanged(job, project, file);
  return bytes && shownText(bytes);
}
