import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { LatestVersions } from "../../base/latest-versions.ts";
import { clip } from "../../base/text.ts";
import { textIfUnchanged } from "../../index/hashed-file.ts";
import { Lines } from "../../languages/shared/source-text.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const CHARACTERS_KEPT = 8_000_000;
const LINE_LENGTH = 160;

/** The text of the lines that rows point to. A file is read again only when the index has another hash for it. */
export class LineTexts {
  private readonly files = new LatestVersions<Lines>(CHARACTERS_KEPT);

  constructor(private readonly workspace: Workspace) {}

  at(job: Job, { project, path, line, hash }: { project: Project; path: string; line: number; hash?: string }): string {
    const key = `${project.path}/${path}`;
    let lines = hash ? this.files.get(key, hash) : undefined;
    if (!lines) {
      const indexed = hash ? textIfUnchanged(job, project, { path, hash }) : undefined;
      try {
        lines = new Lines(indexed ?? this.workspace.gate.readText(project, path));
      } catch (error) {
        if (!(error instanceof LensError)) throw error;
        job.omit(error.message);
        return "";
      }
      // Text written since the index was checked must not be kept under the old hash, which a checkout may bring back.
      if (hash && indexed) this.files.set(key, hash, lines, lines.text.length);
    }
    return clip(lines.trimmed(line), LINE_LENGTH);
  }
}
