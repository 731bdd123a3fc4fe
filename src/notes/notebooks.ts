// Notes are kept in the data directory, in one notebook (a folder) for each repository. `Notebooks.of` is the entry
// point, and finds a project's notebook, even after the repository has moved. read.ts answers the `notes` tool, save.ts
// and edit.ts make changes, recall.ts serves other tools, and format/ reads and writes the files.
import { renameSync } from "node:fs";
import { basename, join } from "node:path";
import { errorCode, LensError, reasonOf } from "../base/errors.ts";
import { isGone, makePrivateDirectory, tryStat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { hashedName, namesIn, syncFolder, unlessUnreadable } from "./format/disk.ts";
import { Notebook, type Owner } from "./format/notebook.ts";
import { Identity } from "./identity.ts";

export interface OwnedNotebook {
  notebook: Notebook;
  owner: Owner;
}

/** One call's view of all notebooks: which repository owns each, and the lock that guards changes to them. */
export class Notebooks {
  private readonly folder: string;
  private listed: OwnedNotebook[] | undefined;

  private constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
  ) {
    this.folder = join(workspace.config.dataDir, "notes");
  }

  static of(job: Job, workspace: Workspace): Notebooks {
    return job.once(Notebooks, "", () => new Notebooks(job, workspace));
  }

  identify(project: Project): Identity {
    return new Identity(this.job, this.workspace, project);
  }

  /** Where the notes of the repository at `path` belong. */
  notebookAt(path: string): Notebook {
    return new Notebook(this.job, join(this.folder, hashedName(basename(path), path)));
  }

  /** A project's notebook, if it has one. A notebook still filed under the project's old path is moved first. */
  async find(project: Project): Promise<Notebook | undefined> {
    if (!tryStat(this.folder)) return undefined;
    const identity = this.identify(project);
    const own = this.notebookAt(identity.path);
    if (own.exists) {
      own.readOwner();
      return own;
    }
    const adoptable = await this.findAdoptable(identity);
    // Another process may have moved the notebook since the check above.
    if (!adoptable) return own.exists ? own : undefined;
    const owner = await identity.describe(adoptable.owner);
    try {
      await this.locked(() => own.exists || !adoptable.notebook.exists || this.reassign(adoptable.notebook, owner));
    } catch (error) {
      this.job.omit(`${project.label}: its notes are still filed under ${adoptable.owner.path}. ${reasonOf(error)}`);
    }
    return [own, adoptable.notebook].find(({ exists }) => exists);
  }

  /** Every notebook that has a readable owner file. */
  all(): OwnedNotebook[] {
    this.listed ??= namesIn(this.folder).flatMap((name) => {
      const notebook = new Notebook(this.job, join(this.folder, name));
      const owner = unlessUnreadable(this.job, () => notebook.readOwner());
      return owner ? [{ notebook, owner }] : [];
    });
    return this.listed;
  }

  /** The notebooks whose repository is no longer where it was. */
  orphans(): OwnedNotebook[] {
    return this.all().filter(({ owner }) => isGone(owner.git_dir ?? owner.path));
  }

  /** Gives a notebook to a repository that has none. After a crash between the two steps, `findAdoptable` finds it. */
  reassign(notebook: Notebook, owner: Owner): void {
    notebook.writeOwner(owner);
    renameSync(notebook.folder, this.notebookAt(owner.path).folder);
    syncFolder(this.folder);
  }

  /** Runs `change`, which must not be async, while no other process changes any notes. */
  async locked<Result>(change: () => Result): Promise<Result> {
    const { withFileLock } = await import("./file-lock.ts");
    let hasBegun = false;
    try {
      makePrivateDirectory(this.folder);
      return await withFileLock(this.job, join(this.folder, "lock"), () => {
        hasBegun = true;
        this.listed = undefined;
        return change();
      });
    } catch (error) {
      this.job.throwIfCancelled();
      if (hasBegun && errorCode(error) === undefined) throw error;
      throw new LensError(`Cannot write to ${this.folder}: ${reasonOf(error)}. The notes that were saved are intact.`);
    }
  }

  /** The notebook that is filed under another path but can belong only to this repository. */
  private async findAdoptable(identity: Identity): Promise<OwnedNotebook | undefined> {
    const misfiled = this.all().find(({ owner }) => owner.path === identity.path);
    if (misfiled) return misfiled;
    const [orphan, another] = this.orphans().filter(({ owner }) => identity.matches(owner));
    if (!orphan || another) return undefined;
    for (const project of await this.workspace.registry.all(this.job)) {
      const rival = new Identity(this.job, this.workspace, project);
      const isRival = rival.path !== identity.path && !this.notebookAt(rival.path).exists;
      if (isRival && rival.matches(orphan.owner)) return undefined;
      await this.job.yieldIfDue();
    }
    return orphan;
  }
}
