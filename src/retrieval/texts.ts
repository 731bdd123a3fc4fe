import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { LatestVersions } from "../base/latest-versions.ts";
import { counted, splitLines } from "../base/text.ts";
import { textIfUnchanged } from "../index/hashed-file.ts";
import type { Definition } from "../languages/shared/facts.ts";
import { structureOf } from "../syntax/sections.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Passage } from "./passage.ts";
import { fileKey } from "./scope.ts";

type File = Pick<Passage, "project" | "path" | "hash">;

const KEPT_CHARACTERS = 2 ** 21;

/** The masked lines of the files shown last. Each call has just checked which hash a path has. */
class RecentLines extends LatestVersions<string[]> {
  constructor() {
    super(KEPT_CHARACTERS);
  }
}

/** The files that one call shows, each read once. */
export class Texts {
  private readonly files = new Map<string, string[] | undefined>();

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
  ) {}

  /** Undefined, and reported, when the file is no longer what was ranked. */
  linesOf(file: File): string[] | undefined {
    return this.files.getOrInsertComputed(fileKey(file), () => {
      const recent = this.workspace.use(RecentLines);
      const kept = file.hash ? recent.get(fileKey(file), file.hash) : undefined;
      if (kept) return kept;
      const text = this.read(file);
      if (text !== undefined) {
        const lines = splitLines(text);
        if (file.hash) recent.set(fileKey(file), file.hash, lines, text.length + 1);
        return lines;
      }
      this.job.omit(`${file.project.label}: ${file.path} changed during the call or cannot be read, and was left out.`);
      return undefined;
    });
  }

  /** A passage's own lines. Undefined, and reported, when it has none. */
  linesIn(passage: Passage): string[] | undefined {
    const { project, path, start, end, anchor = start } = passage;
    const lines = this.linesOf(passage);
    if (!lines || anchor <= lines.length) return lines?.slice(start - 1, end);
    const reason = lines.length === 0 ? "is empty" : `has no line ${anchor}, only ${counted(lines.length, "line")}`;
    this.job.omit(`${project.label}: ${path} ${reason}.`);
    return undefined;
  }

  ownerOf(passage: Passage): Definition | undefined {
    const { owner, path } = passage;
    if (!owner || !("content" in owner)) return owner;
    return owner.index < 0
      ? undefined
      : structureOf(path, this.linesOf(passage) ?? [], owner.content.facts)[owner.index];
  }

  private read({ project, path, hash }: File): string | undefined {
    if (hash) return textIfUnchanged(this.job, project, { path, hash });
    try {
      return this.workspace.gate.readText(project, path);
    } catch (error) {
      if (error instanceof LensError) return undefined;
      throw error;
    }
  }
}
