import { join } from "node:path";
import type { Job } from "../base/job.ts";
import { isInside } from "../base/paths.ts";
import { counted } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Reading, RuleChain } from "./file-rules.ts";
import { type FileEntry, type FileTree, type Folder, GitScope } from "./file-tree.ts";

export interface ListOptions {
  /** Adds dot-files and dot-folders. */
  hidden?: boolean;
  /** Adds what ignore rules leave out. */
  ignored?: boolean;
  /** Only this project-relative folder or file, already admitted by the gate. */
  under?: string;
  /** How many levels below the project to read. */
  maxDepth?: number;
  /** Leaves out the folders at that last level, which spares a look at each. */
  filesOnly?: boolean;
}

export interface Listing {
  files: FileEntry[];
  folders: string[];
  /** The files that were withheld for their secret names. */
  secrets: FileEntry[];
  /** The outermost files and folders that ignore rules left out. */
  ignored: FileEntry[];
  /** False when time ran out. */
  complete: boolean;
  omissions: string[];
}

/** Walks a project's folders, rereading those that changed, and gives the files that its rules leave visible. */
export function listTree(job: Job, workspace: Workspace, tree: FileTree, options: ListOptions): Promise<Listing> {
  return new Walk(job, workspace, tree, tree.project, options).run();
}

interface Visit {
  inherited: RuleChain;
  scope: GitScope;
  inIgnoredFolder: boolean;
  depth: number;
}

/** A folder part-way through being listed. */
interface Frame extends Visit {
  entries: readonly FileEntry[];
  next: number;
}

class Walk implements Reading {
  private readonly listing: Listing = {
    files: [],
    folders: [],
    secrets: [],
    ignored: [],
    complete: true,
    omissions: [],
  };
  private readonly specials: string[] = [];
  private readonly misnamed: string[] = [];
  private readonly stack: Frame[] = [];

  constructor(
    readonly job: Job,
    private readonly workspace: Workspace,
    private readonly tree: FileTree,
    private readonly project: Project,
    private readonly options: ListOptions,
  ) {}

  readonly omit = (sentence: string): void => {
    if (this.listing.omissions.at(-1) !== sentence) this.listing.omissions.push(sentence);
  };

  async run(): Promise<Listing> {
    const { job, tree, project, listing, specials, misnamed } = this;
    tree.refresh(this, tree.top);
    const scope = new GitScope(job, this.workspace, project, "", this.omit);
    this.enter(tree.top, { inherited: tree.baseChain(this), scope, inIgnoredFolder: false, depth: 1 });
    for (let steps = 1; this.stack.length > 0 && listing.complete; steps++) {
      this.advance(this.stack.at(-1) as Frame);
      if (steps % 64 !== 0) continue;
      await job.yieldIfDue();
      listing.complete = !job.overdue;
    }
    if (specials.length > 0) {
      const what = counted(specials.length, "pipe, socket or device", "pipes, sockets or devices");
      this.omit(`${project.label}: skipped ${what}: ${specials.slice(0, 3).join(", ")}.`);
    }
    if (misnamed.length > 0) {
      const what = counted(misnamed.length, "name that is not UTF-8", "names that are not UTF-8");
      this.omit(`${project.label}: skipped ${what}: ${misnamed.slice(0, 3).join(", ")}.`);
    }
    return listing;
  }

  private enter(folder: Folder, visit: Visit): void {
    const inherited = this.tree.judge(this, folder, visit.inherited, visit.scope, visit.inIgnoredFolder);
    this.stack.push({ ...visit, inherited, entries: folder.entries, next: 0 });
  }

  /** Takes a folder's entries up to its next subfolder. */
  private advance(frame: Frame): void {
    while (frame.next < frame.entries.length) {
      const entry = frame.entries[frame.next++] as FileEntry;
      if (!this.isWanted(entry.path) || (entry.dotted && !this.options.hidden && entry.kind !== "secret")) continue;
      const isIgnored = entry.ignoredBy === "user" || (entry.ignoredBy === "git" && !frame.scope.tracks(entry));
      if (isIgnored && !this.options.ignored) this.listing.ignored.push(entry);
      else if (entry.kind === "file") this.takeFile(entry);
      else if (entry.kind === "secret") this.listing.secrets.push(entry);
      else if (entry.kind === "special") this.specials.push(entry.path);
      else if (entry.kind === "misnamed") this.misnamed.push(entry.path);
      else if (!this.options.filesOnly || frame.depth !== this.options.maxDepth) {
        this.descend(entry, frame);
        return;
      }
    }
    this.stack.pop();
  }

  private takeFile(entry: FileEntry): void {
    if (!this.workspace.gate.refusesHardLink(this.project, entry.path)) this.listing.files.push(entry);
    else this.omit(`${this.project.label}: hard-linked files were left out, because this server is locked down.`);
  }

  private isWanted(path: string): boolean {
    const { under } = this.options;
    return !under || isInside(under, path) || isInside(path, under);
  }

  private descend(entry: FileEntry, parent: Frame): void {
    const { job, project, workspace } = this;
    const folder = entry.folder as Folder;
    const visit = { ...parent, inIgnoredFolder: entry.ignoredBy === "git", depth: parent.depth + 1 };
    this.tree.refresh(this, folder);
    if (folder.hasRepository) {
      if (workspace.registry.hasProjectAt(join(project.path, folder.path))) return;
      if (parent.scope.isSubmodule(folder.path)) {
        visit.scope = new GitScope(job, workspace, project, `${folder.path}/`, this.omit);
        visit.inIgnoredFolder = false;
      } else if (!parent.scope.tracks(entry) && project.vcs !== "svn") {
        // Agents keep their worktrees in dot-folders, and nobody expects those copies in an answer.
        if (/(^|\/)\./.test(folder.path) && job.disk.tryLstat(join(project.path, folder.path, ".git"))?.isFile())
          return;
        this.omit(
          `${project.label}: ${folder.path} is a repository of its own and was left out; see "nested" in the config.`,
        );
        return;
      }
    }
    this.listing.folders.push(folder.path);
    if (visit.depth <= (this.options.maxDepth ?? Infinity)) this.enter(folder, visit);
  }
}
