// The text index: it rules out the files that cannot match a regex, so that ripgrep need read only the rest.

import { closeSync } from "node:fs";
import { forEachConcurrent } from "../../base/concurrent.ts";
import { errorCode, LensError } from "../../base/errors.ts";
import { openRegularFile, readAt } from "../../base/files.ts";
import { Job } from "../../base/job.ts";
import { Lru } from "../../base/lru.ts";
import { isUnchanged, type Stamp, stampOf } from "../../base/stamp.ts";
import { isBinary, SNIFF_BYTES } from "../../base/text.ts";
import type { FileEntry } from "../../files/file-tree.ts";
import { LARGE_FILE_BYTES, looksLikeSource } from "../../files/scan.ts";
import { type FileSet, fileAt, reported, type Snapshot, Snapshots, snapshotOf } from "../../files/snapshot.ts";
import { StatPool } from "../../files/stats/stat-pool.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Backlog } from "../backlog.ts";
import { claimFolder, folderFor, gramFileIn, repositoryOf } from "../cache/folder.ts";
import { Binding } from "./binding.ts";
import { GramFile, packGramFile, type Signed } from "./gram-file.ts";
import type { Requirement } from "./required.ts";
import { signatureOf } from "./signature.ts";
import { type ListingPlace, StoredListing, storeListing } from "./stored-listing.ts";

/** Searching this share of a project's files for each call costs less than writing its index again. */
const TOLERATED_SHARE = 0.02;
/** ripgrep reads this many files in the time that it takes to start. */
const FEW_FILES = 100;
/** The first few projects show whether a check will be a large one. */
const SIZED_PROJECTS = 32;

interface Loaded {
  file: GramFile;
  stamp: Stamp;
  bindings: WeakMap<Snapshot, Binding>;
  /** Whether to see if the file on disk is a newer one. */
  isOutdated: boolean;
}

export class GramIndexes {
  private readonly loaded: Lru<string, Loaded>;
  private readonly places = new Map<string, { folder: string; repository: string; file: string }>();
  private readonly ending = new AbortController();
  private readonly updates = new Backlog(this.ending.signal);
  /** The projects whose index could not be written, which is not tried again. */
  private readonly unwritable = new Set<string>();

  constructor(private readonly workspace: Workspace) {
    this.loaded = new Lru(workspace.config.limits.gram_memory_bytes);
  }

  /** The sets, less the files that surely lack what is required, and less those that are then empty. */
  async narrow(job: Job, sets: readonly FileSet[], required: Requirement): Promise<FileSet[]> {
    const snapshots = this.workspace.use(Snapshots);
    const narrowed: (FileSet | undefined)[] = [...sets];
    const behind = new Map<Project, number>();
    const keep = (at: number, files: FileEntry[]): void => {
      narrowed[at] = files.length > 0 ? { ...(sets[at] as FileSet), files } : undefined;
    };
    const apply = (at: number, loaded: Loaded, snapshot: Snapshot): void => {
      const set = sets[at] as FileSet;
      const binding = bindingOf(loaded, reported(job, set.project, snapshot));
      const [found, given] = [binding.filesMeeting(required), set.files];
      keep(at, given ? found.filter(({ path }) => fileAt(given, path)) : found);
      loaded.isOutdated ||= binding.unknown.size > snapshot.files.length * TOLERATED_SHARE;
      if (loaded.isOutdated) behind.set(set.project, binding.unknown.size);
    };
    // With a feed most projects need no look at the disk, and a thousand awaits would be most of the call.
    const waiting: number[] = [];
    for (const [at, set] of sets.entries()) {
      if (set.ignored || (set.files && set.files.length < FEW_FILES)) continue;
      const loaded = this.loaded.get(set.project.path);
      const snapshot = loaded && !loaded.isOutdated ? snapshots.ifUnchanged(job, set.project, set) : undefined;
      if (loaded && snapshot) apply(at, loaded, snapshot);
      else waiting.push(at);
    }
    const pool = this.workspace.use(StatPool);
    const unloaded = waiting.map((at) => (sets[at] as FileSet).project).filter(({ path }) => !this.loaded.get(path));
    pool.expect(
      unloaded
        .slice(0, SIZED_PROJECTS)
        .reduce((files, project) => files + (this.load(job, project)?.file.count ?? 0), 0),
    );
    let listing: Snapshot | Promise<Snapshot> | undefined;
    await forEachConcurrent(job, waiting, { width: pool.concurrency, waitMs: Infinity }, async (at) => {
      const set = sets[at] as FileSet;
      const loaded = job.overdue ? undefined : this.load(job, set.project);
      if (!loaded) return void behind.set(set.project, FEW_FILES);
      const stored = await this.storedListing(job, set, loaded.file);
      if (stored) {
        snapshots.knowSecrets(job, set.project, stored.secrets);
        return keep(at, stored.filesMeeting(required, set.hidden));
      }
      // One project is listed at a time, so that other threads can check its files while the next is listed.
      listing = Promise.resolve(listing).then(() => snapshots.of(job, set.project, set));
      const snapshot = await listing;
      await snapshot.check(job);
      apply(at, loaded, snapshot);
    });
    this.updateLater(behind);
    return narrowed.filter((set) => set !== undefined);
  }

  /** Writes a project's index, unless the one that is there will do. It covers dot-files too. */
  async update(job: Job, project: Project): Promise<void> {
    const snapshot = await snapshotOf(job, this.workspace, project, { hidden: true });
    await snapshot.check(job);
    const { folder, repository, file } = this.placeOf(job, project);
    const before = GramFile.read(file);
    const isCurrent = before && snapshot.files.every((entry) => before.slotOf(entry) >= 0);
    const blocks = isCurrent ? undefined : await this.pack(job, project, snapshot, before);
    try {
      claimFolder(folder, repository);
      const grams = blocks ? await GramFile.write(file, blocks) : before;
      const place = grams && this.listingPlace(job, project, grams);
      if (place) await storeListing(job, place, snapshot);
    } catch (error) {
      // It only saves time, so a disk that refuses it fails nothing.
      job.throwIfCancelled();
      if (!errorCode(error) && !(error instanceof LensError)) throw error;
      this.unwritable.add(project.path);
    }
  }

  close(): void {
    this.ending.abort();
  }

  private async pack(job: Job, project: Project, snapshot: Snapshot, before?: GramFile): Promise<Uint8Array[]> {
    const signed: Signed[] = [];
    for (const [position, entry] of snapshot.files.entries()) {
      const [{ path, stamp }, slot] = [entry, before?.slotOf(entry) ?? -1];
      const own =
        before && stamp && slot >= 0
          ? { path, stamp, signature: before.signatures.signatureAt(slot) }
          : sign(job, project, path);
      if (own?.stamp.settled) signed.push(own);
      await job.yieldIfDue();
      if (position % FEW_FILES === 0) await this.workspace.callPriority.yieldToCalls();
    }
    return packGramFile(signed, () => job.yieldIfDue());
  }

  /** A server has to list a project anyway, to watch its folders. */
  private async storedListing(job: Job, set: FileSet, grams: GramFile): Promise<StoredListing | undefined> {
    const place =
      this.workspace.config.isServer || set.files || set.under ? undefined : this.listingPlace(job, set.project, grams);
    return place && job.once(grams, "listing", () => StoredListing.checked(job, place));
  }

  /** Locked down, whether a file is listed also depends on its links. */
  private listingPlace(job: Job, project: Project, grams: GramFile): ListingPlace | undefined {
    const { workspace } = this;
    const path = `${this.placeOf(job, project).file}.listing`;
    return workspace.config.access === "all" ? { workspace, project, grams, path } : undefined;
  }

  private updateLater(behind: Map<Project, number>): void {
    const { config, changes } = this.workspace;
    if (!config.isServer || behind.values().reduce((sum, files) => sum + files, 0) < FEW_FILES) return;
    for (const project of behind.keys()) {
      if (this.unwritable.has(project.path)) continue;
      this.updates.add(project, () => {
        changes.drain();
        return this.update(new Job({ ...config.limits, call_ms: Infinity }, this.ending.signal), project);
      });
    }
  }

  private load(job: Job, project: Project): Loaded | undefined {
    const known = this.loaded.get(project.path);
    if (known && !known.isOutdated) return known;
    const place = this.placeOf(job, project).file;
    const stats = job.disk.tryLstat(place);
    if (known && (!stats || isUnchanged(known.stamp, stats))) return Object.assign(known, { isOutdated: false });
    const file = stats && GramFile.read(place);
    if (!file) return undefined;
    const loaded: Loaded = { file, stamp: stampOf(stats), bindings: new WeakMap(), isOutdated: false };
    this.loaded.set(project.path, loaded, Math.min(file.bytes, this.loaded.capacity));
    return loaded;
  }

  private placeOf(job: Job, project: Project): { folder: string; repository: string; file: string } {
    return this.places.getOrInsertComputed(project.path, (tree) => {
      const repository = repositoryOf(job, this.workspace, project);
      const folder = folderFor(this.workspace.config.cacheDir, repository);
      return { folder, repository, file: gramFileIn(folder, tree) };
    });
  }
}

function bindingOf({ file, bindings }: Loaded, snapshot: Snapshot): Binding {
  if (!bindings.get(snapshot)?.follow()) bindings.set(snapshot, new Binding(file, snapshot));
  return bindings.get(snapshot) as Binding;
}

/** Undefined for a file that cannot be read, which a search has to report. */
function sign(job: Job, project: Project, path: string): Signed | undefined {
  try {
    const { fd, stats } = openRegularFile(`${project.path}/${path}`);
    try {
      const stamp = stampOf(stats);
      // A scan passes over a large binary file, and only names it if it looks like source.
      if (stats.size > LARGE_FILE_BYTES && isBinary(readAt(fd, 0, SNIFF_BYTES)))
        return { path, stamp, signature: looksLikeSource(path) ? undefined : new Uint8Array() };
      return {
        path,
        stamp,
        signature: stats.size > job.limits.gram_file_bytes ? undefined : signatureOf(readAt(fd, 0, stats.size)),
      };
    } finally {
      closeSync(fd);
    }
  } catch {
    return undefined;
  }
}
