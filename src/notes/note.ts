import { posix } from "node:path";
import { LensError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import { foldName } from "../workspace/project.ts";
import { nameIn } from "./format/sections.ts";

export const NOTE_KINDS = ["memory", "annotation", "handoff"] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

export interface Note {
  name: string;
  text: string;
  /** ISO 8601. A memory section keeps no date of its own. */
  updated?: string;
  /** The title, for a handoff. */
  title?: string;
  /** The keywords, for an annotation. */
  keywords?: string[];
  /** For an annotation, the hash of the file's bytes when it was annotated. */
  sha256?: string;
}

/** The stored notes of one kind, as read at one moment. Changes reach the disk at `flush`. */
export interface Collection {
  /** All notes, in listing order. */
  all(): Note[];
  get(name: string): Note | undefined;
  put(note: Note): void;
  remove(name: string): void;
  flush(): void;
}

const MAX_NAME_BYTES = 200;
const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** A name without what callers add to it out of habit: `## `, `.md` or `./`. */
export function spelledName(kind: NoteKind, name: string): string {
  if (kind === "annotation") return posix.normalize(name);
  return kind === "handoff" ? name.trim().replace(/\.md$/i, "") : nameIn(name.replace(/^\s*#+ /, ""));
}

/** A normalised name, equal for all spellings of one note's name. An annotation's name is a path, and stays exact. */
export function keyOf(kind: NoteKind, name: string): string {
  return kind === "annotation" ? name : foldName(name).trim().replace(/\s+/g, " ");
}

export function haveSameContent(a: Note, b: Note): boolean {
  const content = ({ text, title, keywords = [], sha256 }: Note): string =>
    JSON.stringify([text, title, keywords, sha256]);
  return content(a) === content(b);
}

function faultOfName(kind: "memory" | "handoff", name: string): string | undefined {
  if (name.trim() === "") return "it is blank";
  if (Buffer.byteLength(name) > MAX_NAME_BYTES) return `it is over ${MAX_NAME_BYTES} bytes`;
  if (/[\p{Cc}\u2028\u2029]/u.test(name) || !name.isWellFormed()) return "it must be one line of plain text";
  if (/^[\\/]|(?:^|[\\/])\.\.?(?:[\\/]|$)/.test(name)) return "it is a label, not a path";
  if (spelledName(kind, name) !== name) return `it would be read as ${quoted(spelledName(kind, name))}`;
  if (kind === "memory") return undefined;
  if (/[\\/:*?"<>|]|^\.|\.$/.test(name)) return 'a label has none of \\ / : * ? " < > | and no dot at either end';
  return RESERVED_ON_WINDOWS.test(name) ? "Windows reserves it" : undefined;
}

/** Throws for an invalid memory or handoff name. An annotation's name is a path, which the gate checks. */
export function checkName(kind: "memory" | "handoff", name: string): void {
  const fault = faultOfName(kind, name);
  if (fault) throw new LensError(`Invalid name ${quoted(name)}: ${fault}. Use one such as "release-steps".`);
}

/** The error for a missing note; `ending` finishes its first sentence. An invalid name gets its own error. */
export function noteNotFound(kind: NoteKind | undefined, name: string, ending: string = "."): LensError {
  if (kind !== "annotation") checkName(kind ?? "memory", spelledName(kind ?? "memory", name));
  return new LensError(
    `Note not found: there is no ${kind ?? "note"} ${quoted(name)}${ending} Call notes without "name" for a list.`,
  );
}

/** A date as notes store it, if the value is one. */
export function isoDate(value: unknown): string | undefined {
  if (typeof value !== "string" || !/\d{4}/.test(value)) return undefined;
  const time = Date.parse(value);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}
