import { basename, dirname, join } from "node:path";
import { LensError, reasonOf } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { resolveLinks } from "../base/paths.ts";
import { readCommit } from "../git/history/commit.ts";
import { Repositories, type Repository } from "../git/repositories.ts";
import { remoteOf } from "../git/summary.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Owner } from "./format/notebook.ts";

/** Ties a project to its notes: the repository's path, and the facts that identify the repository after a move. */
export class Identity {
  /** The path that notes are filed under. It is the same for all worktrees, and before and after `git init`. */
  readonly path: string;
  private readonly gitDir: string | null = null;
  private readonly repository: Repository | undefined;

  constructor(
    private readonly job: Job,
    workspace: Workspace,
    readonly project: Project,
  ) {
    if (project.vcs === "git") {
      this.repository = this.unlessBroken(() => workspace.use(Repositories).open(job, project.path));
      this.gitDir = this.repository?.commonDir ?? resolveLinks(join(project.path, ".git"));
    }
    this.path = this.gitDir && basename(this.gitDir) === ".git" ? dirname(this.gitDir) : (this.gitDir ?? project.path);
  }

  /**
   * Whether the repository has the owner's root commit. It is one object lookup, so it is quick and works on any
   * branch.
   */
  hasRootOf({ root_commit }: Owner): boolean {
    if (!root_commit || !/^[\da-f]{40,64}$/.test(root_commit)) return false;
    return Boolean(this.unlessBroken(() => this.repository?.objects.namesStartingWith(root_commit).length));
  }

  matches(owner: Owner): boolean {
    return this.hasRootOf(owner) && withoutSuffix(this.remote) === withoutSuffix(owner.remote);
  }

  /**
   * The owner record to store for this project. History is walked only when the stored root commit cannot be reused.
   */
  async describe(stored: Owner | undefined): Promise<Owner> {
    const root_commit = stored && this.hasRootOf(stored) ? stored.root_commit : await this.findRootCommit();
    return { path: this.path, git_dir: this.gitDir, root_commit, remote: this.remote };
  }

  private get remote(): string | null {
    return this.unlessBroken(() => this.repository && remoteOf(this.repository)) ?? null;
  }

  /** The root of the first-parent history, or the oldest commit that is reached in half the call's time. */
  private async findRootCommit(): Promise<string | null> {
    const { job, repository } = this;
    if (!repository) return null;
    let oldest: string | null = null;
    let next = this.unlessBroken(() => repository.refs.head().oid);
    while (next && !job.isHalfSpent) {
      oldest = next;
      next = this.unlessBroken(() => readCommit(repository, oldest as string).parents[0]);
      await job.yieldIfDue();
    }
    return oldest;
  }

  /** The result of `read`, or undefined if the repository is damaged, because its notes must stay reachable. */
  private unlessBroken<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof LensError)) throw error;
      this.job.omit(`${this.project.label}: its notes are known by its path alone. ${reasonOf(error)}`);
      return undefined;
    }
  }
}

function withoutSuffix(remote: string | null): string | undefined {
  return remote?.replace(/(?:\.git)?\/*$/, "");
}
