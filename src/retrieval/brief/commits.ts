import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { clip } from "../../base/text.ts";
import { type Commit, summarizeCommit } from "../../git/history/commit.ts";
import { resolveRange } from "../../git/history/revisions.ts";
import { walkLog } from "../../git/history/walk.ts";
import { openHistory } from "../../git/project-history.ts";
import type { Repository } from "../../git/repository.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Section } from "./section.ts";

const COMMITS_PER_FILE = 2;
/** "Recent" ends here, which also bounds the walk for a file that nobody has touched in years. */
const COMMITS_WALKED = 500;
const SUBJECT_LENGTH = 100;

/** The latest commits to some files, newest first. */
export async function recentCommits(
  job: Job,
  workspace: Workspace,
  project: Project,
  paths: readonly string[],
): Promise<Section> {
  const found = new Map<string, { repo: Repository; commit: Commit; path: string }>();
  try {
    for (const path of project.vcs === "git" ? paths : []) {
      const { repo, scope } = openHistory(job, workspace, project, path);
      let [walked, kept] = [0, 0];
      await walkLog(job, repo, { range: resolveRange(repo, "HEAD"), path: scope }, (commit, shown) => {
        if (shown) found.getOrInsert(commit.oid, { repo, commit, path });
        kept += Number(shown);
        return kept < COMMITS_PER_FILE && ++walked < COMMITS_WALKED;
      });
    }
  } catch (error) {
    job.throwIfCancelled();
    if (!(error instanceof LensError)) throw error;
    job.omit(`Commits are left out: ${error.message}`);
  }
  const rows = [...found.values()]
    .sort((a, b) => b.commit.time - a.commit.time)
    .map(({ repo, commit, path }) => {
      const { sha, date, subject } = summarizeCommit(repo, commit.oid);
      return [sha, date, path, clip(subject, SUBJECT_LENGTH)];
    });
  return { name: "commits", fields: ["sha", "date", "file", "subject"], rows };
}
