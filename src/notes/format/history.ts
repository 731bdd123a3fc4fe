import { join } from "node:path";
import * as z from "zod";
import type { Job } from "../../base/job.ts";
import { haveSameContent, keyOf, NOTE_KINDS, type Note, type NoteKind } from "../note.ts";
import { hashedName, namesIn, readJson, UnreadableNotes, unlessUnreadable, writeText } from "./disk.ts";

const storedVersion = z.looseObject({
  version: z.int().positive(),
  updated: z.string(),
  text: z.string().optional(),
  /**
   * Stored instead of `text` when that is a prefix of the next version's, so that appending does not store it twice.
   */
  prefix_bytes: z.int().nonnegative().optional(),
  title: z.string().optional(),
  keywords: z.array(z.string()).optional(),
  sha256: z.string().optional(),
});

const historyFile = z.object({ kind: z.enum(NOTE_KINDS), name: z.string(), versions: z.array(storedVersion) });

type StoredVersion = z.output<typeof storedVersion>;

export interface Version extends Note {
  version: number;
  updated: string;
}

/** Every state that one note has had, oldest first, in a file of its own. None is ever dropped. */
export class History {
  private readonly path: string;
  private readonly stored: StoredVersion[];
  private isChanged = false;

  constructor(
    job: Job,
    folder: string,
    private readonly kind: NoteKind,
    private name: string,
  ) {
    const key = keyOf(kind, name);
    this.path = join(folder, `${hashedName(`${kind}-${key}`, `${kind}:${key}`)}.json`);
    const file = readJson(job, this.path, historyFile);
    this.stored = file?.versions ?? [];
    this.name = file?.name ?? name;
    const isSound = (entry: StoredVersion, at: number): boolean =>
      entry.text !== undefined || (entry.prefix_bytes !== undefined && at < this.stored.length - 1);
    if (!this.stored.every(isSound)) throw new UnreadableNotes(this.path, "a version has no text");
  }

  /** The notes that have versions in a folder, deleted ones included. */
  static notesIn(job: Job, folder: string): { kind: NoteKind; name: string }[] {
    return namesIn(folder)
      .filter((file) => file.endsWith(".json"))
      .flatMap((file) => unlessUnreadable(job, () => readJson(job, join(folder, file), historyFile)) ?? [])
      .map(({ kind, name }) => ({ kind, name }));
  }

  get latest(): Version | undefined {
    return this.newestFirst().next().value;
  }

  *newestFirst(): Generator<Version, undefined> {
    let whole = Buffer.alloc(0);
    for (const { version, updated, text, prefix_bytes, title, keywords, sha256 } of this.stored.toReversed()) {
      whole = text === undefined ? whole.subarray(0, prefix_bytes) : Buffer.from(text);
      yield { version, name: this.name, updated, text: text ?? whole.toString(), title, keywords, sha256 };
    }
  }

  /** Adds the note as a new version, unless it equals the latest. */
  record(note: Note, updated: string): void {
    const { latest } = this;
    if (latest && haveSameContent(latest, note)) return;
    if (latest && note.text.startsWith(latest.text)) {
      Object.assign(this.stored.at(-1) ?? {}, { text: undefined, prefix_bytes: Buffer.byteLength(latest.text) });
    }
    const { text, title, keywords, sha256 } = note;
    this.stored.push({ version: (latest?.version ?? 0) + 1, updated, text, title, keywords, sha256 });
    this.name = note.name;
    this.isChanged = true;
  }

  flush(): void {
    if (!this.isChanged) return;
    const head = `"kind": "${this.kind}", "name": ${JSON.stringify(this.name)}`;
    writeText(
      this.path,
      `{${head}, "versions": [\n${this.stored.map((each) => JSON.stringify(each)).join(",\n")}\n]}\n`,
    );
    this.isChanged = false;
  }
}
