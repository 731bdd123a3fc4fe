import { reasonOf } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { warn } from "../../base/log.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { folderFor, repositoryOf } from "./folder.ts";
import { Store, type StoreOwner } from "./store.ts";
import { pruneCache, wasPrunedToday } from "./upkeep.ts";

/** Each takes three descriptors and a page cache. */
const MAX_OPEN_DATABASES = 12;
/** How long an ending process waits for the lock before it gives up its last writes. */
const LAST_FLUSH_MS = 1500;
/** The cache is pruned each time this process has added this share of its allowed size. */
const PRUNE_SHARE = 1 / 32;

/** The stores of a process. It keeps few of them open, closes them when idle, and keeps the cache within its size. */
export class Stores implements StoreOwner {
  private readonly byRepository = new Map<string, Store>();
  /** Least recently used first. */
  private readonly open = new Set<Store>();
  private latest: Store | undefined;
  private idleTimer: Timer | undefined;
  private grownBytes = 0;

  constructor(private readonly workspace: Workspace) {}

  /** Worktrees of one repository get the same store. */
  of(job: Job, project: Project): Store {
    const repository = repositoryOf(job, this.workspace, project);
    const folder = (): string => folderFor(this.workspace.config.cacheDir, repository);
    return this.byRepository.getOrInsertComputed(repository, () => new Store(folder(), repository, this));
  }

  touch(store: Store): void {
    this.idleTimer ??= setTimeout(() => this.rest(), this.workspace.config.limits.idle_ms).unref();
    this.idleTimer.refresh();
    if (store === this.latest) return;
    const [oldest] = this.open;
    if (oldest && this.open.size >= MAX_OPEN_DATABASES && !this.open.has(store)) this.release(oldest);
    this.open.delete(store);
    this.open.add(store);
    this.latest = store;
  }

  grewBy(bytes: number): void {
    this.grownBytes += bytes;
  }

  async pruneIfDue(): Promise<void> {
    const { cacheDir, limits } = this.workspace.config;
    const grown = this.grownBytes;
    if (grown === 0 || (grown < limits.cache_bytes * PRUNE_SHARE && wasPrunedToday(cacheDir))) return;
    this.grownBytes = 0;
    try {
      pruneCache(cacheDir, limits.cache_bytes);
    } catch (error) {
      await warn(`The cache in ${cacheDir} could not be pruned (${reasonOf(error)}).`);
    }
  }

  async close(): Promise<void> {
    const deadline = performance.now() + LAST_FLUSH_MS;
    for (const store of this.byRepository.values()) {
      while (!store.flush() && performance.now() < deadline) await Bun.sleep(10);
      store.close();
    }
    clearTimeout(this.idleTimer);
    await this.pruneIfDue();
  }

  private async rest(): Promise<void> {
    // Closing a database that lives in memory would lose it.
    for (const store of [...this.open]) if (store.connection.bypassed === undefined) this.release(store);
    await this.pruneIfDue();
  }

  private release(store: Store): void {
    store.flush();
    store.connection.close();
    this.open.delete(store);
    if (store === this.latest) this.latest = undefined;
  }
}
