import { LensError, reasonOf } from "../base/errors.ts";
import { tryLstat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { isInside, joinRelative } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { snapshotOf } from "../files/snapshot.ts";
import { type RecentCommit, recentCommits } from "../git/activity.ts";
import { openHistory } from "../git/project-history.ts";
import { type Layout, Layouts } from "../graph/modules/layout.ts";
import { withLineFeeds } from "../workspace/manifest-formats/manifest.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What a topic looks at: a project, or one folder or file of it. It needs no index. */
export class Subject {
  /** The visible files within `under`, dot-files included. */
  readonly files: string[];
  private readonly texts = new Map<string, string>();
  private laidOut: Promise<Layout> | undefined;

  private constructor(
    readonly job: Job,
    readonly workspace: Workspace,
    readonly project: Project,
    /** The folder or file, relative to the project; empty for the whole project. */
    readonly under: string,
    /** The visible files of the whole project. */
    readonly allFiles: ReadonlySet<string>,
  ) {
    this.files = [...allFiles].filter((path) => this.covers(path));
  }

  static async open(job: Job, workspace: Workspace, project: Project, relativePath: string = "."): Promise<Subject> {
    const { absolute, relative } = workspace.gate.admit(project, relativePath);
    if (!tryLstat(absolute)) {
      throw new LensError(
        `File not found: ${quoted(relativePath)} does not exist in ${project.label}; list_files shows what does.`,
      );
    }
    const { files } = await snapshotOf(job, workspace, project, { hidden: true });
    return new Subject(job, workspace, project, relative, new Set(files.map(({ path }) => path)));
  }

  /** Another folder of the same project; the whole of it for `""`. */
  at(folder: string): Subject {
    return new Subject(this.job, this.workspace, this.project, folder, this.allFiles);
  }

  get isFile(): boolean {
    return this.workspace.gate.holdsFile(this.project, this.under);
  }

  covers(path: string): boolean {
    return isInside(this.under, path);
  }

  /** Converts a project-relative path to one relative to the subject's folder. */
  local(path: string): string {
    return this.under === "" ? path : path.slice(this.under.length + 1);
  }

  /** The first file whose path from the subject's folder is `wanted`, or matches it. */
  find(wanted: string | RegExp): string | undefined {
    if (typeof wanted !== "string") return this.files.find((path) => wanted.test(this.local(path)));
    const path = joinRelative(this.under, wanted);
    return this.allFiles.has(path) ? path : undefined;
  }

  /** A small file's text; empty when there is none, or when it cannot be read, which is reported. */
  text(path: string | undefined): string {
    if (path === undefined) return "";
    return this.texts.getOrInsertComputed(path, () => {
      try {
        return withLineFeeds(this.workspace.gate.readText(this.project, path, this.job.limits.metadata_bytes));
      } catch (error) {
        this.job.omit(reasonOf(error));
        return "";
      }
    });
  }

  layout(): Promise<Layout> {
    this.laidOut ??= this.workspace.use(Layouts).of(this.job, this.project);
    return this.laidOut;
  }

  /** The newest non-merge commits that touch the subject. An unreadable history gives none, and is reported. */
  async commits(limit: number, since?: number): Promise<RecentCommit[]> {
    const { job, workspace, project } = this;
    if (project.vcs !== "git") return [];
    try {
      return await recentCommits(job, openHistory(job, workspace, project, this.under), { limit, since });
    } catch (error) {
      job.throwIfCancelled();
      if (!(error instanceof LensError)) throw error;
      job.omit(`${project.label}: its history could not be read. ${error.message}`);
      return [];
    }
  }
}
