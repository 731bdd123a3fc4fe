import { availableParallelism } from "node:os";
import { forEachConcurrent } from "../../base/concurrent.ts";
import { startWorker } from "../../base/embedded.ts";
import type { Job } from "../../base/job.ts";
import type { Limits } from "../../base/limits.ts";
import { type Batch, statFiles } from "./packed-stats.ts";

/** A call looks at this many files in the time that a thread takes to start. */
const FILES_PER_THREAD = 4000;
/** A check of so few is done before a thread would have answered. */
const SMALL_CHECK_FILES = 250;
/** Enough that a thread does not run dry while the main one is busy with a batch of its own. */
const BATCHES_PER_THREAD = 8;
const BATCH_FILES = 512;

export function batchesOf<Item>(items: readonly Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH_FILES) }, (_, index) =>
    items.slice(index * BATCH_FILES, (index + 1) * BATCH_FILES),
  );
}

interface Thread {
  worker: Worker;
  /** Oldest first. Each is given undefined if the thread fails. */
  waiting: ((packed?: Float64Array) => void)[];
}

/** Checking a large workspace is nearly all `lstat`, which this shares between the main thread and spare cores. */
export class StatPool {
  private readonly maxThreads: number;
  private readonly limits: Limits;
  private readonly threads = new Set<Thread>();
  private idleTimer: Timer | undefined;
  private hasFailed = false;

  constructor(
    { config }: { config: { limits: Limits } },
    private readonly spawn: () => Worker = () => startWorker("files/stats/stat", { smol: true }),
    cores: number = availableParallelism(),
  ) {
    this.limits = config.limits;
    this.maxThreads = Math.min(this.limits.index_workers, cores) - 1;
  }

  /** How many requests to keep open, so that the main thread too has one to work on. */
  get concurrency(): number {
    return this.maxThreads * BATCHES_PER_THREAD + 1;
  }

  get threadCount(): number {
    return this.threads.size;
  }

  /** Starts the threads that so many files are worth, so that they are ready when the files have been listed. */
  expect(files: number): void {
    const wanted = Math.min(this.maxThreads, Math.floor(files / FILES_PER_THREAD));
    if (this.hasFailed || this.threads.size >= wanted) return;
    this.start();
    this.postponeIdle();
  }

  /** Read the result with `statsAt`. */
  async stat(job: Job, tree: string, paths: readonly string[]): Promise<Float64Array> {
    const tally = job.once(this, "", () => ({ seen: 0 }));
    tally.seen += paths.length;
    this.expect(tally.seen);
    const free = tally.seen < SMALL_CHECK_FILES ? [] : [...this.threads];
    const thread = free.find(({ waiting }) => waiting.length < BATCHES_PER_THREAD);
    const sent = thread && (await this.send(thread, { tree, paths: paths.join("\0") }));
    return sent ?? statFiles(tree, paths, (path) => job.disk.tryLstat(path));
  }

  /** `stat` for any number of files, in batches that threads can share. */
  async statAll(job: Job, tree: string, paths: readonly string[]): Promise<Float64Array> {
    const batches = batchesOf(paths);
    const parts: Float64Array[] = [];
    await forEachConcurrent(job, [...batches.keys()], { width: this.concurrency, waitMs: Infinity }, async (at) => {
      parts[at] = await this.stat(job, tree, batches[at] as string[]);
    });
    return parts.length === 1 ? (parts[0] as Float64Array) : new Float64Array(Bun.concatArrayBuffers(parts));
  }

  close(): void {
    clearTimeout(this.idleTimer);
    for (const thread of this.threads) this.end(thread);
  }

  private send(thread: Thread, batch: Batch): Promise<Float64Array | undefined> {
    this.postponeIdle();
    thread.worker.postMessage(batch);
    return new Promise((settle) => thread.waiting.push(settle));
  }

  private postponeIdle(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.close(), this.limits.idle_ms).unref();
  }

  private start(): void {
    const thread: Thread = { worker: this.spawn(), waiting: [] };
    const fail = (): void => {
      this.hasFailed ||= this.threads.has(thread);
      this.end(thread);
    };
    thread.worker.onmessage = ({ data }: MessageEvent<Float64Array>) => thread.waiting.shift()?.(data);
    thread.worker.onerror = fail;
    thread.worker.addEventListener("close", fail);
    this.threads.add(thread);
  }

  private end(thread: Thread): void {
    this.threads.delete(thread);
    thread.worker.terminate();
    for (const settle of thread.waiting.splice(0)) settle();
  }
}
