import { join, resolve } from "node:path";
import { tryLstat } from "../../base/files.ts";
import { isWithin, relativeTo } from "../../base/paths.ts";
import { splitLines } from "../../base/text.ts";
import { resolveRange } from "../../git/history/revisions.ts";
import { openHistory } from "../../git/project-history.ts";
import { briefRows, type StatusData, statusHeading, statusLines } from "../../tools/git/render.ts";
import { GIT_ACTIONS, git } from "../../tools/git.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Flags } from "../command.ts";
import type { Output, Style } from "../output.ts";
import { projectArgument, toolCommand } from "../tool-command.ts";

const EVERYTHING = 1e9;
const PATCH_STYLES: [RegExp, Style][] = [
  [/^(diff --git |--- |\+\+\+ )/, "bold"],
  [/^commit /, "yellow"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
];

const isAction = (word: unknown): boolean => GIT_ACTIONS.some((action) => action === word);

/** Reads positionals as git users type them: `git log main` has no project, and `git blame file` no revision. */
function placePositionals(args: Record<string, unknown>, flags: Flags): void {
  if (!flags.project && isAction(args.project) && !isAction(args.action)) {
    const [action, ...rest] = [
      args.project,
      args.action,
      !flags.revision && args.revision,
      !flags["relative-path"] && args.relative_path,
    ].filter(Boolean);
    Object.assign(args, { project: projectArgument("."), action });
    if (!flags.revision) args.revision = rest.shift();
    if (!flags["relative-path"]) args.relative_path = rest.shift();
  }
  if ((args.action === "blame" || args.action === "status") && !flags.revision && !args.relative_path) {
    Object.assign(args, { relative_path: args.revision, revision: undefined });
  }
}

/** As in git, a word that is no revision but a file is the path, and a path starts where you stand if it is there. */
async function settlePath(args: Record<string, unknown>, flags: Flags, workspace: Workspace): Promise<void> {
  const typed = args.relative_path ?? (flags.revision ? undefined : args.revision);
  if (typeof typed !== "string" || flags["relative-path"]) return;
  const job = workspace.newJob();
  const project = await workspace.registry.resolve(job, String(args.project));
  const places = [join(project.path, typed)];
  if (args.project === projectArgument(".")) places.unshift(resolve(typed));
  const place = places.find((path) => isWithin(project.path, path) && tryLstat(path));
  if (place === undefined) return;
  if (args.relative_path === undefined) {
    const { repo } = openHistory(job, workspace, project);
    try {
      resolveRange(repo, typed);
      return;
    } catch {
      args.revision = undefined;
    }
  }
  args.relative_path = relativeTo(project.path, place);
}

function printPatch(out: Output, text: string): void {
  for (const line of splitLines(text))
    out.line([line.replace(/\r$/, ""), PATCH_STYLES.find(([start]) => start.test(line))?.[1]]);
}

function printStatus(out: Output, status: StatusData): void {
  out.line([statusHeading(status), "dim"]);
  for (const line of statusLines(status))
    out.line([line.slice(0, 1), line.startsWith("?") ? "red" : "green"], [line.slice(1, 2), "red"], line.slice(2));
}

export const command = toolCommand({
  tool: git,
  positionals: ["project", "action", "revision", "relative_path"],
  examples: [
    "git billing status",
    "git log src/tax.go --since 7d",
    "git billing diff main...HEAD",
    "git billing show v1.2 src/tax.go",
    "git blame src/tax.go --offset 40 --limit 20",
  ],
  prepare(args, flags) {
    placePositionals(args, flags);
    // A person gets the whole answer, but not a whole history unasked.
    if (!flags.json && (args.action !== "log" || args.since)) args.max_tokens ??= EVERYTHING;
  },
  settle: settlePath,
  found: (data) => ("text" in data ? data.text !== "" : data.rows.length > 0),
  present(data, { out }) {
    if (!("text" in data)) {
      if (out.isTerminal && "branch" in data) printStatus(out, data);
      else out.table(data.fields, out.isTerminal ? briefRows(data) : data.rows);
    } else if (out.isTerminal && data.text.includes("\ndiff --git ")) printPatch(out, data.text);
    else out.text(data.text);
  },
});
