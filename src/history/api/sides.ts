// The source files that a comparison reads: those that changed, and the unchanged ones that say what a change means.
import { type ByteString, toByteString } from "../../base/byte-string.ts";
import { forEachConcurrent } from "../../base/concurrent.ts";
import { folderOf, isInside } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import { snapshotOf } from "../../files/snapshot.ts";
import { baseTreeOf, diffChanges, workTreeChanges } from "../../git/diff/changes.ts";
import { OutOfTimeError } from "../../git/errors.ts";
import { type Change, diffTrees } from "../../git/history/tree.ts";
import { displayPath } from "../../git/paths.ts";
import { visibleOnly } from "../../git/project-history.ts";
import { findEntry } from "../../git/storage/index-file.ts";
import { Mode } from "../../git/storage/modes.ts";
import { headTree } from "../../git/worktree/staged.ts";
import { Indexer } from "../../index/indexer.ts";
import type { ParsedFile } from "../../symbols/in-file.ts";
import { isCodeFile, roleOf } from "../../syntax/file-role.ts";
import type { Versions } from "../versions.ts";
import { originOf } from "./imports.ts";
import { basesOf, rulesOf } from "./surface.ts";

export interface ApiRequest {
  revision?: string;
  staged?: boolean;
}

export interface Sides {
  before: ParsedFile[];
  after: ParsedFile[];
}

const isSource = ({ path }: Change): boolean => isCodeFile(displayPath(path)) && roleOf(displayPath(path)) === "source";

async function changedSource(versions: Versions, request: ApiRequest): Promise<Change[]> {
  const { job, workspace, project, history } = versions;
  const { repo, scope } = history;
  const { revision, staged } = request;
  const tracked = await (revision === undefined && !staged
    ? workTreeChanges(job, history, headTree(repo))
    : diffChanges(job, history, request));
  const isOnDisk = !staged && !/\.\.|\s/.test(revision?.trim() ?? "") && repo.workTree === project.path;
  const untracked = (isOnDisk ? (await snapshotOf(job, workspace, project)).files : [])
    .map(({ path }) => toByteString(path))
    .filter((path) => isInside(scope, path) && !findEntry(repo.index.entries, path))
    .map((path): Change => ({ path, before: undefined, after: { mode: Mode.file, oid: undefined, onDisk: true } }));
  return visibleOnly(job, history, [...tracked, ...untracked].filter(isSource));
}

/** A file that could not be read on one side is left out of both. */
async function parseAll(versions: Versions, changes: Change[]): Promise<Sides> {
  const { job, workspace, project } = versions;
  const pairs: (ParsedFile | undefined)[][] = [];
  const width = workspace.use(Indexer).pool.concurrencyFor(changes.flatMap(({ path }) => [path, path]));
  await forEachConcurrent(
    job,
    [...changes.entries()],
    { width, waitMs: job.remainingMs },
    async ([at, { path, before, after }]) => {
      try {
        const old = versions.parse(path, before);
        const files = await Promise.all([old, after === before ? old : versions.parse(path, after)]);
        const skipped = files.find((file) => file?.content.summary.skipped)?.content.summary.skipped;
        pairs[at] = skipped ? [] : files;
        if (after === before) return;
        const place = { project, path: displayPath(path) };
        if (skipped) job.omitFile(place, `was not compared (${skipped})`);
        else if (files.some((file) => file?.content.summary.hasErrors)) job.omitFile(place, "was only partly parsed");
      } catch (error) {
        if (!(error instanceof OutOfTimeError)) throw error;
      }
    },
  );
  const late = changes.length - pairs.filter(Boolean).length;
  if (late > 0)
    job.omitUnfinished(
      `Time ran out with ${counted(late, "file")} still to compare; narrow it with \`relative_path\`.`,
    );
  return { before: pairs.flatMap(([was]) => was ?? []), after: pairs.flatMap(([, is]) => is ?? []) };
}

/** Tells the other files of the modules that some files belong to. */
function sameModuleAs(files: ParsedFile[]): (path: string) => boolean {
  const byFolder = Map.groupBy(files, ({ path }) => folderOf(path));
  return (path) =>
    byFolder.get(folderOf(path))?.some((file) => {
      const moduleOf = rulesOf(file)?.moduleOf;
      return moduleOf && moduleOf(path) === moduleOf(file.path);
    }) ?? false;
}

/** Tells the files that the bases of some files' types are imported from. */
function withBasesOf(files: ParsedFile[]): (path: string) => boolean {
  const tests = files.flatMap((file) =>
    [...new Set(file.content.facts?.definitions.flatMap(basesOf))].flatMap((base) => originOf(file, base).isFrom ?? []),
  );
  return (path) => tests.some((isFrom) => isFrom(path));
}

/** The source files of the earlier state that are not among `changed`, as changes that change nothing. */
async function unchangedSource(versions: Versions, request: ApiRequest, changed: Set<ByteString>): Promise<Change[]> {
  const { job, history } = versions;
  const tree = await baseTreeOf(job, history.repo, request.revision);
  const kept: Change[] = [];
  for (const change of diffTrees(job, history.repo, [tree, undefined])) {
    if (!changed.has(change.path)) kept.push({ ...change, after: change.before });
    if (kept.length >= job.limits.diff_files) break;
  }
  return kept;
}

export async function readSides(versions: Versions, request: ApiRequest): Promise<Sides> {
  const { job, history } = versions;
  const changes = await changedSource(versions, request);
  const limit = job.limits.api_files;
  if (changes.length > limit)
    job.omitUnfinished(
      `Only ${limit} of ${counted(changes.length, "changed file")} were compared; narrow it with \`relative_path\`.`,
    );
  const sides = await parseAll(versions, changes.slice(0, limit));
  let latest = [...sides.before, ...sides.after].filter((file) => rulesOf(file)?.hasNoOverloads);
  if (latest.length === 0 || job.isUnfinished) return sides;

  const unread = new Set(await unchangedSource(versions, request, new Set(changes.map(({ path }) => path))));
  const isSibling = sameModuleAs(latest);
  for (let room = limit - changes.length; latest.length > 0 && !job.isUnfinished; room -= latest.length) {
    const holdsBase = withBasesOf(latest);
    const wanted = [...unread].filter((each) => {
      const path = displayPath(each.path);
      return (isSibling(path) || holdsBase(path)) && isSource(each) && history.shows(each.path);
    });
    if (wanted.length > room)
      job.omit("Some unchanged files were not read, so an alias or a base may have been missed.");
    for (const each of wanted) unread.delete(each);
    latest = (await parseAll(versions, wanted.slice(0, room))).before;
    sides.before.push(...latest);
    sides.after.push(...latest);
  }
  return sides;
}
