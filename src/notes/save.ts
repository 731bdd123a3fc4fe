import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { quoted } from "../base/text.ts";
import { MASK, tokensIn } from "../workspace/masking.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { hashOfFile } from "./annotated-file.ts";
import { type Draft, editNotes } from "./edit.ts";
import { withLineFeeds } from "./format/disk.ts";
import { titleIn } from "./format/handoffs.ts";
import { trimBlankLines } from "./format/sections.ts";
import { checkName, haveSameContent, type Note, type NoteKind, noteNotFound, spelledName } from "./note.ts";

const MAX_SUMMARY_LENGTH = 4000;
const MAX_KEYWORDS = 64;
const MAX_KEYWORD_LENGTH = 100;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)]) /;

export interface Change {
  kind: NoteKind;
  name: string;
  mode: "append" | "replace" | "create" | "delete" | "restore";
  content?: string;
  keywords?: string[];
  version?: number;
}

/** Applies one change to a note. Returns false if the note was already in that state. */
export async function saveNote(job: Job, workspace: Workspace, project: Project, given: Change): Promise<boolean> {
  checkParameters(given);
  const change = { ...given, name: storedName(workspace, project, given.kind, given.name) };
  const { kind, name, mode } = change;
  const annotates = kind === "annotation" && mode !== "delete" && mode !== "restore";
  const sha256 = annotates ? hashOfFile(job, workspace, project, name) : undefined;
  if (annotates && !sha256) {
    throw new LensError(`File not found: ${quoted(name)} does not exist in ${project.label}; annotate one that does.`);
  }
  return editNotes(job, workspace, project, (draft) => {
    if (mode === "delete") deleteNote(draft, change);
    else if (mode === "restore") restoreNote(draft, change);
    else writeNote(job, draft, change, { sha256 });
    return draft.changes.length > 0;
  });
}

/** A caller's name for a note, spelled as it is stored. */
export function storedName(workspace: Workspace, project: Project, kind: NoteKind, name: string): string {
  return kind === "annotation" ? workspace.gate.admit(project, name).relative : spelledName(kind, name);
}

function checkParameters({ kind, mode, content, keywords, version }: Change): void {
  const writes = mode !== "delete" && mode !== "restore";
  if (version !== undefined && mode !== "restore") throw new LensError('"version" goes only with mode "restore".');
  if (keywords && kind !== "annotation") throw new LensError('"keywords" go only with kind "annotation".');
  if (!writes && (content?.trim() || keywords)) {
    throw new LensError(`Mode "${mode}" acts on the whole note and takes no "content"; to edit it, use "replace".`);
  }
  if (writes && !content?.trim() && !keywords) {
    throw new LensError(`The parameter "content" is required to ${mode}; to remove a note, use mode "delete".`);
  }
}

function deleteNote(draft: Draft, { kind, name }: Change): void {
  if (!draft.get(kind, name)) throw noteNotFound(kind, name);
  draft.remove(kind, name);
}

/** Restores a note to `version`, or undoes its last change if no version is given. */
function restoreNote(draft: Draft, { kind, name, version }: Change): void {
  const [current, history] = [draft.get(kind, name), draft.history(kind, name)];
  if (!history.latest) throw noteNotFound(kind, name);
  const wanted = history
    .newestFirst()
    .find((each) => (version === undefined ? !current || !haveSameContent(each, current) : each.version === version));
  if (!wanted) {
    const which = version === undefined ? "earlier version" : `version ${version}`;
    throw new LensError(`The ${kind} ${quoted(name)} has no ${which}; notes with view "versions" lists them.`);
  }
  if (!current && kind !== "annotation") checkName(kind, wanted.name);
  draft.put(kind, { ...wanted, updated: undefined });
}

/** Appends, replaces or creates. `known` is what the caller knows of the note beyond its content. */
export function writeNote(job: Job, draft: Draft, change: Change, known: Partial<Note> = {}): void {
  const { kind, mode } = change;
  const old = draft.get(kind, change.name);
  if (!old && kind !== "annotation") checkName(kind, change.name);
  if (old && mode === "create") {
    throw new LensError(
      `The ${kind} ${quoted(old.name)} already exists; use mode "append" or "replace", or another name.`,
    );
  }
  const content = withLineFeeds(change.content ?? "").toWellFormed();
  if (content.includes("\0")) throw new LensError('Invalid "content": it holds a NUL character; remove it.');
  const note = { ...COMPOSERS[kind](old, content, change), name: old?.name ?? change.name, ...known };
  const size = Buffer.byteLength(note.text);
  if (size > job.limits.note_bytes) {
    throw new LensError(
      `The note is too large: it would be ${size} bytes, and the limit is ${job.limits.note_bytes} (limits.note_bytes). Shorten it, or start another.`,
    );
  }
  if (content.includes(MASK) && tokensIn(old?.text ?? "").some((token) => !note.text.includes(token))) {
    throw new LensError(`The content has ${MASK} where the note has a secret, which would be lost; append instead.`);
  }
  draft.put(kind, note);
}

type Composer = (old: Note | undefined, content: string, change: Change) => Omit<Note, "name">;

const COMPOSERS: Record<NoteKind, Composer> = {
  memory(old, content, { mode }) {
    const text = trimBlankLines(content);
    if (!old || mode !== "append") return { text };
    if (holdsLines(old.text, text)) return { text: old.text };
    const continuesList = LIST_ITEM.test(text) && LIST_ITEM.test(old.text.slice(old.text.lastIndexOf("\n") + 1));
    return { text: `${old.text}${continuesList ? "\n" : "\n\n"}${text}` };
  },

  handoff(old, content, { name, mode }) {
    if (old && mode === "append") return { text: `${old.text.trimEnd()}\n\n${content}`, title: old.title };
    return { text: content, title: titleIn(content)?.replace(/\s+/g, " ") ?? old?.title ?? name };
  },

  /** A file has only one annotation, so a new one always replaces the old. */
  annotation(old, content, { mode, keywords = [] }) {
    const kept = mode === "append" ? old : undefined;
    const text = content.trim() || (kept?.text ?? "");
    const words = [...(kept?.keywords ?? []), ...keywords.flatMap((each) => each.split(","))];
    const distinct = [...new Set(words.map((word) => word.replace(/\s+/g, " ").trim().toWellFormed()).filter(Boolean))];
    if (text.length > MAX_SUMMARY_LENGTH) {
      throw new LensError(
        `The summary is too large: the limit is ${MAX_SUMMARY_LENGTH} characters. Put the rest in memory.`,
      );
    }
    if (distinct.length > MAX_KEYWORDS || distinct.some((word) => word.length > MAX_KEYWORD_LENGTH)) {
      throw new LensError(
        `Invalid "keywords": the limit is ${MAX_KEYWORDS}, each of ${MAX_KEYWORD_LENGTH} characters.`,
      );
    }
    return { text, keywords: distinct };
  },
};

/** Whether a text has these whole lines, in a row. Spacing and Unicode form do not count. */
export function holdsLines(text: string, lines: string): boolean {
  const plain = (each: string): string =>
    `\n${each}\n`.normalize("NFC").replace(/\s+/g, (gap) => (gap.includes("\n") ? "\n" : " "));
  return plain(text).includes(plain(lines));
}
