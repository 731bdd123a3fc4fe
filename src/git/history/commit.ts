import { isAscii } from "node:buffer";
import { clip, decodeText } from "../../base/text.ts";
import { maskTokens } from "../../workspace/masking.ts";
import { corrupt } from "../errors.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import type { Mailmap, Person } from "./mailmap.ts";

const MAX_SUBJECT_LENGTH = 2000;
/** Loading and checking a large commit-graph would cost a short walk more than it saves. */
const COMMITS_BEFORE_GRAPH = 500;
/** ISO-2022 encodings are written in ASCII, with escapes. */
const ESCAPE = 0x1b;
const PARENT = "\nparent ";
/** The lines that open a commit: its tree and its parents. */
const LINKS = {
  sha1: /^tree [0-9a-f]{40}(?:\nparent [0-9a-f]{40})*(?=\n(?!parent )|$)/,
  sha256: /^tree [0-9a-f]{64}(?:\nparent [0-9a-f]{64})*(?=\n(?!parent )|$)/,
};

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

/** One character a byte, so that a position in it is one in the content too. */
function headerOf(content: Buffer): string {
  const text = content.toString("latin1");
  const end = text.indexOf("\n\n");
  return end < 0 ? text : text.slice(0, end);
}

function headerField(header: string, name: string): string | undefined {
  const start = header.indexOf(`\n${name} `);
  if (start < 0) return undefined;
  const end = header.indexOf("\n", start + 1);
  return header.slice(start + name.length + 2, end < 0 ? undefined : end);
}

function parseCommit({ hash }: Repository, oid: Oid, content: Buffer): Commit {
  const header = headerOf(content);
  if (!header.startsWith("tree ")) throw corrupt(`commit ${oid}`, "it has no tree");
  const links = LINKS[hash.name].exec(header)?.[0].length;
  if (!links) throw corrupt(`commit ${oid}`, "a hash is malformed");
  // A slice of the header would keep all of it in memory for as long as a walk remembers the hash.
  const length = hash.bytes * 2;
  const treeEnd = "tree ".length + length;
  const parents: Oid[] = [];
  for (let at = treeEnd + PARENT.length; at < links; at += length + PARENT.length)
    parents.push(content.toString("latin1", at, at + length));
  const tree = content.toString("latin1", treeEnd - length, treeEnd);
  const time = secondsOf(whenOf(headerField(header, "committer") ?? ""));
  return { oid, tree, parents, time, graphPosition: undefined };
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
  const object = repo.objects.readCommit(oid);
  object.parsed ??= parseCommit(repo, oid, object.content);
  const commit = object.parsed as Commit;
  const grafted = repo.grafts.get(oid);
  // A replacement is read under two names.
  return grafted || commit.oid !== oid ? { ...commit, oid, parents: grafted ?? commit.parents } : commit;
}

function decodeCommit(content: Buffer): string {
  if (isAscii(content) && !content.includes(ESCAPE)) return content.toString("latin1");
  const encoding = headerField(headerOf(content), "encoding");
  try {
    return encoding ? new TextDecoder(encoding as Bun.Encoding).decode(content) : decodeText(content);
  } catch {
    // Git, too, shows a message in an unknown encoding as it is.
    return decodeText(content);
  }
}

const twoDigits = (value: number): string => (value < 10 ? `0${value}` : `${value}`);

/** `when` is git's `<seconds> <+hhmm>`. */
function isoDate(when: string): string {
  const parts = /^\s*(\d{1,11})\s+([-+])(\d+)/.exec(when);
  if (!parts) return "1970-01-01T00:00:00Z";
  const zone = Number(parts[3]);
  const hours = Math.floor(zone / 100) % 100;
  const offset = (parts[2] === "-" ? -60 : 60) * (hours * 60 + (zone % 100));
  const local = new Date((Number(parts[1]) + offset) * 1000).toISOString().slice(0, 19);
  return offset === 0 ? `${local}Z` : `${local}${parts[2]}${twoDigits(hours)}:${twoDigits(zone % 100)}`;
}

/** The first paragraph, on one line. */
function subjectOf(message: string): string {
  let subject = "";
  for (let start = 0; start < message.length; ) {
    const end = message.indexOf("\n", start) + 1 || message.length;
    const line = message.slice(start, end).trimEnd();
    if (line !== "") subject = subject === "" ? line : `${subject} ${line}`;
    else if (subject !== "") break;
    start = end;
  }
  return subject;
}

/** A commit's `Name <address>`, its author's time and its message, as they are stored. */
export function readCommitText(repo: Repository, oid: Oid): { author: string; when: string; message: string } {
  const text = decodeCommit(repo.objects.readCommit(oid).content);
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
  const signature = headerField(headerOf(content), type === "tag" ? "tagger" : "committer");
  return signature ? { time: secondsOf(whenOf(signature)), date: isoDate(whenOf(signature)) } : undefined;
}

export function summarizeCommit(repo: Repository, oid: Oid, mailmap?: Mailmap): CommitSummary {
  const { sha, date, author, message } = describeCommit(repo, oid, mailmap);
  return { sha, date, author, subject: clip(subjectOf(maskTokens(message)), MAX_SUBJECT_LENGTH) };
}
