import * as z from "zod";
import type { Job } from "../../base/job.ts";
import { compareCodePoints } from "../../base/text.ts";
import { type Collection, isoDate, type Note } from "../note.ts";
import { checkFormat, FORMAT, readJson, shaped, writeJson } from "./disk.ts";

const annotationEntry = z.looseObject({
  summary: z.string().nullish(),
  keywords: z.union([z.array(z.string()), z.string().transform((list) => list.split(/\s*,\s*/))]).nullish(),
  sha256: z.string().nullish(),
  updated: z.string().nullish(),
  /** Other tools store the annotated file's modification time, in seconds, instead of its hash. */
  annotated_mtime: z.number().nullish(),
});

type Entry = z.output<typeof annotationEntry>;

// Not z.record, which would drop a file called `__proto__`.
const table = z.custom<object>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "expected an object",
);
const annotationsFile = z.looseObject({ version: z.number().default(FORMAT), files: table });

/** `annotations.json`. Keys that this version does not know are kept. */
export class Annotations implements Collection {
  readonly entries = new Map<string, Entry>();
  private readonly otherKeys: object;

  constructor(
    job: Job,
    private readonly path: string,
  ) {
    const { version, files, ...otherKeys } = readJson(job, path, annotationsFile) ?? { version: FORMAT, files: {} };
    checkFormat(path, version);
    this.otherKeys = otherKeys;
    for (const [name, entry] of Object.entries(files)) {
      this.entries.set(name, shaped(path, entry, annotationEntry, ["files", name]));
    }
  }

  all(): Note[] {
    return [...this.entries.keys()].sort(compareCodePoints).flatMap((name) => this.get(name) ?? []);
  }

  get(name: string): Note | undefined {
    const entry = this.entries.get(name);
    if (!entry) return undefined;
    const { summary, keywords, sha256, updated } = entry;
    return {
      name,
      text: summary ?? "",
      keywords: keywords ?? [],
      sha256: sha256 ?? undefined,
      updated: isoDate(updated),
    };
  }

  put({ name, text, keywords = [], sha256, updated }: Note): void {
    this.entries.set(name, { ...this.entries.get(name), summary: text, keywords, sha256, updated });
  }

  remove(name: string): void {
    this.entries.delete(name);
  }

  flush(): void {
    const files = Object.fromEntries([...this.entries].sort(([a], [b]) => compareCodePoints(a, b)));
    writeJson(this.path, { version: FORMAT, ...this.otherKeys, files });
  }
}
