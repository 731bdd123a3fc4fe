import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { compareCodePoints } from "../../base/text.ts";
import { recentCommits } from "../../git/activity.ts";
import { openHistory } from "../../git/project-history.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { ImpactRow } from "./affected.ts";

/** A commit that touches more is an import, a reformat or a mass rename, and says nothing about coupling. */
const MAX_FILES_IN_A_COMMIT = 30;
const MIN_TOGETHER = 2;
const MIN_SHARE = 0.2;
const MAX_ROWS = 8;

/** The files of each recent commit, kept until HEAD moves. */
class CommitWindows {
  private readonly known = new Map<string, { head: string | undefined; commits: string[][] }>();

  constructor(private readonly workspace: Workspace) {}

  async of(job: Job, project: Project): Promise<string[][]> {
    const history = openHistory(job, this.workspace, project);
    // Deepening a shallow clone adds history behind the same HEAD.
    const head = `${history.repo.refs.head().oid} ${[...history.repo.grafts.keys()]}`;
    const known = this.known.get(project.path);
    if (known?.head === head) return known.commits;
    const omissions = job.partial.join();
    const recent = await recentCommits(job, history, { limit: job.limits.co_change_commits });
    const commits = recent.map(({ files }) => files).filter(({ length }) => length <= MAX_FILES_IN_A_COMMIT);
    if (job.partial.join() === omissions) this.known.set(project.path, { head, commits });
    return commits;
  }
}

async function commitWindow(job: Job, workspace: Workspace, project: Project): Promise<string[][]> {
  try {
    return project.vcs === "git" ? await workspace.use(CommitWindows).of(job, project) : [];
  } catch (error) {
    if (!(error instanceof LensError)) throw error;
    job.throwIfCancelled();
    job.omit(`Files that change together are left out: ${error.message}`);
    return [];
  }
}

/** The files that recent commits changed along with these, the most closely coupled first. */
export async function coChanges(
  job: Job,
  workspace: Workspace,
  project: Project,
  paths: string[],
): Promise<ImpactRow[]> {
  const changed = new Set(paths);
  const commitsOf = new Map<string, string[][]>();
  for (const files of await commitWindow(job, workspace, project)) {
    for (const file of files) if (changed.has(file)) commitsOf.getOrInsert(file, []).push(files);
  }
  const pairs = [...commitsOf].flatMap(([path, commits]) =>
    [...Map.groupBy(commits.flat(), (file) => file)]
      .map(([file, { length: together }]) => ({ path, file, together, total: commits.length }))
      .filter(
        ({ file, together, total }) => !changed.has(file) && together >= Math.max(MIN_TOGETHER, total * MIN_SHARE),
      ),
  );
  // The added one ranks 9 of 10 above 2 of 2.
  const score = ({ together, total }: (typeof pairs)[number]): number => together / (total + 1);
  pairs.sort((a, b) => score(b) - score(a) || compareCodePoints(a.file, b.file));
  return [...Map.groupBy(pairs, ({ file }) => file).values()]
    .flatMap((same) => same.slice(0, 1))
    .filter(({ file }) => workspace.gate.holdsFile(project, file))
    .slice(0, MAX_ROWS)
    .map(({ path, file, together, total }) => ({
      project,
      file,
      reason: "co-change",
      depth: 1,
      evidence: `in ${together} of the ${total} recent commits to ${path}`,
    }));
}
