// What to say when there is no row, so that an empty answer is never taken for "nothing uses this".

import type { Job } from "../../base/job.ts";
import { counted, firstFew, quoted } from "../../base/text.ts";
import { pathsOf } from "../../files/snapshot.ts";
import { areAkin } from "../../languages/shared/resolve/all.ts";
import { findSymbols } from "../../symbols/find.ts";
import { NameQuery } from "../../symbols/name-query.ts";
import { isProse, roleOf } from "../../syntax/file-role.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { reportMentions } from "../mentions.ts";
import { modulesOf } from "../modules/modules.ts";
import { isAsset } from "./assets.ts";
import type { Direction } from "./directions.ts";
import { keyOf, type Target } from "./link.ts";
import type { TargetRequest } from "./targets.ts";

const NAMES_SUGGESTED = 5;
const NOT_CALLED = new Set([
  "interface",
  "type",
  "enum",
  "constant",
  "variable",
  "field",
  "module",
  "table",
  "heading",
]);

const SEEKS_USERS = new Set<Direction>(["callers", "references", "subtypes", "implementors"]);

const WHEN_EMPTY: Record<Direction, string> = {
  callers: 'No caller was found, which does not make it unused: a framework may call it. Try direction "references".',
  callees: "It calls nothing that is defined in the workspace; calls into libraries and through callbacks have no row.",
  references: "No code was found to mention it.",
  bases: 'No base is defined in the workspace. Try direction "interfaces".',
  interfaces: 'No interface of it is defined in the workspace. Try direction "bases".',
  subtypes: 'Nothing in this project or its dependents was found to inherit from it. Try direction "references".',
  implementors:
    'Nothing was found to declare that it implements this; a type may still fit by its shape. Try direction "references".',
};

/** Says where the text has the name all the same. */
export async function adviseOnEmpty(
  job: Job,
  workspace: Workspace,
  targets: readonly Target[],
  { symbol, project, direction }: TargetRequest & { direction: Direction },
): Promise<void> {
  const [target] = targets;
  if (target && isAsset(target))
    return job.omit("No asset is linked to it this way. Loading by name or address is not seen.");
  const isMisasked = direction === "callers" && target?.definitions.every(({ kind }) => NOT_CALLED.has(kind));
  if (isMisasked)
    job.omit(`Nothing calls this ${target?.definitions[0].kind}. Direction "references" finds where it is used.`);
  else if (target) job.omit(WHEN_EMPTY[direction]);
  if (target && !SEEKS_USERS.has(direction)) return;
  const own = new Set(targets.flatMap((one) => one.definitions.map(({ line }) => keyOf({ ...one, line }))));
  await reportMentions(job, workspace, {
    word: target?.definitions[0].shortName ?? new NameQuery(symbol).shortName,
    home: target?.project ?? project,
    isKnown: (file, line) => own.has(keyOf({ ...file, line })),
  });
}

/** Names the templates, configs and files in other languages that have the name, since a call there has no row. */
export async function adviseOnUnparsed(
  job: Job,
  workspace: Workspace,
  { project, path, definitions }: Target,
): Promise<void> {
  const { index } = await modulesOf(job, workspace, project);
  const { shortName } = definitions[0];
  // A plain word turns up in any text.
  if (!/[a-z][A-Z]|\w_\w/.test(shortName)) return;
  const language = index.fileAt(path)?.language;
  const unparsed = pathsOf(index.filesMentioning(shortName)).filter((other) => {
    const content = index.contentOf(other);
    const isAkin = areAkin(content?.summary.language, language);
    return content?.words && !isAkin && !content.summary.skipped && roleOf(other) !== "docs" && !isProse(other);
  });
  if (unparsed.length > 0) job.omit(`Also named in files whose calls are not resolved: ${firstFew(unparsed)}.`);
}

export function adviseOnGuesses(job: Job, unresolved: number): void {
  job.omit(
    `${counted(unresolved, "line matches", "lines match")} by name only; guesses lists ${unresolved === 1 ? "it" : "them"}.`,
  );
}

export async function adviseOnMissing(
  job: Job,
  workspace: Workspace,
  { symbol, project, path, line }: TargetRequest,
): Promise<void> {
  const projects = project ? [project] : await workspace.registry.all(job);
  const near = await findSymbols(job, workspace, { projects, name: symbol });
  if (job.isUnfinished) return;
  const places = near
    .slice(0, NAMES_SUGGESTED)
    .map((found) => `${found.definition.name} (${found.path}:${found.definition.line})`);
  const where = [path && ` in ${path}`, line && ` at line ${line}`].filter(Boolean).join("");
  const advice =
    places.length > 0 ? `Closest: ${places.join(", ")}.` : "It may come from a library, or be made at run time.";
  job.omit(`No definition of ${quoted(symbol)} was found${where}. ${advice}`);
}
