import type { Job } from "../base/job.ts";
import { Remembered } from "../workspace/changes/remembered.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Repositories, type Repository } from "./repositories.ts";

type Read<Fact> = (job: Job, repository: Repository) => Fact | Promise<Fact>;

/** Answers about a repository, kept for as long as the change feed vouches for every file that they came from. */
export class RememberedFacts {
  private readonly known = new Map<Read<unknown>, Map<string, Remembered<unknown>>>();

  constructor(private readonly workspace: Workspace) {}

  /** `read` is the key, so it must be the same function each time. */
  of<Fact>(job: Job, { path }: Project, read: Read<Fact>): Fact | Promise<Fact> {
    const { workspace } = this;
    const compute = async (job: Job): Promise<Fact> => {
      const open = (): Repository => workspace.use(Repositories).open(job, path);
      // An observer has to see the repository being opened.
      return read(job, job.disk.observer ? open() : job.once(this, path, open));
    };
    const fact = this.known
      .getOrInsertComputed(read, () => new Map())
      .getOrInsertComputed(path, () => new Remembered(workspace.changes, compute, true));
    return fact.get(job) as Fact | Promise<Fact>;
  }
}
