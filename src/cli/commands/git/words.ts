// Reads a command line's words as git users type them: which is the project, which a revision and which a path.
import { join, resolve } from "node:path";
import { LensError } from "../../../base/errors.ts";
import { tryLstat } from "../../../base/files.ts";
import type { Job } from "../../../base/job.ts";
import { isWithin, relativeTo } from "../../../base/paths.ts";
import { quoted } from "../../../base/text.ts";
import { resolveRange } from "../../../git/history/revisions.ts";
import { walkLog } from "../../../git/history/walk.ts";
import { type History, openHistory } from "../../../git/project-history.ts";
import { GIT_ACTIONS } from "../../../tools/git.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import type { Flags } from "../../command.ts";
import { projectArgument } from "../../tool-command.ts";

/**
 * How many commits are searched for a deleted path. It is bounded because a misspelt revision triggers the search too.
 */
const COMMITS_SEARCHED = 5000;

const isAction = (word: unknown): boolean => GIT_ACTIONS.some((action) => action === word);

function unexpected(word: unknown): LensError {
  return new LensError(
    `Unexpected argument ${quoted(String(word))}: give one revision and one path; write a range as "a..b".`,
  );
}

/** Shifts positionals to the right parameters: `git log main` names no project, and `git blame file` no revision. */
export function placePositionals(args: Record<string, unknown>, flags: Flags): void {
  if (!flags.project && isAction(args.project) && !isAction(args.action)) {
    const [action, ...rest] = [
      args.project,
      args.action,
      !flags.revision && args.revision,
      !flags["relative-path"] && args.relative_path,
    ].filter(Boolean);
    Object.assign(args, { project: projectArgument("."), action });
    if (!flags.revision)
      args.revision = action === "diff" && rest.length > 2 ? rest.splice(0, 2).join(" ") : rest.shift();
    if (!flags["relative-path"]) args.relative_path = rest.shift();
    if (rest.length > 0) throw unexpected(rest[0]);
  }
  const takesPathAlone = args.action === "status" || (args.action === "blame" && !String(args.revision).includes(":"));
  if (takesPathAlone && !flags.revision && !args.relative_path) {
    Object.assign(args, { relative_path: args.revision, revision: undefined });
  }
}

/** Whether `question` returns a truthy value. A `LensError` from the repository or the gate counts as false. */
async function holds(question: () => unknown): Promise<boolean> {
  try {
    return Boolean(await question());
  } catch (error) {
    if (error instanceof LensError) return false;
    throw error;
  }
}

async function wasCommitted(job: Job, { repo, scope }: History): Promise<boolean> {
  let [found, walked] = [false, 0];
  await walkLog(job, repo, { range: resolveRange(repo, "HEAD"), path: scope }, (_, shown) => {
    found = shown;
    return !found && ++walked < COMMITS_SEARCHED;
  });
  return found;
}

/**
 * Decides whether the last word is a revision or a path. Alone, it is a revision if it resolves as one; after a
 * revision, it is a file if one exists. A path is relative to the current directory if it exists there, or once did.
 */
export async function settleWords(args: Record<string, unknown>, flags: Flags, workspace: Workspace): Promise<void> {
  const word = args.relative_path ?? (flags.revision ? undefined : args.revision);
  if (typeof word !== "string" || args.project === undefined || flags["relative-path"]) return;
  const job = workspace.newJob();
  const project = await workspace.registry.resolve(job, String(args.project));
  const paths = [...(args.project === projectArgument(".") ? [resolve(word)] : []), join(project.path, word)]
    .filter((place) => isWithin(project.path, place))
    .map((place) => relativeTo(project.path, place));
  const isAlone = args.relative_path === undefined;
  const takePath = (path: string): void => {
    Object.assign(args, { relative_path: path }, isAlone && { revision: undefined });
  };
  const isRevision = () => holds(() => resolveRange(openHistory(job, workspace, project).repo, word));

  if (isAlone && (await isRevision())) return;
  const onDisk = paths.find((path) => tryLstat(join(project.path, path)));
  if (onDisk !== undefined) return takePath(onDisk);
  for (const path of new Set(paths)) {
    if (await holds(() => wasCommitted(job, openHistory(job, workspace, project, path)))) return takePath(path);
  }
  if (isAlone || args.revision === undefined || !(await isRevision())) return;
  if (args.action !== "diff" || /\.\.|\s/.test(String(args.revision))) throw unexpected(word);
  Object.assign(args, { revision: `${args.revision}..${word}`, relative_path: undefined });
}
