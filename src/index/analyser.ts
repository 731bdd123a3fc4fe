import { forEachConcurrent } from "../base/concurrent.ts";
import type { Job } from "../base/job.ts";
import { LatestVersions } from "../base/latest-versions.ts";
import { unpackJson } from "../base/packed-json.ts";
import { counted } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Analysis } from "./analyses.ts";
import type { Store } from "./cache/store.ts";
import { bytesIfUnchanged, type HashedFile } from "./hashed-file.ts";
import { Indexer } from "./indexer.ts";

/** Roughly how much larger a result is in memory than deflated. */
const UNPACKED_GROWTH = 12;
const MIN_RESULT_BYTES = 256;

export interface AnalyserOptions {
  /** False for a caller that keeps what it needs of the results itself. */
  isKept?: boolean;
}

/** Runs analyses in the parser threads, and remembers their results by content, in the store and in bounded memory. */
export class Analyser {
  private readonly indexer: Indexer;
  private readonly results: LatestVersions<{ value: unknown }>;

  constructor(workspace: Workspace) {
    this.indexer = workspace.use(Indexer);
    this.results = new LatestVersions(workspace.config.limits.index_memory_bytes / 2);
  }

  /** A file that could not be analysed, or not in time, is left out of the map and reported to the job. */
  async run<Result, Stored>(
    job: Job,
    project: Project,
    analysis: Analysis<Result, Stored>,
    files: readonly HashedFile[],
    { isKept = true }: AnalyserOptions = {},
  ): Promise<Map<string, Result>> {
    const keyOf = ({ path }: HashedFile): string => `${analysis.name} ${project.path}/${path}`;
    const found = new Map(files.map((file) => [file.path, this.results.get(keyOf(file), file.hash)]));
    const missing = files.filter(({ path }) => !found.get(path));
    const failed = new Set<string>();
    const { store } = this.indexer.tableOf(job, project);
    const width = this.indexer.pool.concurrencyFor(missing.map(({ path }) => path));
    const concurrency = { width, waitMs: Math.min(job.remainingMs, this.indexer.waitOf(job).allowedMs) };
    await forEachConcurrent(job, missing, concurrency, async (file) => {
      const packed = store.analysis(file.hash, analysis) ?? (await this.compute(job, project, store, analysis, file));
      if (typeof packed === "string") {
        failed.add(file.path);
        return job.omit(`${project.label}: ${file.path} was not analysed (${packed}).`);
      }
      const stored = unpackJson<Stored>(packed);
      const result = { value: analysis.revive?.(stored) ?? stored };
      if (isKept) this.results.set(keyOf(file), file.hash, result, packed.length * UNPACKED_GROWTH + MIN_RESULT_BYTES);
      found.set(file.path, result);
    });
    const late = missing.filter(({ path }) => !found.get(path) && !failed.has(path)).length;
    if (late > 0) {
      job.omitUnfinished(`${project.label}: ${counted(late, "file")} not analysed yet. Call again for the rest.`);
      this.indexer.buildLater(project);
    }
    return new Map([...found].flatMap(([path, result]) => (result ? [[path, result.value as Result] as const] : [])));
  }

  /** The packed result, or why there is none. */
  private async compute(
    job: Job,
    project: Project,
    store: Store,
    analysis: Analysis,
    file: HashedFile,
  ): Promise<Uint8Array | string> {
    const bytes = bytesIfUnchanged(job, project, file);
    if (!bytes) return "it changed during the call";
    const outcome = await this.indexer.pool.run({ path: file.path, bytes, analysis: analysis.name });
    if (outcome.failure) return outcome.reason ? `${outcome.failure}: ${outcome.reason}` : outcome.failure;
    store.saveAnalysis(file.hash, analysis, outcome.packed);
    return outcome.packed;
  }
}
