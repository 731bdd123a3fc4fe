import { forEachConcurrent } from "../base/concurrent.ts";
import { Job } from "../base/job.ts";
import { Lru } from "../base/lru.ts";
import { type FileSet, listFiles } from "../files/listing.ts";
import { StatPool } from "../files/stats/stat-pool.ts";
import { languageOf } from "../languages/index.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Backlog } from "./backlog.ts";
import { Stores } from "./cache/stores.ts";
import { FileTable } from "./file-table.ts";
import { sourceFirst } from "./importance.ts";
import { isWorthRewriting } from "./inverted/inverted-index.ts";
import { InvertedIndexes } from "./inverted/inverted-indexes.ts";
import { ParserPool } from "./parsing/pool.ts";
import { Survey } from "./survey.ts";

/** Even a call that has used up its wait gives each further project the time to take in a few edits. */
const MIN_WAIT_MS = 100;
/** Enough to keep the parser busy when each project needs only a file or two. */
const PROJECTS_AT_ONCE = 6;
/** How many times the usual wait a call gets that has no answer without the index. */
const INSISTENT_WAITS = 2;
/** Fewer files than this are indexed sooner than they are searched and put in order. */
const WORTH_ORDERING = 200;
/** More projects than this wait to be built only after a wide call, and the next one will use their inverted indexes. */
const BUILDS_KEPT = 8;
const EMPTY_TABLE_BYTES = 16 * 1024;
const SOME_FILES: Survey["listing"] = { complete: false, secrets: 0 };

export interface Build {
  survey: Survey;
  /** How many files were new or had changed. */
  updated: number;
  partial: string[];
}

/** Keeps projects indexed: checks their files for a call, and carries on in the background with what is left. */
export class Indexer {
  readonly pool: ParserPool;
  readonly invertedIndexes: InvertedIndexes;
  private readonly stores: Stores;
  private readonly tables: Lru<string, FileTable>;
  private readonly waitedMs = new WeakMap<Job, number>();
  private readonly insistent = new WeakMap<Job, { word?: string }>();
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
    const { pool, stores, workspace } = this;
    const known = this.tables.get(project.path);
    return (
      known ??
      this.keep(
        new FileTable(project.path, stores.of(job, project), pool, workspace.use(StatPool), workspace.config.limits),
      )
    );
  }

  /** Whether a stat of each file would tell what most of the project holds. */
  isInMemory(project: Project): boolean {
    return this.tables.get(project.path)?.knowsMostFiles ?? false;
  }

  /** Checks every visible file of a project against the disk, and forgets those that are gone. */
  async survey(job: Job, project: Project, justListed?: FileSet): Promise<Survey> {
    const survey = await this.inspect(job, project, justListed);
    if (survey.listing.complete) survey.table.keepOnly(survey.paths, survey.paths.length - survey.staleCount);
    return survey;
  }

  /** Surveys several projects side by side, and gives them in order. `listing` is what this call has just listed. */
  async surveyAll(job: Job, wanted: readonly { project: Project; listing?: FileSet }[]): Promise<Survey[]> {
    // Where not all fit in memory, taking them in turn would push out each index just before it is needed.
    const inMemory = wanted.filter(({ project }) => this.isInMemory(project));
    const surveys = new Map<Project, Survey>();
    const concurrency = { width: this.workspace.use(StatPool).concurrency, waitMs: Infinity };
    await forEachConcurrent(job, [...new Set([...inMemory, ...wanted])], concurrency, async ({ project, listing }) => {
      surveys.set(project, await this.survey(job, project, listing));
    });
    return wanted.map(({ project }) => surveys.get(project) as Survey);
  }

  /** The same check of one project, which changes nothing. */
  async inspect(job: Job, project: Project, justListed?: FileSet): Promise<Survey> {
    const { files, complete, secrets } = justListed ?? (await listFiles(job, this.workspace, project));
    const paths = files.map(({ path }) => path);
    return this.surveyOf(job, project, paths, { complete, secrets });
  }

  /** Checks only some files, which must come from `listFiles`. */
  async surveyOf(job: Job, project: Project, paths: readonly string[], listing = SOME_FILES): Promise<Survey> {
    const table = this.tableOf(job, project);
    const contents = await table.check(job, paths);
    return new Survey(project, this.keep(table), paths, contents, listing);
  }

  /** Has a thread load the grammar that most of these files need, while the caller works out which to parse. */
  warmUpFor(paths: readonly string[]): void {
    if (this.pool.threadCount > 0) return;
    const byGrammar = Map.groupBy(paths, (path) => languageOf(path)?.grammar);
    byGrammar.delete(undefined);
    const [path] = [...byGrammar.values()].sort((a, b) => b.length - a.length)[0] ?? [];
    if (path !== undefined) void this.pool.run({ path, bytes: new Uint8Array() });
  }

  /** Lets a call wait longer for the index, and has the files that hold `word` indexed first. */
  insist(job: Job, word?: string): void {
    this.insistent.set(job, { word });
  }

  /** What is left of the time that a call may spend waiting for the index. */
  remainingWaitMs(job: Job): number {
    const allowed = job.limits.index_wait_ms * (this.insistent.has(job) ? INSISTENT_WAITS : 1);
    return Math.min(job.remainingMs, Math.max(0, allowed - (this.waitedMs.get(job) ?? 0)));
  }

  /** Indexes a survey's stale files, or `only` some of them, for as long as the call may wait. */
  catchUp(job: Job, survey: Survey, only?: ReadonlySet<string>): Promise<void> {
    return this.catchUpAll(job, [{ survey, only }]);
  }

  /** The same for several projects, side by side. */
  async catchUpAll(job: Job, work: readonly { survey: Survey; only?: ReadonlySet<string> }[]): Promise<void> {
    const [began, waited] = [performance.now(), this.waitedMs.get(job) ?? 0];
    const waitMs = Math.max(this.remainingWaitMs(job), Math.min(MIN_WAIT_MS, job.limits.index_wait_ms));
    const behind = work.filter(({ survey }) => survey.staleCount > 0);
    await forEachConcurrent(job, behind, { width: PROJECTS_AT_ONCE, waitMs }, async ({ survey, only }) => {
      const { staleCount, listing, paths } = survey;
      await survey.catchUp(job, { priority: "urgent", waitMs: Math.max(0, began + waitMs - performance.now()), only });
      this.keep(survey.table);
      if (listing.complete && survey.staleCount === 0 && isWorthRewriting(staleCount, paths.length))
        this.invertedIndexUpdates.add(survey.project, () => this.invertedIndexes.update(this.backgroundJob(), survey));
    });
    this.waitedMs.set(job, waited + performance.now() - began);
  }

  /** Surveys a project and indexes what changed. What does not finish in time goes on in the background. */
  async update(job: Job, project: Project): Promise<Survey> {
    const survey = await this.survey(job, project);
    await this.catchUp(job, survey, await this.mostWantedFirst(job, survey));
    if (survey.staleCount > 0) {
      const progress = `${survey.paths.length - survey.staleCount} of ${survey.paths.length} files`;
      job.omit(`${project.label}: still indexing, ${progress} so far. Call again, or run "project-lens index".`);
      this.buildLater(project);
    }
    return survey;
  }

  private async mostWantedFirst(job: Job, survey: Survey): Promise<Set<string> | undefined> {
    const word = this.insistent.get(job)?.word;
    if (!word || survey.staleCount < WORTH_ORDERING) return undefined;
    const [{ scanFiles }, { literalPattern }] = [
      await import("../files/scan.ts"),
      await import("../files/ripgrep/pattern.ts"),
    ];
    const mentioning: string[] = [];
    await scanFiles(job, this.workspace, {
      areas: [{ project: survey.project }],
      patterns: [literalPattern(word)],
      filter: ({ path }) => languageOf(path) !== undefined,
      ignoreCase: false,
      maxPerFile: 1,
      onFile: ({ path }) => mentioning.push(path),
    });
    return new Set([...sourceFirst(mentioning.sort()), ...sourceFirst(survey.stalePaths)]);
  }

  /** Indexes all of a project, however long it takes. Calls that are waiting for files go first. */
  async build(project: Project, onProgress?: (survey: Survey) => void): Promise<Build> {
    const job = this.backgroundJob();
    const survey = await this.survey(job, project);
    const updated = survey.staleCount;
    onProgress?.(survey);
    await survey.catchUp(job, {
      waitMs: Infinity,
      priority: "background",
      yieldToCalls: () => this.workspace.callPriority.yieldToCalls(),
      onProgress: () => onProgress?.(survey),
    });
    this.keep(survey.table).store.flush();
    await this.invertedIndexes.update(job, survey);
    await this.stores.pruneIfDue();
    return { survey, updated, partial: job.partial };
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

  /** The same for what a survey loaded, along with the facts that were unpacked from it. */
  release(survey: Survey): void {
    for (const content of survey.contents) content?.release();
    this.unload(survey.project);
  }

  isBuilding(project: Project): boolean {
    return this.builds.has(project);
  }

  async close(): Promise<void> {
    this.ending.abort();
    this.pool.close();
    // Lanes that were waiting for the pool take their last step before the stores close.
    await new Promise((resume) => setImmediate(resume));
    await this.stores.close();
  }

  private backgroundJob(): Job {
    return new Job({ ...this.workspace.config.limits, call_ms: Infinity }, this.ending.signal);
  }

  /** Counts a file table against the memory budget. One that is larger than the budget still has to be held while in use. */
  private keep(table: FileTable): FileTable {
    const weight = Math.min(table.memoryBytes + EMPTY_TABLE_BYTES, this.tables.capacity * 0.75);
    this.tables.set(table.tree, table, weight);
    return table;
  }
}
