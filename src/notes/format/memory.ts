import type { Job } from "../../base/job.ts";
import { quoted } from "../../base/text.ts";
import { type Collection, keyOf, type Note } from "../note.ts";
import { readText, UnreadableNotes, writeText } from "./disk.ts";
import { type Section, sectionSource, splitSections } from "./sections.ts";

const keyOfSection = ({ name }: { name: string }): string => keyOf("memory", name);

/** `memory.md`. A change rewrites one section and leaves the others as their author wrote them. */
export class Memory implements Collection {
  private sections: Section[];

  constructor(
    job: Job,
    private readonly path: string,
  ) {
    this.sections = splitSections(readText(job, path) ?? "");
  }

  /** All sections. Those with the same name are merged, and a heading with no text, such as a title, is skipped. */
  all(): Note[] {
    const written = this.sections.filter(({ text }) => text !== "");
    return [...Map.groupBy(written, keyOfSection).values()].map((parts) => ({
      name: (parts[0] as Section).name,
      text: parts.map(({ text }) => text).join("\n\n"),
    }));
  }

  get(name: string): Note | undefined {
    return this.all().find((note) => keyOfSection(note) === keyOfSection({ name }));
  }

  put({ name, text }: Note): void {
    const place = this.sections.findIndex((section) => keyOfSection(section) === keyOfSection({ name }));
    this.remove(name);
    this.sections.splice(place < 0 ? this.sections.length : place, 0, {
      name,
      text,
      source: sectionSource(name, text),
    });
  }

  remove(name: string): void {
    this.sections = this.sections.filter((section) => keyOfSection(section) !== keyOfSection({ name }));
  }

  flush(): void {
    const markdown = this.sections.map(({ source }) => `${source}\n`).join("\n");
    // A fence that a person left open could be closed by a new one further down, and swallow the headings between.
    const reread = splitSections(markdown);
    const lost = this.sections.find(({ name, text }, at) => reread[at]?.name !== name || reread[at].text !== text);
    if (lost) {
      throw new UnreadableNotes(this.path, `a code fence in the section ${quoted(lost.name)} is never closed`);
    }
    writeText(this.path, markdown);
  }
}
