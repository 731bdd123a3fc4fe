// How the exported definitions differ between two states of a project.

import { toByteString } from "../../base/byte-string.ts";
import { forEachConcurrent } from "../../base/concurrent.ts";
import { isInside } from "../../base/paths.ts";
import { compareCodePoints, counted } from "../../base/text.ts";
import { snapshotOf } from "../../files/snapshot.ts";
import { diffChanges, workTreeChanges } from "../../git/diff/changes.ts";
import { OutOfTimeError } from "../../git/errors.ts";
import type { Change } from "../../git/history/tree.ts";
import { displayPath } from "../../git/paths.ts";
import { visibleOnly } from "../../git/project-history.ts";
import { findEntry } from "../../git/storage/index-file.ts";
import { Mode } from "../../git/storage/modes.ts";
import { headTree } from "../../git/worktree/staged.ts";
import { Indexer } from "../../index/indexer.ts";
import { isType } from "../../languages/shared/facts.ts";
import type { ParsedFile } from "../../symbols/in-file.ts";
import { isCodeFile, roleOf } from "../../syntax/file-role.ts";
import type { Versions } from "../versions.ts";
import { type Export, exportsOf } from "./surface.ts";

export interface ApiChange {
  change: "added" | "removed" | "changed";
  before?: Export;
  after?: Export;
}

const MAX_BASES = 8;

export const subjectOf = ({ before, after }: ApiChange): Export => (after ?? before) as Export;

const keyOf = ({ module, definition }: Export): string => `${module} ${definition.name}`;

async function changedSource(versions: Versions, request: { revision?: string; staged?: boolean }): Promise<Change[]> {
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
  const isSource = ({ path }: Change): boolean =>
    isCodeFile(displayPath(path)) && roleOf(displayPath(path)) === "source";
  const all = visibleOnly(job, history, [...tracked, ...untracked].filter(isSource));
  if (all.length > job.limits.api_files)
    job.omitUnfinished(
      `Only ${job.limits.api_files} of ${counted(all.length, "changed file")} were compared; narrow it with \`relative_path\`.`,
    );
  return all.slice(0, job.limits.api_files);
}

/** Breaking changes come first. A type that came or went stands for its members. */
export async function apiChanges(
  versions: Versions,
  request: { revision?: string; staged?: boolean },
): Promise<ApiChange[]> {
  const { job, workspace, project } = versions;
  const changes = await changedSource(versions, request);
  const sides: [Export[], Export[]][] = [];
  const imported = new Map<string, Set<string>>();
  const width = workspace.use(Indexer).pool.concurrencyFor(changes.flatMap(({ path }) => [path, path]));
  await forEachConcurrent(
    job,
    [...changes.entries()],
    { width, waitMs: job.remainingMs },
    async ([at, { path, before, after }]) => {
      try {
        const files = await Promise.all([versions.parse(path, before), versions.parse(path, after)]);
        const skipped = files.find((file) => file?.content.summary.skipped)?.content.summary.skipped;
        const place = { project, path: displayPath(path) };
        if (skipped) job.omitFile(place, `was not compared (${skipped})`);
        else if (files.some((file) => file?.content.summary.hasErrors)) job.omitFile(place, "was only partly parsed");
        sides[at] = files.map((file) => (file && !skipped ? exportsOf(file) : [])) as [Export[], Export[]];
        if (files[1]) imported.set(place.path, namesImportedBy(files[1]));
      } catch (error) {
        if (!(error instanceof OutOfTimeError)) throw error;
      }
    },
  );
  const late = changes.length - sides.filter(Boolean).length;
  if (late > 0)
    job.omitUnfinished(
      `Time ran out with ${counted(late, "file")} still to compare; narrow it with \`relative_path\`.`,
    );
  const [before, after] = [sides.flatMap(([was]) => was), sides.flatMap(([, is]) => is)];
  const now = withReexports(before, after, imported);
  return inOrder(withoutMembers(withInherited(compare(before, now), now, imported)));
}

/** The words of a file's import and re-export statements. */
function namesImportedBy({ text, content }: ParsedFile): Set<string> {
  const lines = text.split("\n");
  const statements = (content.facts?.imports ?? []).map(({ line }) => {
    let [first, last] = [line - 1, line - 1];
    while (first > 0 && /^(?:\s|\})/.test(lines[first] ?? "") && !/\b(?:import|export|use)\b/.test(lines[first] ?? ""))
      first--;
    while (/[({,\\]\s*$/.test(lines[last] ?? "")) last++;
    return lines.slice(first, last + 1).join(" ");
  });
  return new Set(statements.join(" ").match(/[\p{L}\p{N}_$]+/gu));
}

/** A definition that moved away, and that its old file now imports, is still where its users look for it. */
function withReexports(before: Export[], after: Export[], imported: Map<string, Set<string>>): Export[] {
  const [had, has] = [new Set(before.map(keyOf)), new Set(after.map(keyOf))];
  const outermost = ({ definition }: Export): string => definition.name.split(".")[0] as string;
  const oldModules = new Map(
    before
      .filter(
        (old) =>
          old.definition.name === outermost(old) && !has.has(keyOf(old)) && imported.get(old.file)?.has(outermost(old)),
      )
      .map((old) => [outermost(old), old.module]),
  );
  return after.map((now) =>
    had.has(keyOf(now)) ? now : { ...now, module: oldModules.get(outermost(now)) ?? now.module },
  );
}

function compare(before: Export[], after: Export[]): ApiChange[] {
  const [was, is] = [Map.groupBy(before, keyOf), Map.groupBy(after, keyOf)];
  // A name may have a twin in another file, for another platform or build tag.
  const isKept = ({ key, file }: Export, others: Export[]): boolean => {
    const inFile = others.filter((other) => other.file === file);
    return (inFile.length > 0 ? inFile : others).some((other) => other.key === key);
  };
  const lacking = (own: Export[] = [], others: Export[] = []): Export[] => [
    ...new Map(own.filter((each) => !isKept(each, others)).map((each) => [each.key, each])).values(),
  ];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((name) => {
    const [gone, come] = [lacking(was.get(name), is.get(name)), lacking(is.get(name), was.get(name))];
    return Array.from(
      { length: Math.max(gone.length, come.length) },
      (_, at): ApiChange => ({
        change: gone[at] ? (come[at] ? "changed" : "removed") : "added",
        before: gone[at],
        after: come[at],
      }),
    );
  });
}

const ownerOf = ({ definition: { name, shortName } }: Export): string => name.slice(0, -shortName.length - 1);

/** A member that moved up into a base class is still there. */
function withInherited(changes: ApiChange[], now: Export[], imported: Map<string, Set<string>>): ApiChange[] {
  const types = now.filter(({ definition }) => isType(definition));
  const added = Map.groupBy(
    changes.filter(({ before }) => !before).map(subjectOf),
    ({ definition }) => definition.shortName,
  );
  const inherits = (type: Export | undefined, base: string, depth = 0): boolean => {
    const bases: string[] = type?.signature.split(type.definition.shortName).slice(1).join(" ").match(/\w+/g) ?? [];
    if (!type || bases.length === 0 || depth > MAX_BASES) return false;
    // A base of its own name is imported under another.
    if (bases.includes(base) || (base === type.definition.name && imported.get(type.file)?.has(base))) return true;
    return types.some(
      (next) => next !== type && bases.includes(next.definition.name) && inherits(next, base, depth + 1),
    );
  };
  return changes.flatMap((each): ApiChange[] => {
    const { before } = each;
    if (!before || each.after || ownerOf(before) === "") return [each];
    const type = types.find(
      ({ module, definition }) => module === before.module && definition.name === ownerOf(before),
    );
    const moved = added.get(before.definition.shortName)?.find((member) => inherits(type, ownerOf(member)));
    if (!moved) return [each];
    return moved.key === before.key
      ? []
      : [{ change: "changed", before, after: { ...before, signature: moved.signature } }];
  });
}

function withoutMembers(changes: ApiChange[]): ApiChange[] {
  const whole = new Set(changes.map((each) => `${each.change} ${keyOf(subjectOf(each))}`));
  return changes.filter((each) => {
    const [{ module }, owner] = [subjectOf(each), ownerOf(subjectOf(each))];
    return each.change === "changed" || owner === "" || !whole.has(`${each.change} ${module} ${owner}`);
  });
}

function inOrder(changes: ApiChange[]): ApiChange[] {
  const rank = ({ change }: ApiChange): number => ["removed", "changed", "added"].indexOf(change);
  return changes.sort(
    (a, b) =>
      rank(a) - rank(b) ||
      compareCodePoints(subjectOf(a).file, subjectOf(b).file) ||
      subjectOf(a).definition.line - subjectOf(b).definition.line,
  );
}
