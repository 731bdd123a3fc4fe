import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { Lru } from "../../base/lru.ts";
import { clip } from "../../base/text.ts";
import { Lines } from "../../syntax/source-text.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const CHARACTERS_KEPT = 8_000_000;
const LINE_LENGTH = 160;

/** The text of the lines that rows point to. A file is read again only when the index has another hash for it. */
export class LineTexts {
  private readonly files = new Lru<string, Lines>(CHARACTERS_KEPT);

  constructor(private readonly workspace: Workspace) {}

  at(job: Job, { project, path, line, hash }: { project: Project; path: string; line: number; hash?: string }): string {
    const key = `${project.path}/${path}\0${hash}`;
    let lines = hash ? this.files.get(key) : undefined;
    if (!lines) {
      try {
        lines = new Lines(this.workspace.gate.readText(project, path));
      } catch (error) {
        if (!(error instanceof LensError)) throw error;
        job.omit(error.message);
        return "";
      }
      if (hash) this.files.set(key, lines, lines.text.length);
    }
    return clip(lines.trimmed(line), LINE_LENGTH);
  }
}
