// `git log -S`: whether a commit changes how often a text occurs in some file.
import type { ByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { Lru } from "../../base/lru.ts";
import { counted, decodeText, isUtf16, normalizeLineEnds } from "../../base/text.ts";
import { MASK, maskTokens } from "../../workspace/masking.ts";
import { commitChanges } from "../diff/changes.ts";
import { Contents } from "../diff/contents.ts";
import { withRenames } from "../diff/renames.ts";
import { MissingObjectError, TooLargeError, throwIfOverdue } from "../errors.ts";
import { displayPath } from "../paths.ts";
import type { History } from "../project-history.ts";
import type { Oid } from "../storage/format.ts";
import { Mode } from "../storage/modes.ts";
import type { FileEdit } from "./gist.ts";
import type { Change, Version } from "./tree.ts";
import type { Step } from "./walk.ts";

/** A version is counted for the commit that replaced it, and again for the one that made it. */
const KEPT_COUNTS = 100_000;
/** Stands for a token. Unlike the mask that replies show, no text that is searched for holds it. */
const TOKEN_MASK = "\0";

const maskedText = (content: Buffer): string => maskTokens(normalizeLineEnds(decodeText(content)), TOKEN_MASK);

export class Pickaxe {
  private readonly text: string;
  /** The longest part of the text whose bytes are the same in UTF-8 and Latin-1, and with any line ends. */
  private readonly probe: Buffer;
  private readonly counts = new Lru<Oid, number>(KEPT_COUNTS);
  private readonly isShown = new Map<ByteString, boolean>();
  private readonly unread = new Set<Oid | undefined>();
  private whyUnread = "";

  /** `text` holds no NUL. */
  constructor(
    private readonly job: Job,
    private readonly history: History,
    text: string,
  ) {
    this.text = normalizeLineEnds(text);
    this.probe = Buffer.from(this.text.split(/[^\t -~]+/).sort((a, b) => b.length - a.length)[0] ?? "");
  }

  /** As in git, a merge never matches, and a file that only moved changes nothing. */
  async matches(step: Step): Promise<boolean> {
    if (step.commit.parents.length > 1) return false;
    const changes = this.changesOf(step);
    let [added, deleted] = [0, 0];
    for (const { before, after } of changes) {
      const [old, now] = [this.countIn(before), this.countIn(after)];
      if (old !== undefined && now !== undefined && old !== now) {
        if (before && after) return true;
        added += now;
        deleted += old;
      }
      if (changes.length > 1) await this.job.yieldIfDue();
    }
    // However the files pair up as renames, totals that differ leave one pair or one file that differs.
    if (added !== deleted) return true;
    if (added === 0) return false;
    const moves = changes.filter(({ before, after }) => !before || !after);
    return (await withRenames(new Contents(this.job, this.history.repo), moves)).some((move) => this.differs(move));
  }

  /** The lines that have the text, and those that took or had their place, in the files for which a commit matches. */
  editsOf(step: Step): FileEdit[] {
    const linesIn = (version: Version | undefined): string[] =>
      version?.oid === undefined || version.mode === Mode.submodule
        ? []
        : maskedText(this.history.repo.objects.read(version.oid, "blob").content).split("\n");
    const telling = (own: string[], other: string[]): string[] => {
      const placeOf = (lines: string[], at: number): string => `${lines[at - 1] ?? ""}\n${lines[at + 1] ?? ""}`;
      const places = new Set(other.flatMap((line, at) => (line.includes(this.text) ? placeOf(other, at) : [])));
      const kept = new Set(other);
      const isReplaced = (line: string, at: number): boolean =>
        !kept.has(line) && /\w/.test(placeOf(own, at)) && places.has(placeOf(own, at));
      return own
        .filter((line, at) => line.includes(this.text) || isReplaced(line, at))
        .map((line) => line.replaceAll(TOKEN_MASK, MASK));
    };
    return this.changesOf(step)
      .filter((change) => this.differs(change))
      .map(({ path, before, after }) => {
        const [was, is] = [linesIn(before), linesIn(after)];
        return { path: displayPath(path), edit: [telling(was, is), telling(is, was)] };
      });
  }

  /** Sentences on what was not searched. They never depend on what a hidden file holds. */
  get omissions(): string[] {
    const hidden = [...this.isShown.values()].filter((isShown) => !isShown).length;
    return [
      ...(hidden > 0 ? [`Not searched: ${counted(hidden, "secret or excluded file")}.`] : []),
      ...(this.unread.size > 0
        ? [`Not searched: ${counted(this.unread.size, "file version")}. ${this.whyUnread}`]
        : []),
    ];
  }

  private changesOf({ commit, change }: Step): Change[] {
    const isOneFile = change && change.before?.mode !== Mode.tree && change.after?.mode !== Mode.tree;
    return (isOneFile ? [change] : commitChanges(this.job, this.history, commit)).filter(({ path }) =>
      this.isShown.getOrInsertComputed(path, this.history.shows),
    );
  }

  private differs({ before, after }: Change): boolean {
    const [old, now] = [this.countIn(before), this.countIn(after)];
    return old !== undefined && now !== undefined && old !== now;
  }

  /** Undefined when the version cannot be read. */
  private countIn(version: Version | undefined): number | undefined {
    if (version?.oid === undefined) return 0;
    if (version.mode === Mode.submodule) return this.countInText(`Subproject commit ${version.oid}\n`);
    const known = this.counts.get(version.oid);
    if (known !== undefined || this.unread.has(version.oid)) return known;
    throwIfOverdue(this.job);
    try {
      const { content } = this.history.repo.objects.read(version.oid, "blob");
      const mayHold = isUtf16(content) || content.includes(this.probe);
      const count = mayHold ? this.countInText(maskedText(content)) : 0;
      this.counts.set(version.oid, count, 1);
      return count;
    } catch (error) {
      if (!(error instanceof MissingObjectError || error instanceof TooLargeError)) throw error;
      this.unread.add(version.oid);
      this.whyUnread ||= error.message;
      return undefined;
    }
  }

  /** Occurrences do not overlap. */
  private countInText(content: string): number {
    let count = 0;
    for (let at = content.indexOf(this.text); at >= 0; at = content.indexOf(this.text, at + this.text.length)) count++;
    return count;
  }
}
