import { isAbsolute } from "node:path";
import { reasonOf } from "../../base/errors.ts";
import { Repositories, type Repository } from "../../git/repositories.ts";
import { isClean } from "../../git/status.ts";
import { SHORT_SHA_LENGTH } from "../../git/storage/format.ts";
import { aheadBehind, branchOf, lastCommit, remoteOf } from "../../git/summary.ts";
import type { Project } from "../../workspace/project.ts";
import type { Call } from "./define.ts";

/** A project's version-control state, read live. A value that cannot be determined is null, and `partial` says why. */
export class VcsFacts {
  private repository: Repository | null | undefined;

  constructor(
    private readonly call: Pick<Call, "workspace" | "job">,
    private readonly project: Project,
  ) {}

  branch(): Promise<string | null> {
    return this.read("branch", branchOf);
  }

  async remote(): Promise<string | null> {
    const remote = await this.read("remote", remoteOf);
    return remote && isAbsolute(remote.replace(/^file:\/\//, "")) ? this.call.workspace.shownPath(remote) : remote;
  }

  is_clean(): Promise<boolean | null> {
    return this.read("is_clean", (repository) => isClean(this.call.job, repository));
  }

  ahead_behind(): Promise<[ahead: number, behind: number] | null> {
    return this.read("ahead_behind", (repository) => aheadBehind(this.call.job, repository));
  }

  async last_commit(): Promise<[sha: string, date: string, subject: string] | null> {
    const commit = await this.read("last_commit", lastCommit);
    return commit && [commit.sha.slice(0, SHORT_SHA_LENGTH), commit.date, commit.subject];
  }

  private async read<Fact>(name: string, read: (repository: Repository) => Fact | Promise<Fact>): Promise<Fact | null> {
    const { workspace, job } = this.call;
    if (this.project.vcs !== "git" || this.repository === null) return null;
    try {
      this.repository ??= workspace.use(Repositories).open(job, this.project.path);
      return await read(this.repository);
    } catch (error) {
      job.throwIfCancelled();
      const what = this.repository ? `${name} is unknown` : "its repository cannot be read";
      this.repository ??= null;
      job.omit(`${this.project.label}: ${what}. ${reasonOf(error)}`);
      return null;
    }
  }
}
