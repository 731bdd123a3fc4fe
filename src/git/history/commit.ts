import { clip, decodeText } from "../../base/text.ts";
import { maskTokens } from "../../workspace/masking.ts";
import { corrupt } from "../errors.ts";
import type { Repository } from "../repository.ts";
import { isOid, type Oid } from "../storage/format.ts";
import type { Mailmap } from "./mailmap.ts";

const MAX_SUBJECT_LENGTH = 2000;

/** What a walk needs of a commit. */
export interface Commit {
  oid: Oid;
  tree: Oid;
  parents: Oid[];
  /** When it was committed, in seconds since 1970. */
  time: number;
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
  return { oid, tree, parents, time: Number.parseInt(committer.slice(committer.lastIndexOf(">") + 1), 10) || 0 };
}

export function readCommit(repo: Repository, oid: Oid): Commit {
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

/** The commit's author and message, with no token masked. */
export function describeCommit(repo: Repository, oid: Oid, mailmap?: Mailmap): CommitDetails {
  const text = decodeCommit(repo.objects.read(oid, "commit").content);
  const end = text.includes("\n\n") ? text.indexOf("\n\n") : text.length;
  const person = headerField(text.slice(0, end), "author") ?? "";
  const [name = "", email = ""] = person.split(/[<>]/, 2);
  const message = text.slice(end + 2);
  const date = isoDate(person.slice(person.lastIndexOf(">") + 1));
  const stored = { name: name.trim(), email };
  const author = mailmap?.properOf(stored) ?? stored;
  return { sha: oid, date, author: author.name, email: author.email, message };
}

export function summarizeCommit(repo: Repository, oid: Oid, mailmap?: Mailmap): CommitSummary {
  const { sha, date, author, message } = describeCommit(repo, oid, mailmap);
  return { sha, date, author, subject: clip(subjectOf(maskTokens(message)), MAX_SUBJECT_LENGTH) };
}
