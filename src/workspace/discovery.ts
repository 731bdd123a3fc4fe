import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { isMissing, reasonOf } from "../base/errors.ts";
import { tryLstat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { joinRelative } from "../base/paths.ts";
import { isUnchanged, type Stamp, stampOf } from "../base/stamp.ts";
import type { Location, Vcs } from "./project.ts";
import type { Root } from "./root.ts";
import { holdsBareClone, worktreesIn } from "./worktrees.ts";

export function vcsAt(directory: string): Vcs | null {
  if (tryLstat(`${directory}${sep}.git`)) return "git";
  return tryLstat(`${directory}${sep}.svn`)?.isDirectory() ? "svn" : null;
}

export function isSkippedFolder(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

interface Folder {
  readonly path: string;
  readonly pathInRoot: string;
  readonly excluded: boolean;
  stamp?: Stamp;
  vcs: Vcs | null;
  isBareClone?: boolean;
  children: Folder[];
  problem?: string;
}

export interface Discovery {
  locations: Location[];
  /** Folders that could not be read, each with the reason. */
  unreadable: string[];
  /** False when time ran out. What was walked is remembered, so the next walk gets further. */
  complete: boolean;
  foldersWalked: number;
}

/** Finds the projects under one root. Every walk checks each folder's stamp, and rereads those that changed. */
export class RootWalker {
  private readonly top: Folder;

  constructor(
    private readonly root: Root,
    private readonly nested: boolean,
  ) {
    this.top = { path: root.path, pathInRoot: "", excluded: root.excludes(""), vcs: null, children: [] };
  }

  async discover(job: Job): Promise<Discovery> {
    const discovery = await this.walk(job, false);
    if (discovery.locations.length > 0 || !discovery.complete || this.top.problem || this.top.excluded)
      return discovery;
    // A root whose repositories are all excluded is still a folder of repositories, not a project.
    const everything = this.root.hasExcludes ? await this.walk(job, true) : discovery;
    if (everything.locations.length === 0)
      discovery.locations.push({ root: this.root, path: this.root.path, vcs: null });
    return discovery;
  }

  private async walk(job: Job, enterExcluded: boolean): Promise<Discovery> {
    const discovery: Discovery = { locations: [], unreadable: [], complete: true, foldersWalked: 0 };
    const queue = [this.top];
    const bareClones: string[] = [];
    for (const folder of queue) {
      if (folder.excluded && !enterExcluded) continue;
      this.refresh(job, folder);
      if (folder.problem) discovery.unreadable.push(`${folder.path} (${folder.problem})`);
      if (folder.vcs) discovery.locations.push({ root: this.root, path: folder.path, vcs: folder.vcs });
      if (folder.isBareClone) bareClones.push(folder.path);
      for (const child of folder.children) queue.push(child);
      if (++discovery.foldersWalked % 64 !== 0) continue;
      await job.yieldIfDue();
      if (job.overdue) return { ...discovery, complete: false };
    }
    // A bare clone has no files of its own, so the worktrees inside it take its place.
    const replaced = new Set(bareClones.filter((path) => worktreesIn(path, discovery.locations).length > 0));
    return { ...discovery, locations: discovery.locations.filter(({ path }) => !replaced.has(path)) };
  }

  private refresh(job: Job, folder: Folder): void {
    job.disk.enter(folder.path);
    const stats = job.disk.tryLstat(folder.path);
    if (stats && isUnchanged(folder.stamp, stats)) return;
    folder.stamp = stats && stampOf(stats);
    folder.vcs = vcsAt(folder.path);
    folder.isBareClone = folder.vcs === "git" && holdsBareClone(folder.path);
    folder.problem = undefined;
    const endsWalk = folder.vcs && !folder.isBareClone && folder !== this.top && !this.nested;
    try {
      folder.children = endsWalk ? [] : this.readChildren(folder);
    } catch (error) {
      folder.children = [];
      folder.stamp = undefined;
      if (folder === this.top || !isMissing(error)) folder.problem = reasonOf(error);
    }
  }

  private readChildren(folder: Folder): Folder[] {
    const known = new Map(folder.children.map((child) => [child.pathInRoot, child]));
    return readdirSync(folder.path, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !isSkippedFolder(entry.name))
      .map(({ name }) => {
        const pathInRoot = joinRelative(folder.pathInRoot, name);
        const excluded = this.root.excludesEntry(pathInRoot);
        return (
          known.get(pathInRoot) ?? { path: join(folder.path, name), pathInRoot, excluded, vcs: null, children: [] }
        );
      });
  }
}
