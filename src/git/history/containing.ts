// Which refs have a commit in their history, as `git tag --contains` tells.
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { fileNameOf } from "../../base/paths.ts";
import { OutOfTimeError, throwIfOverdue } from "../errors.ts";
import type { Ref } from "../ref-list.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import { type Commit, readCommit } from "./commit.ts";
import { peel } from "./revisions.ts";
import { COMMITS_PER_PAUSE } from "./walk.ts";

/** A commit is taken not to descend from one that is dated more than a day after it, as `git name-rev` takes it. */
const SKEW_SECONDS = 86_400;
const TAGS = "refs/tags/";
const MAX_SERIES = 3;
const SERIES_LIFE_SECONDS = 365 * 86_400;
const PRERELEASE = /\d[-._]?(?:alpha|beta|rc|pre|dev|canary|next|nightly|snapshot|[abm]\.?\d)/i;

export interface Tip extends Ref {
  commit: Commit;
}

/** The refs that lead to a commit, each with it. One that cannot be read is noted in the job. */
export function tipsOf(job: Job, repo: Repository, refs: readonly Ref[]): Tip[] {
  return refs.flatMap((ref) => {
    try {
      const oid = peel(repo, ref.oid);
      return oid ? [{ ...ref, commit: readCommit(repo, oid) }] : [];
    } catch (error) {
      if (!(error instanceof LensError) || error instanceof OutOfTimeError) throw error;
      job.omit(`A ref was not searched. ${error.message}`);
      return [];
    }
  });
}

/** Tells of any commit whether it is or descends from `target`. Each commit is visited once, however often it is asked. */
export function descentFrom(job: Job, repo: Repository, target: Commit): (tip: Commit) => Promise<boolean> {
  const known = new Map<Oid, boolean>([[target.oid, true]]);
  return async (tip) => {
    const path = known.has(tip.oid) ? [] : [tip];
    for (let steps = 1, commit = path.at(-1); commit; commit = path.at(-1), steps++) {
      const parents = commit.time < target.time - SKEW_SECONDS ? [] : commit.parents;
      const descends = parents.some((oid) => known.get(oid));
      const unknown = descends ? undefined : parents.find((oid) => !known.has(oid));
      // Marked at once, so that a graft which makes a loop ends the walk.
      known.set(commit.oid, descends);
      if (unknown) path.push(readCommit(repo, unknown));
      else path.pop();
      if (steps % COMMITS_PER_PAUSE !== 0) continue;
      await job.yieldIfDue();
      throwIfOverdue(job);
    }
    return known.get(tip.oid) as boolean;
  };
}

/** What a tag is a version of, as `@scope/web` in `@scope/web@1.2.0` and `cli` in `cli/v1.2`. Empty for a bare version. */
const seriesOf = ({ name }: Ref): string => name.slice(TAGS.length).replace(/(?:^|[-_/@])v?\d+(?:[._-]\d|$).*/, "");

/** The first tag that has a commit and, if that is a prerelease, the first that is none. */
async function firstHaving(tags: readonly Tip[], hasIt: (tip: Commit) => Promise<boolean>): Promise<Tip[]> {
  const found: Tip[] = [];
  for (const tag of tags) {
    const isPrerelease = PRERELEASE.test(tag.name);
    if ((isPrerelease && found.length > 0) || !(await hasIt(tag.commit))) continue;
    found.push(tag);
    if (!isPrerelease) break;
  }
  return found;
}

/**
 * For each commit, its first releases. A repository that tags several packages has some for each, unless a path names one.
 * `words` are the project's name, whose series comes first, and then that path's folders. Undefined when the repository has no version tags, or time runs out.
 */
export async function firstReleases(
  job: Job,
  repo: Repository,
  oids: readonly Oid[],
  words: readonly string[],
): Promise<Record<Oid, string[]> | undefined> {
  const versions = repo.refs.list(TAGS, (reason) => job.omit(reason)).filter(({ name }) => /\d/.test(name));
  const tags = tipsOf(job, repo, versions).sort((a, b) => a.commit.time - b.commit.time);
  if (tags.length === 0) return undefined;
  const allSeries = [...Map.groupBy(tags, seriesOf)];
  const rankOf = (name: string): number => words.lastIndexOf(fileNameOf(name) || (words[0] ?? ""));
  const found: Record<Oid, string[]> = {};
  try {
    for (const oid of oids) {
      const hasIt = descentFrom(job, repo, readCommit(repo, oid));
      const [first] = await firstHaving(tags, hasIt);
      // A series that was not in use then is a new package, or a new way to spell the old one's tags.
      const isRecent = ({ commit: { time } }: Tip): boolean =>
        first !== undefined && time <= first.commit.time && time > first.commit.time - SERIES_LIFE_SECONDS;
      const current = allSeries.filter(([, own]) => own.some(isRecent)).sort(([a], [b]) => rankOf(b) - rankOf(a));
      const releases: Tip[][] = [];
      for (const [name, own] of current) {
        const having = await firstHaving(own, hasIt);
        if (having.length > 0) releases.push(having);
        if (releases.length === MAX_SERIES || (having.length > 0 && rankOf(name) > 0)) break;
      }
      found[oid] = releases.flat().map(({ name }) => name.slice(TAGS.length));
    }
    return found;
  } catch (error) {
    job.throwIfCancelled();
    if (!(error instanceof LensError)) throw error;
    job.omit(`The first releases are not named. ${error.message}`);
    return undefined;
  }
}
