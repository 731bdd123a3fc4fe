// A file's history through renames and copies, as `git log --follow` has it.
import type { ByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import { isInside } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { Contents } from "../diff/contents.ts";
import { CopySearch } from "../diff/copies.ts";
import { withRenames } from "../diff/renames.ts";
import { displayPath } from "../paths.ts";
import type { History } from "../project-history.ts";
import { type Oid, SHORT_SHA_LENGTH } from "../storage/format.ts";
import { Mode } from "../storage/modes.ts";
import type { Commit } from "./commit.ts";
import { PathLookups } from "./path-lookup.ts";
import { type Change, collectChanges, diffTrees } from "./tree.ts";
import type { Step, Trail } from "./walk.ts";

/** Each line of history keeps its own name for the file. Nothing is simplified away, and merges are never shown. */
export function followTrail(job: Job, history: History): Trail {
  const lookups = new PathLookups(history.repo);
  const copies = new CopySearch(job, history);
  /** The names that each queued commit's children gave the file. As in git, the last one is followed. */
  const names = new Map<Oid, ByteString[]>();
  const lostNames = new Set<ByteString>();

  /** A branch that never had the file can give the last name, and the log would then only look whole. */
  const noteIfLost = (commit: Commit, path: ByteString, given: ByteString[]): void => {
    const isThere = (name: ByteString): boolean => lookups.of(name).in(commit.tree) !== undefined;
    const lost = given.find((name) => name !== path && !lostNames.has(name) && isThere(name));
    if (lost === undefined || isThere(path)) return;
    lostNames.add(lost);
    job.omit(
      `As in git, the log loses the file where branches meet, at ${commit.oid.slice(0, SHORT_SHA_LENGTH)}; ` +
        `follow ${quoted(displayPath(lost))} from that revision to go on.`,
    );
  };

  const changeFrom = async (parent: Commit | undefined, commit: Commit, path: ByteString): Promise<Change> => {
    const lookup = lookups.of(path);
    const [before, after] = [parent && lookup.in(parent.tree), lookup.in(commit.tree)];
    const isNewFile = after && after.mode !== Mode.tree && (!before || before.mode === Mode.tree);
    const copied = parent && isNewFile ? await copies.find(parent, commit, { path, version: after }) : undefined;
    return copied ?? { path, before, after };
  };

  const stepWithChange = async (commit: Commit, parents: Commit[], path: ByteString): Promise<Step> => {
    let change: Change | undefined;
    for (const parent of parents) {
      change = lookups.of(path).isSameIn(commit, parent) ? undefined : await changeFrom(parent, commit, path);
      names.getOrInsert(parent.oid, []).push(change?.renamed?.from ?? path);
    }
    if (parents.length === 0) change = await changeFrom(undefined, commit, path);
    const shown = parents.length <= 1 && (change?.before ?? change?.after) !== undefined;
    return { commit, shown, next: parents, change, origin: change?.renamed && displayPath(change.renamed.from) };
  };

  return (commit, parents) => {
    const given = names.get(commit.oid) ?? [];
    const path = given.at(-1) ?? history.scope;
    names.delete(commit.oid);
    if (given.length > 1) noteIfLost(commit, path, given);
    const lookup = lookups.of(path);
    if (parents.length === 0 || !parents.every((parent) => lookup.isSameIn(commit, parent)))
      return stepWithChange(commit, parents, path);
    for (const parent of parents) names.getOrInsert(parent.oid, []).push(path);
    return { commit, shown: false, next: parents };
  };
}

/** A rename by which the commit brought the history's file, or a file of its folder, from somewhere else. */
export async function renameInto(
  job: Job,
  history: History,
  parent: Commit,
  commit: Commit,
): Promise<Change | undefined> {
  const { repo, scope, shows } = history;
  const candidates = collectChanges(job, diffTrees(job, repo, [parent.tree, commit.tree])).filter(
    ({ path, before, after }) => (isInside(scope, path) ? !before : !after) && shows(path),
  );
  return (await withRenames(new Contents(job, repo), candidates)).find(({ renamed }) => renamed);
}
