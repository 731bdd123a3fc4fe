import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Draft, editNotes } from "./edit.ts";
import { UnreadableNotes } from "./format/disk.ts";
import type { Notebook } from "./format/notebook.ts";
import { NOTE_KINDS, type Note, type NoteKind } from "./note.ts";
import { holdsLines, storedName, writeNote } from "./save.ts";

export interface Incoming extends Note {
  kind: NoteKind;
}

export interface Imported {
  kind: NoteKind;
  name: string;
  /** `added`, `already there`, or `skipped: ` and why. */
  outcome: string;
}

/** Every note as it is stored, with nothing masked. */
export function notesInNotebook(notebook: Notebook): Incoming[] {
  return NOTE_KINDS.flatMap((kind) =>
    notebook
      .open(kind)
      .all()
      .map((note) => ({ kind, ...note })),
  );
}

/** Adds notes in one change, and replaces none: memory is appended to, and any other note that differs is skipped. */
export function importNotes(job: Job, workspace: Workspace, project: Project, notes: Incoming[]): Promise<Imported[]> {
  return editNotes(job, workspace, project, (draft) =>
    notes.map((note) => {
      try {
        const name = storedName(workspace, project, note.kind, note.name);
        return { kind: note.kind, name, outcome: importNote(job, draft, { ...note, name }) };
      } catch (error) {
        if (!(error instanceof LensError) || error instanceof UnreadableNotes) throw error;
        return { kind: note.kind, name: note.name, outcome: `skipped: ${error.message}` };
      }
    }),
  );
}

function importNote(job: Job, draft: Draft, { kind, name, text, keywords, title, updated, sha256 }: Incoming): string {
  if (kind === "memory" && text.trim() === "") return "skipped: it is empty";
  const old = draft.get(kind, name);
  const hasKeywords = (keywords ?? []).every((word) => old?.keywords?.includes(word));
  if (old && hasKeywords && holdsLines(old.text, text)) return "already there";
  if (old && kind !== "memory") return "skipped: another note has this name";
  // If the imported text is the stored text plus more lines, only those lines are appended.
  const content = old && text.startsWith(`${old.text}\n`) ? text.slice(old.text.length) : text;
  writeNote(
    job,
    draft,
    { kind, name, mode: "append", content, keywords },
    { updated, sha256, ...(title && { title }) },
  );
  return "added";
}
