import { type ByteString, toByteString } from "../base/byte-string.ts";
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { counted, quoted } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import { spelledPath } from "../workspace/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { displayPath } from "./paths.ts";
import { Repositories, type Repository } from "./repositories.ts";
import { findEntry } from "./storage/index-file.ts";
import { Mode } from "./storage/modes.ts";
import { WorkTreeStats } from "./worktree/stats.ts";
import { repositoryAt } from "./worktree/submodules.ts";

/** A project's repository as the gate lets it be seen, narrowed to one file or folder. */
export interface History {
  repo: Repository;
  /** From the top of `repo`; empty for all of it. */
  scope: ByteString;
  /** Whether a path may be named. A folder ends in a slash. */
  shows(path: ByteString): boolean;
}

/** The checked-out submodule that `path` lies inside, if any, and the path to it with a closing slash. */
function submoduleAbove(repo: Repository, path: ByteString): { inner: Repository; prefix: ByteString } | undefined {
  for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1)) {
    const folder = path.slice(0, slash);
    if (findEntry(repo.index.entries, folder)?.mode !== Mode.submodule) continue;
    const inner = new WorkTreeStats(repo).isDirectory(folder) ? repositoryAt(repo, folder) : undefined;
    return inner && { inner, prefix: `${folder}/` };
  }
  return undefined;
}

/** Throws for a project without git history, and for a path that the gate refuses. */
export function openHistory(job: Job, workspace: Workspace, project: Project, relativePath = ""): History {
  if (project.vcs !== "git") {
    const kind = project.vcs === "svn" ? "is an svn project" : "is not a git repository";
    throw new LensError(
      `${project.label} ${kind}, so it has no history here; its files can still be read and searched.`,
    );
  }
  const { gate } = workspace;
  if (relativePath !== "") gate.admit(project, relativePath);
  let repo = workspace.use(Repositories).open(job, project.path);
  let [prefix, scope] = ["", toByteString(spelledPath(project.path, relativePath))];
  for (let found = submoduleAbove(repo, scope); found; found = submoduleAbove(repo, scope)) {
    [repo, prefix, scope] = [found.inner, prefix + found.prefix, scope.slice(found.prefix.length)];
  }
  if (prefix)
    job.omit(`The path is in the submodule ${quoted(displayPath(prefix))}; revisions and paths are that repository's.`);
  const shows = (path: ByteString): boolean => {
    const shown = displayPath(prefix + path);
    return shown.endsWith("/") ? !gate.isExcluded(project, shown.slice(0, -1)) : gate.allows(project, shown);
  };
  return { repo, scope, shows };
}

/** The items whose paths may be named. The others are counted in the job's `partial`. */
export function visibleOnly<Item extends { path: ByteString }>(job: Job, history: History, items: Item[]): Item[] {
  const { visible = [], hidden = [] } = Object.groupBy(items, ({ path }) =>
    history.shows(path) ? "visible" : "hidden",
  );
  const count = new Set(hidden.map(({ path }) => path)).size;
  if (count > 0) job.omit(`Not shown: ${counted(count, "secret or excluded file")} with changes.`);
  return visible;
}
