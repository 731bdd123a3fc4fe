// The stored format of notes. `Notebook` is the entry point: it opens one repository's memory, annotations, handoffs
// and version history, each of which has a module in this folder. docs/notes.md describes the files.
import { join } from "node:path";
import * as z from "zod";
import { tryStat } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import type { Collection, Note, NoteKind } from "../note.ts";
import { Annotations } from "./annotations.ts";
import { checkFormat, FORMAT, readJson, removeDrafts, shaped, unlessUnreadable, writeJson } from "./disk.ts";
import { Handoffs } from "./handoffs.ts";
import { History } from "./history.ts";
import { Memory } from "./memory.ts";

const OWNER_FILE = "project.json";
const VERSIONS = "versions";
const PLACES: Record<NoteKind, string> = { memory: "memory.md", annotation: "annotations.json", handoff: "handoffs" };
const COLLECTIONS = { memory: Memory, annotation: Annotations, handoff: Handoffs };

const ownerFile = z.looseObject({
  /** The git directory without a final `/.git`; the folder itself for a project that is not a git repository. */
  path: z.string(),
  git_dir: z.string().nullable().default(null),
  root_commit: z.string().nullable().default(null),
  remote: z.string().nullable().default(null),
});

/** The repository that a notebook belongs to. */
export type Owner = z.output<typeof ownerFile>;

/** The folder that holds one repository's notes. It need not exist yet. */
export class Notebook {
  private readonly dates = new Map<string, string>();

  constructor(
    private readonly job: Job,
    readonly folder: string,
  ) {}

  get exists(): boolean {
    return tryStat(this.folder) !== undefined;
  }

  /** Throws when the notebook is in a format that this version does not know. */
  readOwner(): Owner | undefined {
    const path = join(this.folder, OWNER_FILE);
    const file = readJson(this.job, path, z.looseObject({ format: z.number() }));
    if (file) checkFormat(path, file.format);
    return file && shaped(path, file, ownerFile);
  }

  writeOwner(owner: Owner): void {
    const stored = this.readOwner();
    const wanted = { format: FORMAT, ...stored, ...owner };
    if (!Bun.deepEquals(stored, wanted)) writeJson(join(this.folder, OWNER_FILE), wanted);
  }

  open(kind: NoteKind): Collection {
    return new COLLECTIONS[kind](this.job, join(this.folder, PLACES[kind]));
  }

  /** A note's versions. An edit made by hand since the last version is added as a new one, and saved at `flush`. */
  history(kind: NoteKind, name: string, current: Note | undefined): History {
    const history = new History(this.job, join(this.folder, VERSIONS), kind, name);
    if (current) history.record(current, current.updated ?? this.lastWritten(kind));
    return history;
  }

  /** When a note that keeps no date of its own was last saved. */
  dateOf(kind: NoteKind, name: string): string {
    return this.dates.getOrInsertComputed(`${kind}:${name}`, () => {
      const history = unlessUnreadable(this.job, () => this.history(kind, name, undefined));
      return history?.latest?.updated ?? this.lastWritten(kind);
    });
  }

  notesWithHistory(): { kind: NoteKind; name: string }[] {
    return History.notesIn(this.job, join(this.folder, VERSIONS));
  }

  /** Removes the temporary files of killed writers. Call it only under the lock. */
  removeDrafts(): void {
    for (const place of ["", PLACES.handoff, VERSIONS]) removeDrafts(join(this.folder, place));
  }

  private lastWritten(kind: NoteKind): string {
    return (tryStat(join(this.folder, PLACES[kind]))?.mtime ?? new Date()).toISOString();
  }
}
