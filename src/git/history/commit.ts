import { clip, decodeText } from "../../base/text.ts";
import { maskTokens } from "../../workspace/masking.ts";
import { corrupt } from "../errors.ts";
import type { Repository } from "../repository.ts";
import { isOid, type Oid } from "../storage/format.ts";
import type { Mailmap, Person } from "./mailmap.ts";

const MAX_SUBJECT_LENGTH = 2000;
/** Loading and checking a large commit-graph would cost a short walk more than it saves. */
const COMMITS_BEFORE_GRAPH = 500;

/** What a walk needs of a commit. */
export interface Commit {
  oid: Oid;
  tree: Oid;
  parents: Oid[];
  /** When it was committed, in seconds since 1970. */
  time: number;
  /** Set when it was read from the commit-graph. */
  graphPosition?: number;
}

export interface CommitSummary {
  sha: string;
  /** When it was authored: ISO 8601, in the author's time zone. */
  date: string;
  author: string;
  subject: string;
}

export interface CommitDetails extends Omit<CommitSummary, "subject"> {
  email: string;
  message: string;
}

function headerEnd(content: Buffer): number {
  const end = content.indexOf("\n\n");
  return end < 0 ? content.length : end;
}

function headerField(header: string, name: string): string | undefined {
  const start = header.indexOf(`\n${name} `);
  if (start < 0) return undefined;
  const end = header.indexOf("\n", start + 1);
  return header.slice(start + name.length + 2, end < 0 ? undefined : end);
}

function parseCommit(repo: Repository, oid: Oid, content: Buffer): Commit {
  let at = 0;
  const takeOid = (label: string): Oid | undefined => {
    if (content.toString("latin1", at, at + label.length) !== label) return undefined;
    const start = at + label.length;
    at = start + repo.hash.bytes * 2 + 1;
    const value = content.toString("latin1", start, at - 1);
    if (!isOid(value, repo.hash)) throw corrupt(`commit ${oid}`, "a hash is malformed");
    return value;
  };
  const tree = takeOid("tree ");
  if (!tree) throw corrupt(`commit ${oid}`, "it has no tree");
  const parents: Oid[] = [];
  for (let parent = takeOid("parent "); parent; parent = takeOid("parent ")) parents.push(parent);
  const committer = headerField(content.toString("latin1", at - 1, headerEnd(content)), "committer") ?? "";
  return { oid, tree, parents, time: secondsOf(whenOf(committer)), graphPosition: undefined };
}

/** The `<seconds> <+hhmm>` that ends an author, committer or tagger line. */
function whenOf(signature: string): string {
  return signature.slice(signature.lastIndexOf(">") + 1);
}

function secondsOf(when: string): number {
  return Number.parseInt(when, 10) || 0;
}

export function readCommit(repo: Repository, oid: Oid): Commit {
  const listed = ++repo.commitsRead > COMMITS_BEFORE_GRAPH ? repo.commitGraph?.commit(oid) : undefined;
  if (listed) return listed;
  const object = repo.objects.read(oid, "commit");
  object.parsed ??= parseCommit(repo, oid, object.content);
  const commit = object.parsed as Commit;
  const grafted = repo.grafts.get(oid);
  // A replacement is read under two names.
  return grafted || commit.oid !== oid ? { ...commit, oid, parents: grafted ?? commit.parents } : commit;
}

function decodeCommit(content: Buffer): string {
  const encoding = headerField(content.toString("latin1", 0, headerEnd(content)), "encoding");
  try {
    return encoding ? new TextDecoder(encoding as Bun.Encoding).decode(content) : decodeText(content);
  } catch {
    // Git, too, shows a message in an unknown encoding as it is.
    return decodeText(content);
  }
}

/** `when` is git's `<seconds> <+hhmm>`. */
function isoDate(when: string): string {
  const [, seconds = "0", sign = "+", zone = "0"] = /^\s*(\d{1,11})\s+([-+])(\d+)/.exec(when) ?? [];
  const [hours, minutes] = [Math.floor(Number(zone) / 100) % 100, Number(zone.slice(-2))];
  const offset = (sign === "-" ? -60 : 60) * (hours * 60 + minutes);
  const local = new Date((Number(seconds) + offset) * 1000).toISOString().slice(0, 19);
  const twoDigits = (value: number): string => String(value).padStart(2, "0");
  return offset === 0 ? `${local}Z` : `${local}${sign}${twoDigits(hours)}:${twoDigits(minutes)}`;
}

/** The first paragraph, on one line. */
function subjectOf(message: string): string {
  const lines: string[] = [];
  for (const [line] of message.matchAll(/[^\n]*\n?/g)) {
    const text = line.trimEnd();
    if (text !== "") lines.push(text);
    else if (lines.length > 0) break;
  }
  return lines.join(" ");
}

/** A commit's `Name <address>`, its author's time and its message, as they are stored. */
export function readCommitText(repo: Repository, oid: Oid): { author: string; when: string; message: string } {
  const text = decodeCommit(repo.objects.read(oid, "commit").content);
  const gap = text.indexOf("\n\n");
  const end = gap < 0 ? text.length : gap;
  const signature = headerField(text.slice(0, end), "author") ?? "";
  const when = whenOf(signature);
  return { author: signature.slice(0, signature.length - when.length), when, message: text.slice(end + 2) };
}

export function parsePerson(text: string): Person {
  const [name = "", email = ""] = text.split(/[<>]/, 2);
  return { name: name.trim(), email };
}

/** The commit's author and message, with no token masked. */
export function describeCommit(repo: Repository, oid: Oid, mailmap?: Mailmap): CommitDetails {
  const { author, when, message } = readCommitText(repo, oid);
  const stored = parsePerson(author);
  const { name, email } = mailmap?.properOf(stored) ?? stored;
  return { sha: oid, date: isoDate(when), author: name, email, message };
}

/** When a commit was committed, or an annotated tag made: git's `creatordate`. */
export function creationOf(repo: Repository, oid: Oid): { time: number; date: string } | undefined {
  const { type, content } = repo.objects.read(oid);
  if (type !== "commit" && type !== "tag") return undefined;
  const signature = headerField(
    content.toString("latin1", 0, headerEnd(content)),
    type === "tag" ? "tagger" : "committer",
  );
  return signature ? { time: secondsOf(whenOf(signature)), date: isoDate(whenOf(signature)) } : undefined;
}

export function summarizeCommit(repo: Repository, oid: Oid, mailmap?: Mailmap): CommitSummary {
  const { sha, date, author, message } = describeCommit(repo, oid, mailmap);
  return { sha, date, author, subject: clip(subjectOf(maskTokens(message)), MAX_SUBJECT_LENGTH) };
}
