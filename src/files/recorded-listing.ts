// A listing together with everything that it was made from, so that another process can tell by stamps that it still holds.
import { tryLstat } from "../base/files.ts";
import { Job } from "../base/job.ts";
import { type Stamp, stampOf } from "../base/stamp.ts";
import type { Observer } from "../base/stat-cache.ts";
import { userSources } from "../git/storage/config.ts";
import { polling } from "../workspace/changes/change-source.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { FileTree } from "./file-tree.ts";
import { type Listing, listTree } from "./listing.ts";

/** Stands for the size of a folder that was only passed through, of which nothing matters but that it is the same one. */
export const ANY_ENTRIES = -1;

export interface RecordedListing {
  listing: Listing;
  /** By absolute path: the folders, ignore files and git's files that were looked at. Undefined where nothing was. */
  basis: Map<string, Stamp | undefined>;
}

class Recorder implements Observer {
  readonly basis: RecordedListing["basis"] = new Map();
  isTrusted = true;

  watchEntry(path: string): number {
    if (this.basis.has(path)) return 0;
    const stats = tryLstat(path);
    const stamp = stats && stampOf(stats);
    this.basis.set(path, stamp && stats.isDirectory() ? { ...stamp, size: ANY_ENTRIES, settled: true } : stamp);
    return 0;
  }

  watchFolder(path: string): void {
    const stats = tryLstat(path);
    if (this.basis.get(path)?.size === ANY_ENTRIES) this.basis.delete(path);
    this.basis.getOrInsert(path, stats && stampOf(stats));
  }

  distrust(): void {
    this.isTrusted = false;
  }
}

/** With dot-files. Undefined when it left something out, or rests on something that has only just changed. */
export async function recordListing(
  { limits, signal }: Job,
  workspace: Workspace,
  project: Project,
): Promise<RecordedListing | undefined> {
  // A new job and a new tree remember nothing, and so look at all that matters.
  const recorder = new Recorder();
  const job = new Job(limits, signal).observedBy(recorder);
  const listing = await listTree(job, workspace, new FileTree(workspace, project, polling("")), { hidden: true });
  const { basis, isTrusted } = recorder;
  const isSettled = basis.values().every((stamp) => stamp?.settled ?? true);
  return isTrusted && isSettled && listing.complete && listing.omissions.length === 0 ? { listing, basis } : undefined;
}

/** All that a listing depends on besides the disk. */
export function listingSettings(job: Job, { config }: Workspace, { root, pathInRoot, vcs }: Project): string {
  const shared = job.once(config, "listing settings", () => {
    const { deny, reveal, nested } = config.settings;
    const { metadata_bytes, read_bytes } = config.limits;
    const roots = config.roots.map(({ path }) => path);
    return JSON.stringify([deny, reveal, nested, metadata_bytes, read_bytes, roots, userSources(job)]);
  });
  return JSON.stringify([shared, root.patterns, pathInRoot, vcs]);
}
