import { Lru } from "../../base/lru.ts";
import { counted, quoted } from "../../base/text.ts";
import type { Change, Version } from "../history/tree.ts";
import { displayPath } from "../paths.ts";
import { quotePath } from "../quoting.ts";
import { isSameType } from "../storage/modes.ts";
import type { TextPart } from "../text-pages.ts";
import type { Comparison, Contents } from "./contents.ts";
import { formatHunks } from "./hunks.ts";

const SHORT_HASH_LENGTH = 7;
const KEPT_LINES = 200_000;

/** Git's letter for a change. */
export function letterOf({ before, after, renamed }: Change): string {
  if (!before || !after) return before ? "D" : "A";
  return renamed ? "R" : isSameType(before.mode, after.mode) ? "M" : "T";
}

function keepsContent({ before, after }: Change): boolean {
  return before?.oid === after?.oid && !after?.isDirty;
}

function headerLines({ path, before, after, renamed }: Change, hashLength: number): string[] {
  const octal = ({ mode }: Version): string => mode.toString(8);
  const hash = (version: Version | undefined): string => version?.oid?.slice(0, hashLength) ?? "0".repeat(hashLength);
  const lines = [`diff --git ${quotePath(`a/${renamed?.from ?? path}`)} ${quotePath(`b/${path}`)}`];
  if (after && !before) lines.push(`new file mode ${octal(after)}`);
  if (before && !after) lines.push(`deleted file mode ${octal(before)}`);
  if (before && after && before.mode !== after.mode)
    lines.push(`old mode ${octal(before)}`, `new mode ${octal(after)}`);
  if (renamed) {
    lines.push(
      `similarity index ${renamed.similarity}%`,
      `rename from ${quotePath(renamed.from)}`,
      `rename to ${quotePath(path)}`,
    );
  }
  if (before?.oid !== after?.oid) {
    lines.push(
      `index ${hash(before)}..${hash(after)}${before && before.mode === after?.mode ? ` ${octal(before)}` : ""}`,
    );
  }
  return lines;
}

/** One diff as text: a summary of its files, then their patches. No file is read until its part is asked for. */
export class Patch {
  /** Spares a small diff from being worked out twice, for its summary and for its patches. */
  private readonly compared = new Lru<Change, Comparison>(KEPT_LINES);

  constructor(
    private readonly contents: Contents,
    private readonly changes: Change[],
    private readonly contextLines: number,
  ) {}

  get parts(): TextPart[] {
    if (this.changes.length === 0) return [];
    return [
      () => ({ text: `${counted(this.changes.length, "file")} changed\n` }),
      ...this.changes.map((change) => () => ({ text: this.summaryLine(change) })),
      () => ({ text: "\n" }),
      // A file that became a link, or the like, is patched as a deletion and an addition.
      ...this.changes
        .flatMap((change) =>
          letterOf(change) === "T"
            ? [
                { ...change, after: undefined },
                { ...change, before: undefined },
              ]
            : [change],
        )
        .map((change) => () => this.fileText(change)),
    ];
  }

  private compare(change: Change): Comparison {
    const comparison = this.compared.get(change) ?? this.contents.compare(change);
    this.compared.set(
      change,
      comparison,
      comparison.kind === "text" ? comparison.before.count + comparison.after.count : 1,
    );
    return comparison;
  }

  private summaryLine(change: Change): string {
    const name = `${letterOf(change)} ${change.renamed ? `${quotePath(change.renamed.from)} -> ` : ""}${quotePath(change.path)}`;
    if (keepsContent(change)) return `${name}\n`;
    const comparison = this.compare(change);
    if (comparison.kind !== "text") return `${name} (${comparison.kind === "binary" ? "binary" : "not shown"})\n`;
    const added = comparison.edits.reduce((sum, { newStart, newEnd }) => sum + newEnd - newStart, 0);
    return `${name} +${added} -${added + comparison.before.count - comparison.after.count}\n`;
  }

  private fileText(change: Change): ReturnType<TextPart> {
    const { job, repo } = this.contents;
    const header = (hashLength: number): string => `${headerLines(change, hashLength).join("\n")}\n`;
    if (keepsContent(change)) return { text: header(SHORT_HASH_LENGTH) };
    const comparison = this.compare(change);
    const shownPath = quoted(displayPath(change.path));
    const oldName = change.before ? quotePath(`a/${change.renamed?.from ?? change.path}`) : "/dev/null";
    const newName = change.after ? quotePath(`b/${change.path}`) : "/dev/null";
    if (comparison.kind === "unread") job.omit(`The lines of ${shownPath} are not shown. ${comparison.reason}`);
    // With whole hashes, "git apply" takes the new content from the repository's objects.
    if (comparison.kind !== "text")
      return { text: `${header(repo.hash.bytes * 2)}Binary files ${oldName} and ${newName} differ\n` };
    const { text, hasMasks, isRecoded } = formatHunks(
      comparison.before,
      comparison.after,
      comparison.edits,
      this.contextLines,
    );
    if (isRecoded)
      job.omit(`${shownPath} is not UTF-8 and is shown as Latin-1; encode its patch so before applying it.`);
    const label = (name: string): string => (name.includes(" ") ? `${name}\t` : name);
    const names = text === "" ? "" : `--- ${label(oldName)}\n+++ ${label(newName)}\n`;
    return { text: header(SHORT_HASH_LENGTH) + names + text, hasMasks, change };
  }
}
