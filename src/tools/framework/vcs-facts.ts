import { isAbsolute } from "node:path";
import { reasonOf } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { RememberedFacts } from "../../git/remembered-facts.ts";
import { Repositories, type Repository } from "../../git/repositories.ts";
import { isClean } from "../../git/status.ts";
import { SHORT_SHA_LENGTH } from "../../git/storage/format.ts";
import { aheadBehind, branchOf, lastCommit, remoteOf } from "../../git/summary.ts";
import type { Project } from "../../workspace/project.ts";
import type { Call } from "./define.ts";

const READERS = {
  branch: (_: Job, repository: Repository) => branchOf(repository),
  remote: (_: Job, repository: Repository) => remoteOf(repository),
  is_clean: isClean,
  ahead_behind: aheadBehind,
  last_commit: (_: Job, repository: Repository) => lastCommit(repository),
};

type Fact<Name extends keyof typeof READERS> = Awaited<ReturnType<(typeof READERS)[Name]>>;

/** A project's version-control state, read live. A value that cannot be determined is null, and `partial` says why. */
export class VcsFacts {
  private isUnreadable = false;

  constructor(
    private readonly call: Pick<Call, "workspace" | "job">,
    private readonly project: Project,
  ) {}

  branch(): Promise<string | null> {
    return this.read("branch");
  }

  async remote(): Promise<string | null> {
    const remote = await this.read("remote");
    return remote && isAbsolute(remote.replace(/^file:\/\//, "")) ? this.call.workspace.shownPath(remote) : remote;
  }

  is_clean(): Promise<boolean | null> {
    return this.read("is_clean");
  }

  ahead_behind(): Promise<[ahead: number, behind: number] | null> {
    return this.read("ahead_behind");
  }

  async last_commit(): Promise<[sha: string, date: string, subject: string] | null> {
    const commit = await this.read("last_commit");
    return commit && [commit.sha.slice(0, SHORT_SHA_LENGTH), commit.date, commit.subject];
  }

  private async read<Name extends keyof typeof READERS>(name: Name): Promise<Fact<Name> | null> {
    const { workspace, job } = this.call;
    if (this.project.vcs !== "git" || this.isUnreadable) return null;
    try {
      return (await workspace.use(RememberedFacts).of<unknown>(job, this.project, READERS[name])) as Fact<Name>;
    } catch (error) {
      job.throwIfCancelled();
      this.isUnreadable = !this.opens();
      const what = this.isUnreadable ? "its repository cannot be read" : `${name} is unknown`;
      job.omit(`${this.project.label}: ${what}. ${reasonOf(error)}`);
      return null;
    }
  }

  private opens(): boolean {
    try {
      return Boolean(this.call.workspace.use(Repositories).open(this.call.job, this.project.path));
    } catch {
      return false;
    }
  }
}
