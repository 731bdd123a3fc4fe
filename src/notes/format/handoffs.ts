import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { tryStat } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import { compareCodePoints } from "../../base/text.ts";
import { type Collection, isoDate, keyOf, type Note } from "../note.ts";
import { namesIn, readText, unlessUnreadable, writeText } from "./disk.ts";
import { splitSections } from "./sections.ts";

const FRONT_MATTER = /^\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)\n?/;
/** A key, with the indented lines that continue its value. */
const FIELD = /^\S.*(?:\n[ \t].*)*/gm;

interface Handoff extends Note {
  /** The front-matter fields that project-lens does not use, kept as written. */
  otherFields: string[];
}

/**
 * A front-matter field's value. Fields are parsed singly, because people write invalid YAML such as `title: Fix: x`.
 */
function fieldValue(field: string): string {
  const written = field.slice(field.indexOf(":") + 1).trim();
  if (!/^["'|>]/.test(written)) return written.replace(/\s*\n\s*/g, " ");
  try {
    return String(Bun.YAML.parse(written)).trim();
  } catch {
    return written;
  }
}

function splitFrontMatter(markdown: string): { title?: string; date?: string; otherFields: string[]; body: string } {
  const [whole = "", block = ""] = FRONT_MATTER.exec(markdown) ?? [];
  const fields = block.match(FIELD) ?? [];
  // Text between two `---` rules that has no `key:` line is not front matter.
  if (!fields.some((field) => /^[\w-]+[ \t]*:/.test(field))) return { otherFields: [], body: markdown };
  const [title, date] = [/^title[ \t]*:/i, /^date[ \t]*:/i].map((key) => fields.find((field) => key.test(field)));
  return {
    title: title && fieldValue(title),
    date: date && fieldValue(date),
    otherFields: fields.filter((field) => field !== title && field !== date),
    body: markdown.slice(whole.length),
  };
}

/** The title that a document gives itself, in front matter or in a heading at its top. */
export function titleIn(markdown: string): string | undefined {
  const { title, body } = splitFrontMatter(markdown);
  const [first] = splitSections(body);
  return title || (first && first.source !== first.text ? first.name : undefined);
}

/** Reads the handoff in a Markdown file. If it states no date, the file's modification time is used. */
export function readHandoff(job: Job, path: string): Handoff | undefined {
  const markdown = readText(job, path);
  if (markdown === undefined) return undefined;
  const { date, otherFields, body } = splitFrontMatter(markdown);
  const name = basename(path).replace(/\.md$/i, "");
  const updated = isoDate(date) ?? tryStat(path)?.mtime.toISOString();
  return { name, text: body, title: titleIn(markdown) ?? name, updated, otherFields };
}

/** A folder of `<label>.md` files. */
export class Handoffs implements Collection {
  private readonly files: string[];
  private readonly pending = new Map<string, string | undefined>();

  constructor(
    private readonly job: Job,
    private readonly folder: string,
  ) {
    this.files = namesIn(folder).filter((file) => /^[^.].*\.md$/i.test(file));
  }

  /** All handoffs, newest first. */
  all(): Note[] {
    return this.files
      .flatMap((file) => unlessUnreadable(this.job, () => this.read(join(this.folder, file))) ?? [])
      .sort((a, b) => compareCodePoints(b.updated ?? "", a.updated ?? ""));
  }

  get(name: string): Note | undefined {
    const path = this.pathOf(name);
    return path === undefined ? undefined : this.read(path);
  }

  put({ name, text, title = name, updated }: Note): void {
    const path = this.pathOf(name) ?? join(this.folder, `${name}.md`);
    const quotedTitle = JSON.stringify(title.replace(/\s+/g, " "));
    const fields = [`title: ${quotedTitle}`, `date: ${updated}`, ...(readHandoff(this.job, path)?.otherFields ?? [])];
    this.pending.set(path, `---\n${fields.join("\n")}\n---\n\n${text}`);
  }

  remove(name: string): void {
    const path = this.pathOf(name);
    if (path !== undefined) this.pending.set(path, undefined);
  }

  flush(): void {
    for (const [path, markdown] of this.pending) {
      if (markdown === undefined) rmSync(path);
      else writeText(path, markdown);
    }
  }

  private read(path: string): Note | undefined {
    const handoff = readHandoff(this.job, path);
    return handoff && { name: handoff.name, text: handoff.text, title: handoff.title, updated: handoff.updated };
  }

  /** A handoff's file. Names match in any case, so that they mean the same on every file system. */
  private pathOf(name: string): string | undefined {
    const matching = this.files.filter((file) => keyOf("handoff", file) === keyOf("handoff", `${name}.md`));
    const file = matching.find((each) => each === `${name}.md`) ?? matching[0];
    return file && join(this.folder, file);
  }
}
