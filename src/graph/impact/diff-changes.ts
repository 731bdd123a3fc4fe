// From a revision, or the uncommitted diff, to the definitions that it touches.

import { toByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { type ChangedFile, changedFiles } from "../../git/activity.ts";
import { MissingObjectError, TooLargeError } from "../../git/errors.ts";
import { readCommit } from "../../git/history/commit.ts";
import { divergenceOf } from "../../git/history/divergence.ts";
import { PathLookup } from "../../git/history/path-lookup.ts";
import { resolveRange } from "../../git/history/revisions.ts";
import { openHistory } from "../../git/project-history.ts";
import type { Repository } from "../../git/repository.ts";
import type { Oid } from "../../git/storage/format.ts";
import { Mode } from "../../git/storage/modes.ts";
import { headTree } from "../../git/worktree/staged.ts";
import { Content, contentHash } from "../../index/content.ts";
import { Indexer } from "../../index/indexer.ts";
import { type FileFacts, isCallable } from "../../languages/shared/facts.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Modules } from "../modules/modules.ts";
import type { Change } from "./change.ts";

/** The trees on the two sides of a change. With no `after`, that side is the working tree. */
async function treesOf(
  job: Job,
  repo: Repository,
  revision: string | undefined,
): Promise<{ before?: Oid; after?: Oid }> {
  if (revision === undefined) return { before: headTree(repo) };
  const range = resolveRange(repo, revision);
  const { tree: after, parents } = readCommit(repo, range.to);
  const isSymmetric = range.from !== undefined && range.symmetric;
  const [base] = isSymmetric
    ? (await divergenceOf(job, repo, range.from, range.to)).mergeBases
    : [range.from ?? parents[0]];
  return { before: base && readCommit(repo, base).tree, after };
}

/** Undefined when the tree has no such file, or it cannot be parsed; the file then counts as a whole. */
async function factsInTree(
  job: Job,
  workspace: Workspace,
  repo: Repository,
  tree: Oid,
  path: string,
): Promise<FileFacts | undefined> {
  try {
    const version = new PathLookup(repo, toByteString(path)).in(tree);
    if (!version || version.mode === Mode.tree || version.mode === Mode.submodule) return undefined;
    const bytes = repo.objects.read(version.oid, "blob", job.limits.parse_bytes).content;
    const outcome = await workspace.use(Indexer).pool.run({ path, bytes });
    return outcome.failure ? undefined : new Content(contentHash(path, bytes), outcome.packed).facts;
  } catch (error) {
    if (error instanceof TooLargeError || error instanceof MissingObjectError) return undefined;
    throw error;
  }
}

/** For each changed line, the outermost function around it, else the innermost definition; undefined if there is none. */
function touchedNames({ definitions }: FileFacts, ranges: [number, number][]): Set<string | undefined> {
  const names = new Set<string | undefined>();
  for (const [first, last] of ranges) {
    const near = definitions.filter(({ kind, start, end }) => kind !== "module" && start <= last && first <= end);
    for (let line = first; line <= last; line++) {
      const around = near.filter(({ start, end }) => start <= line && line <= end);
      names.add((around.find(isCallable) ?? around.at(-1))?.name);
    }
  }
  return names;
}

function removedNames(before: FileFacts | undefined, after: FileFacts | undefined): string[] {
  const kept = new Set(after?.definitions.map(({ name }) => name));
  const gone = before?.definitions.filter(
    (found) => !kept.has(found.name) && found.kind !== "module" && !isCallable(before.definitions[found.parent]),
  );
  return [...new Set(gone?.map(({ shortName }) => shortName))];
}

function changeOf(
  { path, status, ranges }: ChangedFile,
  sides: Record<"before" | "after" | "now", FileFacts | undefined>,
): Change {
  const { before, after, now } = sides;
  const removed = after || status === "D" ? removedNames(before, after) : [];
  if (!after || !ranges) return { path, definitions: [], importers: "all", removed };
  const touched = touchedNames(after, ranges);
  const definitions = now?.definitions.filter(({ name }) => touched.has(name)) ?? [];
  const isContained = !touched.has(undefined) && definitions.length > 0 && removed.length === 0;
  return { path, definitions, importers: isContained ? "direct" : "all", removed };
}

/** Source comes first. A renamed file is two changes: the new path, and the old one that others may still import. */
export async function diffChanges(
  job: Job,
  workspace: Workspace,
  modules: Modules,
  revision?: string,
): Promise<Change[]> {
  const history = openHistory(job, workspace, modules.project);
  const files = await changedFiles(job, history, revision);
  const trees = await treesOf(job, history.repo, revision);
  const sources = files.filter(({ path }) => modules.understands(path));
  const parsed = new Set(sources.slice(0, job.limits.impact_files));
  if (sources.length > parsed.size) {
    job.omit(`Past the first ${parsed.size} changed source files, only importers were followed, not callers.`);
  }
  const changes: Change[] = [];
  for (const file of files) {
    const { path, renamedFrom } = file;
    const factsIn = async (tree: Oid | undefined, at: string): Promise<FileFacts | undefined> =>
      tree && parsed.has(file) && !job.overdue ? factsInTree(job, workspace, history.repo, tree, at) : undefined;
    const now = parsed.has(file) ? modules.index.factsOf(path) : undefined;
    const before = await factsIn(trees.before, renamedFrom ?? path);
    const after = revision === undefined ? now : await factsIn(trees.after, path);
    changes.push(
      parsed.has(file) ? changeOf(file, { before, after, now }) : { path, definitions: [], importers: "all" },
    );
    if (renamedFrom) changes.push({ path: renamedFrom, definitions: [], importers: "all" });
    await job.yieldIfDue();
  }
  return changes.sort((a, b) => Number(modules.understands(b.path)) - Number(modules.understands(a.path)));
}
