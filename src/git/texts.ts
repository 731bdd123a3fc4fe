// The long texts of history: a diff, a commit, and a file as it was.

import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { decodeText, isBinary, normalizeLineEnds, quoted } from "../base/text.ts";
import { maskTokens } from "../workspace/masking.ts";
import { logMailmapOf } from "./authors.ts";
import { commitChanges, diffChanges, shownChanges } from "./diff/changes.ts";
import { Contents } from "./diff/contents.ts";
import { Patch } from "./diff/patch.ts";
import { type Commit, describeCommit, readCommit } from "./history/commit.ts";
import { fileAt, PathLookup } from "./history/path-lookup.ts";
import { resolveSingle } from "./history/revisions.ts";
import type { Change } from "./history/tree.ts";
import { displayPath } from "./paths.ts";
import type { History } from "./project-history.ts";
import { SHORT_SHA_LENGTH } from "./storage/format.ts";
import { Mode } from "./storage/modes.ts";
import type { LongText, TextPart } from "./text-pages.ts";

function maskedPart(text: string): ReturnType<TextPart> {
  const masked = maskTokens(text);
  return { text: masked, hasMasks: masked !== text };
}

async function patchText(job: Job, history: History, all: Change[], contextLines: number): Promise<LongText> {
  const changes = await shownChanges(job, history, all);
  const { parts } = new Patch(new Contents(job, history.repo), changes, contextLines);
  return { parts, digest: Bun.hash(JSON.stringify([changes, contextLines])).toString(36) };
}

export async function diffText(
  job: Job,
  history: History,
  request: { revision?: string; staged?: boolean; contextLines: number },
): Promise<LongText> {
  return patchText(job, history, await diffChanges(job, history, request), request.contextLines);
}

function commitHeader(job: Job, history: History, { oid, parents }: Commit): ReturnType<TextPart> {
  const { author, email, date, message } = describeCommit(history.repo, oid, logMailmapOf(job, history));
  const { text, hasMasks } = maskedPart(normalizeLineEnds(message).trimEnd());
  const lines = [
    `commit ${oid}`,
    ...(parents.length > 1 ? [`Merge: ${parents.join(" ")} (changes are against the first)`] : []),
    `Author: ${maskTokens(`${author} <${email}>`)}`,
    `Date: ${date}`,
    "",
    // Indented, so that a patch quoted in the message is not taken for the commit's own.
    ...text.split("\n").map((line) => line && `    ${line}`),
  ];
  return { text: `${lines.join("\n")}\n\n`, hasMasks };
}

function fileText({ repo, scope, shows }: History, commit: Commit): LongText {
  const name = quoted(displayPath(scope));
  // The gate judged the path by what is there today, which may be a folder.
  if (!shows(scope)) throw new LensError(`Refusing to read a secret-pattern file: ${name}.`);
  const { oid } = fileAt(repo, commit, scope);
  const { content } = repo.objects.read(oid, "blob");
  if (isBinary(content)) throw new LensError(`Cannot show ${name}: it is a binary file of ${content.length} bytes.`);
  const part = maskedPart(normalizeLineEnds(decodeText(content)));
  return { parts: [() => part], digest: oid };
}

export function textAtRevision(history: History, revision: string): string {
  const { repo } = history;
  return fileText(history, readCommit(repo, resolveSingle(repo, revision)))
    .parts.map((part) => part().text)
    .join("");
}

/** The file that the history is narrowed to, as a commit had it; else the commit with its changes. */
export async function showText(
  job: Job,
  history: History,
  { revision = "HEAD", contextLines }: { revision?: string; contextLines: number },
): Promise<LongText> {
  const { repo, scope } = history;
  const commit = readCommit(repo, resolveSingle(repo, revision));
  const mode = new PathLookup(repo, scope).in(commit.tree)?.mode;
  if (mode !== Mode.tree && mode !== Mode.submodule) {
    const [parent, short] = [commit.parents[0], commit.oid.slice(0, SHORT_SHA_LENGTH)];
    const isChanged = parent && !new PathLookup(repo, scope).isSameIn(commit, readCommit(repo, parent));
    const advice = `This is the whole file; diff with revision "${short}^..${short}" gives this commit's change to it.`;
    return { ...fileText(history, commit), advice: isChanged ? advice : undefined };
  }
  if (repo.grafts.get(commit.oid)?.length === 0)
    job.omit("This shallow clone ends at this commit, so every file shows as added.");
  const { parts, digest } = await patchText(job, history, commitChanges(job, history, commit), contextLines);
  const header = commitHeader(job, history, commit);
  return { parts: [() => header, ...parts], digest: `${header.text} ${digest}`, commit: commit.oid };
}
