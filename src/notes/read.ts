import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { didYouMean } from "../base/similarity.ts";
import { clip, counted, quoted } from "../base/text.ts";
import { maskTokens } from "../workspace/masking.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { stalenessOf } from "./annotated-file.ts";
import { unlessUnreadable } from "./format/disk.ts";
import type { Version } from "./format/history.ts";
import type { Notebook } from "./format/notebook.ts";
import { keyOf, NOTE_KINDS, type Note, type NoteKind, noteNotFound, spelledName } from "./note.ts";
import { Notebooks } from "./notebooks.ts";
import { reportOrphans } from "./orphans.ts";
import { readableNotebook, type ShownNote, shownNotes } from "./recall.ts";
import { rankBlocks } from "./relevance.ts";

const SUMMARY_LENGTH = 120;
const ANNOTATION_LENGTH = 300;
const BLOCK_LENGTH = 1000;

export interface Selection {
  /** The project to read. When it is absent, every project is read. */
  project?: string;
  kind?: NoteKind;
  name?: string;
}

export type NoteRow = [project: string, kind: NoteKind, name: string, updated: string | null, summary: string];
export type VersionRow = [...NoteRow, version: number];

interface Source {
  project: Project;
  notebook: Notebook;
}

export type Found = ShownNote & Source;

/** Answers questions about the notes that a selection covers. */
export class NotesReader {
  private constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly selection: Selection,
    private readonly sources: Source[],
  ) {}

  static async open(job: Job, workspace: Workspace, selection: Selection): Promise<NotesReader> {
    const sources: Source[] = [];
    if (selection.project !== undefined) {
      const project = await workspace.registry.resolve(job, selection.project);
      if (selection.kind === "annotation" && selection.name) workspace.gate.admit(project, selection.name);
      const notebook = await Notebooks.of(job, workspace).find(project);
      if (notebook) sources.push({ project, notebook });
      reportOrphans(job, workspace, project, notebook);
    } else {
      for (const project of await workspace.registry.all(job)) {
        const notebook = await readableNotebook(job, workspace, project);
        // Worktrees share their notes, which are listed once.
        if (notebook && sources.every((known) => known.notebook.folder !== notebook.folder))
          sources.push({ project, notebook });
        await job.yieldIfDue();
      }
    }
    return new NotesReader(job, workspace, selection, sources);
  }

  index(): NoteRow[] {
    return this.selected().map((note) => this.rowOf(note, summaryOf(note)));
  }

  search(query: string): NoteRow[] {
    return rankBlocks(this.selected(), query).map(({ note, block }) => this.rowOf(note, clip(block, BLOCK_LENGTH)));
  }

  /** The annotations whose files have changed, each with the reason. */
  async stale(): Promise<NoteRow[]> {
    const rows: NoteRow[] = [];
    for (const note of this.selected().filter(({ kind }) => kind === "annotation")) {
      const staleness = stalenessOf(this.job, this.workspace, note.project, note);
      if (staleness) rows.push(this.rowOf(note, `${staleness}: ${summaryOf(note)}`));
      await this.job.yieldIfDue();
    }
    return rows;
  }

  /** The versions of each selected note, newest first. Deleted notes are included. */
  versions(): VersionRow[] {
    return this.histories().flatMap(({ project, kind, versions }) =>
      versions.map((version, at): VersionRow => {
        const summary = changeFrom(versions[at + 1], version);
        return [project.label, kind, version.name, version.updated, summary, version.version];
      }),
    );
  }

  /** The note that the selection names, either current or at `version`. */
  one(version?: number): Note {
    const { kind, name = "" } = this.selection;
    if (version !== undefined) {
      const found = theOnly(name, this.histories())?.versions.find((each) => each.version === version);
      if (!found) throw noteNotFound(kind, name, ` at version ${version}.`);
      return found;
    }
    const note = theOnly(name, this.selected());
    // The note may be in a file that could not be read.
    if (!note && this.job.partial.length > 0) throw noteNotFound(kind, name, `. ${this.job.partial.join(" ")}`);
    if (!note)
      throw noteNotFound(
        kind,
        name,
        `.${didYouMean(
          name,
          this.all().map((each) => each.name),
        )}`,
      );
    const staleness = note.kind === "annotation" && stalenessOf(this.job, this.workspace, note.project, note);
    if (staleness) this.job.omit(`This annotation may be out of date: its file is ${staleness}.`);
    return note;
  }

  /** All the selected notes as one Markdown document. */
  full(): string {
    const headingOf = ({ project, kind, name }: Found): string =>
      [!this.selection.project && project.label, !this.selection.kind && kind, name].filter(Boolean).join(": ");
    return this.selected()
      .map((note) => `## ${headingOf(note)}\n\n${note.text.trimEnd()}\n`)
      .join("\n");
  }

  private get kinds(): readonly NoteKind[] {
    return this.selection.kind ? [this.selection.kind] : NOTE_KINDS;
  }

  private all(): Found[] {
    return this.sources.flatMap((source) =>
      this.kinds.flatMap((kind) => {
        const notes = this.attempt(() => shownNotes(this.workspace, source.project, source.notebook, kind));
        return (notes ?? []).map((note) => ({ ...note, ...source }));
      }),
    );
  }

  private selected(): Found[] {
    return this.all().filter((note) => this.isNamed(note));
  }

  private isNamed({ kind, name }: { kind: NoteKind; name: string }): boolean {
    const wanted = this.selection.name;
    return wanted === undefined || keyOf(kind, name) === keyOf(kind, spelledName(kind, wanted));
  }

  /** Runs `read`. A damaged file fails a call about that file alone; any other call skips it and reports that. */
  private attempt<Result>(read: () => Result): Result | undefined {
    const { project, kind } = this.selection;
    return project && kind ? read() : unlessUnreadable(this.job, read);
  }

  private histories(): (Source & { kind: NoteKind; versions: Version[] })[] {
    const current = this.selected();
    return this.sources.flatMap(({ project, notebook }) => {
      const mayShow = ({ kind, name }: { kind: NoteKind; name: string }): boolean =>
        this.kinds.includes(kind) && (kind !== "annotation" || this.workspace.gate.allows(project, name));
      const past = notebook.notesWithHistory().filter((note) => mayShow(note) && this.isNamed(note));
      const present = current.filter((note) => note.notebook === notebook);
      const distinct = new Map(
        [...past, ...present].map((note) => [`${note.kind}:${keyOf(note.kind, note.name)}`, note]),
      );
      // The stored notes are read again, because a masked text would differ and be taken for a new version.
      const stored = new Map(this.kinds.map((kind) => [kind, this.attempt(() => notebook.open(kind))]));
      return [...distinct.values()].map(({ kind, name }) => {
        const history = this.attempt(() => notebook.history(kind, name, stored.get(kind)?.get(name)));
        const versions = [...(history?.newestFirst() ?? [])].map((each) => ({ ...each, text: maskTokens(each.text) }));
        return { project, notebook, kind, versions };
      });
    });
  }

  private rowOf(note: Found, summary: string): NoteRow {
    return [
      note.project.label,
      note.kind,
      note.name,
      note.updated ?? note.notebook.dateOf(note.kind, note.name),
      summary,
    ];
  }
}

function theOnly<Item extends { project: Project; kind: NoteKind }>(name: string, matches: Item[]): Item | undefined {
  if (matches.length <= 1) return matches[0];
  const places = matches.map(({ project, kind }) => `${kind} in ${project.label}`).join(", ");
  throw new LensError(`The note ${quoted(name)} is ambiguous; give "project" and "kind" for one of: ${places}.`);
}

function oneLine(text: string, length: number): string {
  return clip(
    text
      .trim()
      .slice(0, length * 4)
      .replace(/\s+/g, " "),
    length,
  );
}

function summaryOf({ text, title, keywords }: Note): string {
  if (!keywords) return oneLine(title ?? text, SUMMARY_LENGTH);
  return oneLine(text, ANNOTATION_LENGTH) || keywords.join(", ");
}

/** Describes how a version differs from the one before it. */
function changeFrom(earlier: Version | undefined, { text, keywords }: Version): string {
  const added = earlier && text.startsWith(earlier.text) ? text.slice(earlier.text.length) : "";
  if (added.trim()) return `+ ${oneLine(added, SUMMARY_LENGTH)}`;
  return oneLine(text, SUMMARY_LENGTH) || counted(keywords?.length ?? 0, "keyword");
}
