import { isMissing, LensError, reasonOf } from "../base/errors.ts";
import { readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { quoted } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Note } from "./note.ts";

/** The SHA-256 of a project's file; undefined when there is no such file. */
export function hashOfFile(job: Job, workspace: Workspace, project: Project, path: string): string | undefined {
  const { absolute } = workspace.gate.admit(project, path);
  try {
    return new Bun.CryptoHasher("sha256").update(readRegularFile(absolute, job.limits.read_bytes)).digest("hex");
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new LensError(`Cannot read ${quoted(path)}: ${reasonOf(error)}; an annotation's name is a file's path.`);
  }
}

/** Why an annotation may no longer be true of its file; undefined when the file is as it was. */
export function stalenessOf(job: Job, workspace: Workspace, project: Project, note: Note): string | undefined {
  try {
    const hash = hashOfFile(job, workspace, project, note.name);
    if (hash === undefined) return "deleted";
    return hash === note.sha256 ? undefined : note.sha256 ? "changed" : "unverified";
  } catch (error) {
    if (error instanceof LensError) return "unreadable";
    throw error;
  }
}
