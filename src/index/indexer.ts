// The index: what each file defines, imports and mentions, kept by content. `Indexer` compares it with a snapshot and
// parses what changed. Start at `openIndex` for one whole project, or at `candidates` to pick files from many.

import { forEachConcurrent } from "../base/concurrent.ts";
import { Job } from "../base/job.ts";
import { Lru } from "../base/lru.ts";
import type { FileEntry } from "../files/file-tree.ts";
import { pathsOf, snapshotOf } from "../files/snapshot.ts";
import { StatPool } from "../files/stats/stat-pool.ts";
import { languageById, languageOf } from "../languages/index.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { LINKS, USAGE } from "./analyses.ts";
import { Backlog } from "./backlog.ts";
import { Stores } from "./cache/stores.ts";
import { FileTable } from "./file-table.ts";
import { GramIndexes } from "./grams/gram-indexes.ts";
import { bytesIfUnchanged, type HashedFile } from "./hashed-file.ts";
import { IndexView } from "./index-view.ts";
import { isWorthRewriting } from "./inverted/inverted-index.ts";
import { InvertedIndexes } from "./inverted/inverted-indexes.ts";
import { ParserPool } from "./parsing/pool.ts";

/** Even a call that has used up its wait gives each further project the time to take in a few edits. */
const MIN_WAIT_MS = 100;
/** Enough to keep the parser busy when each project needs only a file or two. */
const PROJECTS_AT_ONCE = 6;
/** Graph calls cannot answer from a partial index, so they wait this many times `index_wait_ms`. */
const GRAPH_WAITS = 2;
/** More projects than this wait to be built only after a wide call, and the next one will use their inverted indexes. */
const BUILDS_KEPT = 8;
/** Writing the inverted and text indexes of this many files needs the memory that idle parser threads hold. */
const LARGE_BUILD_FILES = 10_000;
const EMPTY_TABLE_BYTES = 16 * 1024;

export interface Build {
  view: IndexView;
  /** How many files were new or had changed. */
  updated: number;
  partial: string[];
}

/** How one call waits for the index. */
interface Wait {
  allowedMs: number;
  spentMs: number;
  /** The files that hold this word are indexed first. */
  word?: string;
}

/** Keeps projects indexed: checks their files for a call, and carries on in the background with what is left. */
export class Indexer {
  readonly pool: ParserPool;
  readonly invertedIndexes: InvertedIndexes;
  private readonly stores: Stores;
  private readonly tables: Lru<string, FileTable>;
  /** The views for which a build has left nothing to do. */
  private readonly completed = new WeakSet<IndexView>();
  private readonly ending = new AbortController();
  private readonly builds = new Backlog(this.ending.signal);
  private readonly invertedIndexUpdates = new Backlog(this.ending.signal);

  constructor(private readonly workspace: Workspace) {
    this.pool = new ParserPool(workspace);
    this.stores = new Stores(workspace);
    this.invertedIndexes = new InvertedIndexes(workspace, this.stores);
    this.tables = new Lru(workspace.config.limits.index_memory_bytes);
  }

  tableOf(job: Job, project: Project): FileTable {
    const { pool, stores, tables } = this;
    const { limits } = this.workspace.config;
    return tables.get(project.path) ?? this.keep(new FileTable(project.path, stores.of(job, project), pool, limits));
  }

  /** Whether a stat of each file would tell what most of the project holds. */
  isInMemory(project: Project): boolean {
    return this.tables.get(project.path)?.knowsMostFiles ?? false;
  }

  /** Whether a view costs little: the index is in memory, or this call has made one already. */
  isAtHand(job: Job, project: Project): boolean {
    return job.hasDone(this, project.path) || this.isInMemory(project);
  }

  /** Checks every visible file of a project against the disk, and forgets those that are gone. */
  async viewOf(job: Job, project: Project): Promise<IndexView> {
    const view = await this.inspect(job, project);
    if (view.isWhole) view.table.keepOnly(view);
    return view;
  }

  /** `viewOf` for several projects side by side, in their order. */
  async viewsOf(job: Job, projects: readonly Project[]): Promise<IndexView[]> {
    // Where not all fit in memory, taking them in turn would push out each index just before it is needed.
    const inMemory = projects.filter((project) => this.isInMemory(project));
    const views = new Map<Project, IndexView>();
    const concurrency = { width: this.workspace.use(StatPool).concurrency, waitMs: Infinity };
    await forEachConcurrent(job, [...new Set([...inMemory, ...projects])], concurrency, async (project) => {
      views.set(project, await this.viewOf(job, project));
    });
    return projects.map((project) => views.get(project) as IndexView);
  }

  /** The check that `viewOf` makes, without forgetting anything. */
  inspect(job: Job, project: Project): Promise<IndexView> {
    return job.once(this, project.path, async () => {
      const snapshot = await snapshotOf(job, this.workspace, project);
      await snapshot.check(job);
      const view = await this.tableOf(job, project).viewOf(job, project, snapshot);
      this.keep(view.table);
      return view;
    });
  }

  /** Checks only some files of the project's snapshot. */
  async viewOfFiles(job: Job, project: Project, files: readonly FileEntry[]): Promise<IndexView> {
    const snapshot = await snapshotOf(job, this.workspace, project);
    await snapshot.check(job, files);
    const table = this.tableOf(job, project);
    const contents = await table.contentsOf(job, files);
    return new IndexView(project, this.keep(table), snapshot, files, contents);
  }

  /** Has a thread load the grammar that most of these files need, while the caller works out which to parse. */
  warmUpFor(files: readonly FileEntry[]): void {
    if (this.pool.threadCount > 0) return;
    const byGrammar = Map.groupBy(files, ({ path }) => languageOf(path)?.grammar);
    byGrammar.delete(undefined);
    const [file] = [...byGrammar.values()].sort((a, b) => b.length - a.length)[0] ?? [];
    if (file) void this.pool.run({ path: file.path, bytes: new Uint8Array() });
  }

  waitOf(job: Job): Wait {
    return job.once(this, "", () => ({ allowedMs: job.limits.index_wait_ms, spentMs: 0 }));
  }

  /** Lets a call wait longer for the index, and has the files that hold `word` indexed first. */
  waitLonger(job: Job, word?: string): void {
    Object.assign(this.waitOf(job), { allowedMs: job.limits.index_wait_ms * GRAPH_WAITS, word });
  }

  /** What is left of the time that a call may spend waiting for the index. */
  remainingWaitMs(job: Job): number {
    const { allowedMs, spentMs } = this.waitOf(job);
    return Math.min(job.remainingMs, Math.max(0, allowedMs - spentMs));
  }

  /** Indexes the stale files of some views, or `only` some of them, for as long as the call may wait. */
  async catchUp(job: Job, work: readonly { view: IndexView; only?: ReadonlySet<string> }[]): Promise<void> {
    const [began, wait] = [performance.now(), this.waitOf(job)];
    const { spentMs } = wait;
    const waitMs = Math.max(this.remainingWaitMs(job), Math.min(MIN_WAIT_MS, job.limits.index_wait_ms));
    const behind = work.filter(({ view }) => view.staleCount > 0);
    await forEachConcurrent(job, behind, { width: PROJECTS_AT_ONCE, waitMs }, async ({ view, only }) => {
      const { staleCount } = view;
      await view.catchUp(job, { priority: "urgent", waitMs: Math.max(0, began + waitMs - performance.now()), only });
      this.keep(view.table);
      if (view.isWhole && view.staleCount === 0 && isWorthRewriting(staleCount, view.files.length))
        this.invertedIndexUpdates.add(view.project, () => this.invertedIndexes.update(this.backgroundJob(), view));
    });
    wait.spentMs = spentMs + performance.now() - began;
  }

  /** Indexes all of a project, however long it takes. Calls that are waiting for files go first. */
  async build(project: Project, onProgress?: (view: IndexView) => void): Promise<Build> {
    const job = this.backgroundJob();
    const view = await this.viewOf(job, project);
    const updated = view.staleCount;
    onProgress?.(view);
    await view.catchUp(job, {
      waitMs: Infinity,
      priority: "background",
      yieldToCalls: () => this.workspace.callPriority.yieldToCalls(),
      onProgress: () => onProgress?.(view),
    });
    this.keep(view.table).store.flush();
    if (!this.completed.has(view)) {
      await this.addMissingAnalyses(job, view);
      if (updated >= LARGE_BUILD_FILES) this.pool.endIdleThreads();
      await this.invertedIndexes.update(job, view);
      await this.workspace.use(GramIndexes).update(job, project);
      this.completed.add(view);
    }
    await this.stores.pruneIfDue();
    return { view, updated, partial: job.partial };
  }

  /** A file that a call was waiting for was parsed for its definitions alone. */
  private async addMissingAnalyses(job: Job, view: IndexView): Promise<void> {
    const { store } = view.table;
    const done = store.hashesWith(USAGE).intersection(store.hashesWith(LINKS));
    const missing: HashedFile[] = [];
    view.forEach((path, { hash, summary }) => {
      if (!summary.skipped && !done.has(hash) && languageById(summary.language)?.grammar) missing.push({ path, hash });
    });
    const concurrency = { width: this.pool.concurrencyFor(pathsOf(missing)), waitMs: Infinity };
    await forEachConcurrent(job, missing, concurrency, async (file) => {
      await this.workspace.callPriority.yieldToCalls();
      const bytes = bytesIfUnchanged(job, view.project, file);
      const outcome = bytes && (await this.pool.run({ path: file.path, bytes, withAnalyses: true }, "background"));
      for (const [name, packed] of (outcome && !outcome.failure && outcome.analyses) || [])
        store.saveAnalysis(file.hash, { name }, packed);
    });
    store.flush();
  }

  /** Has a project built in the background, after those that are already waiting. */
  buildLater(project: Project): void {
    this.builds.add(project, async () => {
      await this.build(project);
      if (this.builds.size > BUILDS_KEPT) this.unload(project);
    });
  }

  /** Frees the memory of an index that no call is likely to need soon. */
  unload(project: Project): void {
    this.tables.delete(project.path);
  }

  /** The same for what a view loaded, along with the facts that were unpacked from it. */
  release(view: IndexView): void {
    for (const content of view.contents) content?.release();
    this.unload(view.project);
  }

  isBuilding(project: Project): boolean {
    return this.builds.has(project);
  }

  async close(): Promise<void> {
    this.ending.abort();
    this.pool.close();
    // Tasks that were waiting for the pool take their last step before the stores close.
    await new Promise((resume) => setImmediate(resume));
    await this.stores.close();
  }

  private backgroundJob(): Job {
    this.workspace.changes.drain();
    return new Job({ ...this.workspace.config.limits, call_ms: Infinity }, this.ending.signal);
  }

  /** Counts a file table against the memory budget. One that is larger than the budget still has to be held while in use. */
  private keep(table: FileTable): FileTable {
    const weight = Math.min(table.memoryBytes + EMPTY_TABLE_BYTES, this.tables.capacity * 0.75);
    this.tables.set(table.tree, table, weight);
    return table;
  }
}
