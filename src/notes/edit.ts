import { reasonOf } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { History } from "./format/history.ts";
import type { Notebook } from "./format/notebook.ts";
import { type Collection, haveSameContent, keyOf, type Note, type NoteKind } from "./note.ts";
import { Notebooks } from "./notebooks.ts";

interface Edited {
  kind: NoteKind;
  before: Note | undefined;
  after: Note | undefined;
  history: History;
}

/**
 * Pending changes to one notebook. Nothing is written before `commit`, so a refused change leaves the disk as it was.
 */
export class Draft {
  private readonly collections = new Map<NoteKind, Collection>();
  private readonly edited = new Map<string, Edited>();
  private readonly now = new Date().toISOString();

  constructor(
    private readonly job: Job,
    readonly notebook: Notebook,
  ) {}

  get(kind: NoteKind, name: string): Note | undefined {
    return this.entry(kind, name).after;
  }

  history(kind: NoteKind, name: string): History {
    return this.entry(kind, name).history;
  }

  put(kind: NoteKind, note: Note): void {
    this.entry(kind, note.name).after = { ...note, updated: note.updated ?? this.now };
  }

  remove(kind: NoteKind, name: string): void {
    this.entry(kind, name).after = undefined;
  }

  get changes(): Edited[] {
    return [...this.edited.values()].filter(({ before, after }) =>
      before && after ? !haveSameContent(before, after) : before !== after,
    );
  }

  /**
   * Writes in three atomic steps: record the old versions, change the notes, record the new versions. A crash loses
   * no version, because the first step of the next commit records whatever this one did not.
   */
  commit(): void {
    const { changes } = this;
    for (const { kind, before, after, history } of changes) {
      history.flush();
      if (after) this.collection(kind).put(after);
      else if (before) this.collection(kind).remove(before.name);
    }
    for (const kind of new Set(changes.map(({ kind }) => kind))) this.collection(kind).flush();
    try {
      for (const { after, history } of changes) {
        if (after) history.record(after, after.updated ?? this.now);
        history.flush();
      }
    } catch (error) {
      this.job.omit(`The note is saved, but its version is kept only at the next change (${reasonOf(error)}).`);
    }
  }

  private collection(kind: NoteKind): Collection {
    return this.collections.getOrInsertComputed(kind, () => this.notebook.open(kind));
  }

  private entry(kind: NoteKind, name: string): Edited {
    return this.edited.getOrInsertComputed(`${kind}:${keyOf(kind, name)}`, () => {
      const before = this.collection(kind).get(name);
      return { kind, before, after: before, history: this.notebook.history(kind, name, before) };
    });
  }
}

/** The only way to change notes. `edit` runs under the lock, on the notes as they are on disk at that moment. */
export async function editNotes<Result>(
  job: Job,
  workspace: Workspace,
  project: Project,
  edit: (draft: Draft) => Result,
): Promise<Result> {
  const notebooks = Notebooks.of(job, workspace);
  const identity = notebooks.identify(project);
  const notebook = (await notebooks.find(project)) ?? notebooks.notebookAt(identity.path);
  const owner = await identity.describe(notebook.readOwner());
  return notebooks.locked(() => {
    const draft = new Draft(job, notebook);
    const result = edit(draft);
    if (draft.changes.length === 0) return result;
    notebook.removeDrafts();
    notebook.writeOwner(owner);
    draft.commit();
    return result;
  });
}
