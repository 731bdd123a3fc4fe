// What to say when there is no row, so that an empty answer is never taken for "nothing uses this".
import type { Job } from "../../base/job.ts";
import { counted, quoted } from "../../base/text.ts";
import { findSymbols } from "../../symbols/find.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { isAsset } from "./assets.ts";
import type { Direction } from "./directions.ts";
import type { Target } from "./link.ts";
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

const WHEN_EMPTY: Record<Direction, string> = {
  callers:
    'No caller was found, which does not make it unused: calls through callbacks, reflection, frameworks, outside interfaces or projects that declare no dependency on this one are not seen. Try direction "references".',
  callees: "It calls nothing that is defined in the workspace; calls into libraries and through callbacks have no row.",
  references:
    "No code was found to mention it. Projects that declare no dependency on this one were not read; search reads them.",
  bases: 'No base is defined in the workspace. Try direction "interfaces".',
  interfaces: 'No interface of it is defined in the workspace. Try direction "bases".',
  subtypes: 'Nothing in this project or its dependents was found to inherit from it. Try direction "references".',
  implementors:
    'Nothing was found to declare that it implements this; a type may still fit by its shape. Try direction "references".',
};

export function adviseOnEmpty(job: Job, target: Target, direction: Direction): void {
  const { definitions } = target;
  const [{ kind }] = definitions;
  const isMisasked = direction === "callers" && definitions.every((definition) => NOT_CALLED.has(definition.kind));
  if (isAsset(target)) job.omit("No asset is linked to it this way. Loading by name or address is not seen.");
  else
    job.omit(
      isMisasked ? `Nothing calls this ${kind}. Direction "references" finds where it is used.` : WHEN_EMPTY[direction],
    );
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
