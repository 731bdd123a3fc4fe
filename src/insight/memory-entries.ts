// Turns insight reports into changes to a project's memory notes.
import { clip } from "../base/text.ts";
import { parseSince } from "../git/history/since.ts";
import { notesOf } from "../notes/recall.ts";
import type { Change } from "../notes/save.ts";
import { commitRow } from "./activity.ts";
import { conventions } from "./conventions/conventions.ts";
import type { Subject } from "./subject.ts";

const DIGEST_SECTION = "Recent commits";
const FILES_LENGTH = 120;

/** A line for each of the newest commits that the section does not have yet, oldest first; undefined when there is none. */
export async function commitDigest(subject: Subject, limit: number, since?: string): Promise<Change | undefined> {
  const { job, workspace, project } = subject;
  const commits = await subject.commits(limit, since === undefined ? undefined : parseSince(since));
  const memory = (await notesOf(job, workspace, project, ["memory"])).map(({ text }) => text).join("\n");
  const lines = commits.toReversed().flatMap((commit) => {
    const [sha, date, author, text] = commitRow(commit);
    return memory.includes(` ${sha} `)
      ? []
      : [`- ${date} ${sha} ${text} (${author}; ${clip(commit.files.join(", "), FILES_LENGTH) || "no files"})`];
  });
  return lines.length > 0
    ? { kind: "memory", name: DIGEST_SECTION, mode: "append", content: lines.join("\n") }
    : undefined;
}

/**
 * The detected conventions as a memory section. It has its own name, so replacing it never removes a person's
 * "Conventions".
 */
export async function conventionsEntry(subject: Subject): Promise<Change | undefined> {
  const rows = (await conventions(subject)).flatMap((section) => section.rows);
  const content = rows.map(([aspect, convention, evidence]) => `- ${aspect}: ${convention} (${evidence})`).join("\n");
  return content ? { kind: "memory", name: "Detected conventions", mode: "replace", content } : undefined;
}
