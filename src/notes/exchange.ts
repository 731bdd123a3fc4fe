// The files that notes are exported to and imported from: ours, and those of other tools.
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { LensError } from "../base/errors.ts";
import { tryStat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { expandUserPath, resolveLinks } from "../base/paths.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { hashOfFile } from "./annotated-file.ts";
import { Annotations } from "./format/annotations.ts";
import { checkFormat, FORMAT, namesIn, readJson, readText, shaped, unlessUnreadable } from "./format/disk.ts";
import { readHandoff } from "./format/handoffs.ts";
import { Notebook } from "./format/notebook.ts";
import { nameIn, splitAt, splitSections } from "./format/sections.ts";
import { type Incoming, notesInNotebook } from "./import.ts";
import { isoDate, NOTE_KINDS } from "./note.ts";
import { Notebooks } from "./notebooks.ts";

const PROJECT_MARKER = ".project-path";
const UPDATE_HEADING = /^ {0,3}###[ \t]*Update[ \t]*\((.+)\)[ \t#]*$/i;
/** The tolerance in comparing file times, which other programs store as rounded floating-point numbers. */
const MTIME_SLACK_MS = 5;

const exportFile = z.object({
  format: z.number(),
  notes: z.array(
    z.object({
      kind: z.enum(NOTE_KINDS),
      name: z.string(),
      text: z.string(),
      updated: z.string().transform(isoDate).optional(),
      title: z.string().optional(),
      keywords: z.array(z.string()).optional(),
      sha256: z.string().optional(),
    }),
  ),
});

export async function exportNotes(
  job: Job,
  workspace: Workspace,
  project: Project,
): Promise<{ format: number; project: string; notes: Incoming[] }> {
  const notebook = await Notebooks.of(job, workspace).find(project);
  return { format: FORMAT, project: project.name, notes: notebook ? notesInNotebook(notebook) : [] };
}

/** Reads notes that are meant for one project. A malformed file throws before anything is imported. */
export class ImportSources {
  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly project: Project,
  ) {}

  /** The notes that other tools keep for this project in their default locations. */
  found(): Incoming[] {
    const inProject = [".ai/memory.md", ".ai/annotations.json"].flatMap((file) => {
      const { absolute } = this.workspace.gate.admit(this.project, file);
      if (!tryStat(absolute)) return [];
      return file.endsWith(".md") ? this.memory(absolute) : this.annotations(absolute);
    });
    return [...inProject, ...this.handoffsBelow(join(homedir(), ".agents", "handoff"))];
  }

  /** The notes in a file or folder that the user named. */
  at(path: string): Incoming[] {
    const stats = tryStat(path);
    if (!stats) throw new LensError(`${path} does not exist; name a notes file or folder.`);
    if (stats.isDirectory()) return this.folder(path);
    if (/\.(?:md|markdown)$/i.test(path)) {
      const isHandoff = tryStat(join(dirname(path), PROJECT_MARKER)) || /^handoffs?$/.test(basename(dirname(path)));
      return isHandoff ? this.handoff(path) : this.memory(path);
    }
    const json = readJson(this.job, path, z.looseObject({}));
    if (!json || !("notes" in json)) return this.annotations(path);
    const { format, notes } = shaped(path, json, exportFile);
    checkFormat(path, format);
    return notes;
  }

  private folder(path: string): Incoming[] {
    const names = namesIn(path);
    if (names.includes(PROJECT_MARKER)) return this.handoffsIn(path);
    const notebook = new Notebook(this.job, path);
    if (names.includes("project.json") && notebook.readOwner()) return notesInNotebook(notebook);
    const known = [".ai", "memory.md", "annotations.json"].filter((name) => names.includes(name));
    return known.length > 0 ? known.flatMap((name) => this.at(join(path, name))) : this.handoffsBelow(path);
  }

  /** Reads a memory file. Later additions are at its end, each under a heading that names its section. */
  private memory(path: string): Incoming[] {
    return splitSections(readText(this.job, path) ?? "")
      .flatMap(({ name, text }) =>
        splitAt(UPDATE_HEADING, text).map((part) => ({ name: nameIn(part.name ?? name), text: part.text })),
      )
      .filter(({ text }) => text !== "")
      .map((note) => ({ kind: "memory", ...note }));
  }

  private annotations(path: string): Incoming[] {
    const annotations = new Annotations(this.job, path);
    return annotations.all().map((note) => {
      const seconds = annotations.entries.get(note.name)?.annotated_mtime;
      const name = note.name.replaceAll("\\", "/");
      if (note.sha256 || !seconds) return { kind: "annotation", ...note, name };
      const updated = new Date(seconds * 1000).toJSON() ?? undefined;
      return { kind: "annotation", ...note, name, updated, sha256: this.hashUnlessNewer(name, seconds * 1000) };
    });
  }

  /** The file's hash, unless the file changed after it was annotated. An annotation without a hash counts as stale. */
  private hashUnlessNewer(file: string, annotatedMs: number): string | undefined {
    const found = this.workspace.gate.find(this.project, file);
    const stats = found && tryStat(found.absolute);
    if (!stats?.isFile() || stats.mtimeMs > annotatedMs + MTIME_SLACK_MS) return undefined;
    return hashOfFile(this.job, this.workspace, this.project, file);
  }

  private handoffsBelow(parent: string): Incoming[] {
    const isOurs = (folder: string): boolean => {
      const path = unlessUnreadable(this.job, () => readText(this.job, join(folder, PROJECT_MARKER)))?.trim();
      return Boolean(path) && resolveLinks(expandUserPath(path as string)) === this.project.path;
    };
    return namesIn(parent)
      .map((name) => join(parent, name))
      .filter(isOurs)
      .flatMap((folder) => this.handoffsIn(folder));
  }

  private handoffsIn(folder: string): Incoming[] {
    return namesIn(folder).flatMap((name) => (/\.md$/i.test(name) ? this.handoff(join(folder, name)) : []));
  }

  private handoff(path: string): Incoming[] {
    const note = readHandoff(this.job, path);
    return note ? [{ kind: "handoff", ...note }] : [];
  }
}
