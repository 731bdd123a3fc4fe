// Worktrees of one repository mostly hold the same files. A reply shows such a file once, and says where else it is.
import type { Stats } from "node:fs";
import { join } from "node:path";
import { LensError } from "../base/errors.ts";
import { readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { firstFew } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Repositories } from "./repositories.ts";

/** A main worktree's `.git` is a folder, and a linked one's is a file. */
const dotGitOf = (job: Job, { path }: Project): Stats | undefined => job.disk.tryLstat(join(path, ".git"));

/** Puts linked worktrees last, so that the copy which is shown is the main one's. */
export function mainWorktreesFirst(job: Job, projects: readonly Project[]): Project[] {
  if (projects.length < 2) return [...projects];
  const isLinked = (project: Project): boolean => dotGitOf(job, project)?.isFile() === true;
  const { main = [], linked = [] } = Object.groupBy(projects, (project) => (isLinked(project) ? "linked" : "main"));
  return [...main, ...linked];
}

/** Remembers the files of one reply. It looks at git and at the disk only when two projects share a path. */
export class WorktreeCopies {
  private readonly shown = new Map<string, { project: Project; hash?: string }[]>();
  private readonly repositories = new Map<Project, string>();
  private readonly repeating = new Set<string>();

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
  ) {}

  /** Whether an earlier file had this path and these bytes, in another worktree. Hashes spare reading them. */
  isCopy({ project, path }: { project: Project; path: string }, hash?: string): boolean {
    const earlier = this.shown.getOrInsert(path, []);
    const isCopy = earlier.some(
      (other) =>
        (hash === undefined || hash === other.hash) &&
        this.shareRepository(other.project, project) &&
        (hash !== undefined || this.haveSameBytes(other.project, project, path)),
    );
    if (isCopy) this.repeating.add(project.label);
    else earlier.push({ project, hash });
    return isCopy;
  }

  report(): void {
    if (this.repeating.size > 0)
      this.job.omit(
        `Identical files in several worktrees are shown once, and not for ${firstFew([...this.repeating])}.`,
      );
  }

  /** Two that each have a `.git` folder do not, which spares opening them. */
  private shareRepository(a: Project, b: Project): boolean {
    const isMain = (project: Project): boolean => dotGitOf(this.job, project)?.isDirectory() === true;
    return a === b || (!(isMain(a) && isMain(b)) && this.repositoryOf(a) === this.repositoryOf(b));
  }

  private repositoryOf(project: Project): string {
    return this.repositories.getOrInsertComputed(project, ({ vcs, path }) => {
      try {
        return vcs === "git" ? this.workspace.use(Repositories).open(this.job, path).commonDir : path;
      } catch (error) {
        if (error instanceof LensError) return path;
        throw error;
      }
    });
  }

  private haveSameBytes(a: Project, b: Project, path: string): boolean {
    const read = (project: Project): Buffer => readRegularFile(join(project.path, path), this.job.limits.read_bytes);
    try {
      return read(a).equals(read(b));
    } catch {
      return false; // A file that cannot be compared is shown, which loses nothing.
    }
  }
}
