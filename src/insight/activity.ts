import { clip } from "../base/text.ts";
import type { RecentCommit } from "../git/activity.ts";
import { parseSince } from "../git/history/since.ts";
import { SHORT_SHA_LENGTH } from "../git/storage/format.ts";
import { type Request, type Section, tally, topRows } from "./section.ts";
import type { Subject } from "./subject.ts";

const DEFAULT_PERIOD_SECONDS = 90 * 86_400;
const DEFAULT_ROWS = 10;
const SUBJECT_LENGTH = 100;

const dayOf = (seconds: number): string | null => new Date(seconds * 1000).toJSON()?.slice(0, 10) ?? null;

export function commitRow({ sha, date, author, subject }: RecentCommit): [string, string, string, string] {
  return [sha.slice(0, SHORT_SHA_LENGTH), date.slice(0, 10), author, clip(subject, SUBJECT_LENGTH)];
}

/** How many of the commits changed each file, most first. */
export function changeCounts(commits: readonly RecentCommit[]): [path: string, commits: number][] {
  const paths = commits.flatMap(({ files }) => files);
  return tally(paths, (path) => path);
}

/**
 * The `activity` topic. The default period ends at the newest commit, so that a dormant project still shows its last
 * work.
 */
export async function activity(subject: Subject, { since, limit = DEFAULT_ROWS }: Request): Promise<Section[]> {
  const { job, project } = subject;
  if (project.vcs !== "git") job.omit(`${project.label} is not a git repository, so its activity is unknown.`);
  const newestTime = async (): Promise<number> => (await subject.commits(1))[0]?.time ?? Date.now() / 1000;
  const start = since === undefined ? (await newestTime()) - DEFAULT_PERIOD_SECONDS : parseSince(since);
  const commits = await subject.commits(job.limits.activity_commits, start);
  if (commits.length === job.limits.activity_commits)
    job.omit(`Only the newest ${job.limits.activity_commits} commits were read; give a later "since".`);
  const authors = tally(commits, ({ author }) => author);
  const files = changeCounts(commits).filter(([path]) => subject.covers(path));
  const period = [
    dayOf(start),
    commits[0] ? dayOf(commits[0].time) : null,
    commits.length,
    authors.length,
    files.length,
  ];
  return topRows(job, limit, [
    { name: "period", fields: ["since", "last_commit", "commits", "authors", "files"], rows: [period] },
    { name: "authors", fields: ["author", "commits"], rows: authors },
    { name: "files", fields: ["file", "commits"], rows: files },
    { name: "commits", fields: ["sha", "date", "author", "subject"], rows: commits.map(commitRow) },
  ]);
}
