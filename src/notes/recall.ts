// The notes that other tools add to their replies. A damaged notes file never fails those calls.
import type { Job } from "../base/job.ts";
import { maskTokens } from "../workspace/masking.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { UnreadableNotes, unlessUnreadable } from "./format/disk.ts";
import type { Notebook } from "./format/notebook.ts";
import { NOTE_KINDS, type Note, type NoteKind } from "./note.ts";
import { Notebooks } from "./notebooks.ts";
import { rankBlocks } from "./relevance.ts";

export interface Annotation {
  summary: string;
  keywords: string[];
}

export interface ShownNote extends Note {
  kind: NoteKind;
}

/** A project's notebook, if it has one that can be read. */
export async function readableNotebook(
  job: Job,
  workspace: Workspace,
  project: Project,
): Promise<Notebook | undefined> {
  try {
    return await Notebooks.of(job, workspace).find(project);
  } catch (error) {
    if (!(error instanceof UnreadableNotes)) throw error;
    job.omit(error.message);
    return undefined;
  }
}

/** The notes of one kind as replies show them: masked, and with none about a file that the gate hides. */
export function shownNotes(workspace: Workspace, project: Project, notebook: Notebook, kind: NoteKind): ShownNote[] {
  return notebook
    .open(kind)
    .all()
    .filter(({ name }) => kind !== "annotation" || workspace.gate.allows(project, name))
    .map((note) => ({ ...note, kind, text: maskTokens(note.text), title: note.title && maskTokens(note.title) }));
}

export async function notesOf(
  job: Job,
  workspace: Workspace,
  project: Project,
  kinds: readonly NoteKind[] = NOTE_KINDS,
): Promise<ShownNote[]> {
  const notebook = await readableNotebook(job, workspace, project);
  if (!notebook) return [];
  return kinds.flatMap((kind) => unlessUnreadable(job, () => shownNotes(workspace, project, notebook, kind)) ?? []);
}

/** A project's annotations, by file path. If no notes were ever saved, this costs one `stat`. */
export async function annotationsOf(
  job: Job,
  workspace: Workspace,
  project: Project,
): Promise<Map<string, Annotation>> {
  const notes = await notesOf(job, workspace, project, ["annotation"]);
  return new Map(notes.map(({ name, text, keywords = [] }) => [name, { summary: text, keywords }]));
}

/** The blocks of a project's notes, of every kind, that bear on a query, best first. */
export async function relevantNotes(
  job: Job,
  workspace: Workspace,
  project: Project,
  query: string,
): Promise<{ kind: NoteKind; name: string; text: string }[]> {
  const ranked = rankBlocks(await notesOf(job, workspace, project), query);
  return ranked.map(({ note: { kind, name }, block }) => ({ kind, name, text: block }));
}
