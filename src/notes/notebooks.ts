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

const notebooksByJob = new WeakMap<Job, Notebooks>();

/** One call's view of all notebooks: which is whose, and the lock under which any of them changes. */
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
    return notebooksByJob.getOrInsertComputed(job, () => new Notebooks(job, workspace));
  }

  identify(project: Project): Identity {
    return new Identity(this.job, this.workspace, project);
  }

  /** Where the notes of the repository at `path` belong. */
  notebookAt(path: string): Notebook {
    return new Notebook(this.job, join(this.folder, hashedName(basename(path), path)));
  }

  /** A project's notes, if it has any. Those that it left behind when it moved are adopted first. */
  async find(project: Project): Promise<Notebook | undefined> {
    if (!tryStat(this.folder)) return undefined;
    const identity = this.identify(project);
    const own = this.notebookAt(identity.path);
    if (own.exists) {
      own.readOwner();
      return own;
    }
    const heritage = await this.heritageOf(identity);
    // Another process may have adopted them just now.
    if (!heritage) return own.exists ? own : undefined;
    const owner = await identity.describe(heritage.owner);
    try {
      await this.locked(() => own.exists || !heritage.notebook.exists || this.reassign(heritage.notebook, owner));
    } catch (error) {
      this.job.omit(`${project.label}: its notes are still filed under ${heritage.owner.path}. ${reasonOf(error)}`);
    }
    return [own, heritage.notebook].find(({ exists }) => exists);
  }

  /** Every notebook that says whose it is. */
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

  /** Gives a notebook to a repository that has none. A crash between the two steps is mended by `heritageOf`. */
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

  /** The one notebook that can only be this repository's, though it is filed under another name. */
  private async heritageOf(identity: Identity): Promise<OwnedNotebook | undefined> {
    const misfiled = this.all().find(({ owner }) => owner.path === identity.path);
    if (misfiled) return misfiled;
    const [orphan, another] = this.orphans().filter(({ owner }) => identity.matches(owner));
    if (!orphan || another) return undefined;
    for (const project of await this.workspace.registry.all(this.job)) {
      // A job of its own, since what is wrong with other repositories is no part of this answer.
      const rival = new Identity(this.workspace.newJob(), this.workspace, project);
      const isRival = rival.path !== identity.path && !this.notebookAt(rival.path).exists;
      if (isRival && rival.matches(orphan.owner)) return undefined;
      await this.job.yieldIfDue();
    }
    return orphan;
  }
}
