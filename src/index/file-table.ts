import { closeSync } from "node:fs";
import { errorCode, isMissing } from "../base/errors.ts";
import { openRegularFile, readAt, tryLstat } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import type { Limits } from "../base/limits.ts";
import { isUnchanged, type Stamp, stampOf } from "../base/stamp.ts";
import { isBinary, SNIFF_BYTES } from "../base/text.ts";
import type { FileEntry } from "../files/file-tree.ts";
import { pathsOf, type Snapshot } from "../files/snapshot.ts";
import type { Project } from "../workspace/project.ts";
import type { FileRecord, Store } from "./cache/store.ts";
import { Content, contentHash, packContent, skippedSummary } from "./content.ts";
import { IndexView } from "./index-view.ts";
import type { Outcome, ParserPool } from "./parsing/pool.ts";
import { Postings } from "./postings.ts";

export type Priority = Parameters<ParserPool["run"]>[1];

/** How many records are fetched from the store in one transaction. */
const SLICE = 512;
/** What a record takes in memory beside its packed content. */
const RECORD_BYTES = 800;

interface Remembered extends FileRecord {
  postings?: Uint32Array;
}

function weightOf(record: Remembered | undefined): number {
  return record ? record.content.packed.length + (record.postings?.byteLength ?? 0) + RECORD_BYTES : 0;
}

/** What is known of one worktree's files. A record counts only while its file still has the same stamp. */
export class FileTable {
  /** The latest snapshot for which the records of vanished files were dropped. */
  private pruned: Snapshot | undefined;
  private readonly records = new Map<string, Remembered>();
  private readonly parsing = new Map<string, { bytes: Uint8Array; content: Promise<Content> }>();
  private latest: { view: IndexView; version: number } | undefined;
  private generation: number;
  private bytes = 0;
  private replacedContents = 0;

  constructor(
    readonly tree: string,
    readonly store: Store,
    readonly pool: ParserPool,
    private readonly limits: Limits,
  ) {
    this.generation = store.connection.generation;
  }

  get memoryBytes(): number {
    return this.bytes;
  }

  get knowsMostFiles(): boolean {
    return this.records.size * 2 >= (this.pruned?.files.length ?? Infinity);
  }

  recordOf(path: string): FileRecord | undefined {
    return this.records.get(path);
  }

  /** All of a checked snapshot's files. Only those that changed since the last view are looked at. */
  async viewOf(job: Job, project: Project, snapshot: Snapshot): Promise<IndexView> {
    this.forgetIfStoreWasLost();
    const latest = this.latest;
    const { files, version } = snapshot;
    const isSame = latest?.view.snapshot === snapshot && latest.view.project === project;
    const changed = isSame ? snapshot.changesSince(latest.version) : undefined;
    let contents: (Content | undefined)[];
    if (latest && changed) {
      const doubted = [...latest.view.unfinished, ...changed.flatMap(({ path }) => snapshot.positionOf(path) ?? [])];
      if (doubted.length === 0) return latest.view;
      contents = [...latest.view.contents];
      const found = await this.contentsOf(
        job,
        doubted.map((position) => files[position] as FileEntry),
      );
      for (const [index, position] of doubted.entries()) contents[position] = found[index];
    } else contents = await this.contentsOf(job, files);
    const view = new IndexView(project, this, snapshot, files, contents);
    this.latest = { view, version };
    return view;
  }

  /** The content of each checked file that has not changed since it was indexed, by this process or another. */
  async contentsOf(job: Job, files: readonly FileEntry[]): Promise<(Content | undefined)[]> {
    this.forgetIfStoreWasLost();
    const contents = files.map(({ path, stamp }) => {
      const record = this.records.get(path);
      return record && isUnchanged(record.stamp, stamp) ? record.content : undefined;
    });
    const unknown = [...files.keys()].filter((position) => !contents[position]);
    for (let start = 0; start < unknown.length; start += SLICE) {
      const positions = unknown.slice(start, start + SLICE);
      const slice = positions.map((position) => files[position] as FileEntry);
      for (const [index, record] of this.store.recordsOf(this.tree, pathsOf(slice)).entries()) {
        const { path, stamp } = slice[index] as FileEntry;
        if (!record || !isUnchanged(record.stamp, stamp) || !this.fitsLimits(record.content)) continue;
        this.remember(path, record);
        contents[positions[index] as number] = record.content;
      }
      await job.yieldIfDue();
    }
    return contents;
  }

  /** Reads a file, and parses it unless its content is known. Undefined when it no longer exists. */
  async refresh(path: string, priority: Priority): Promise<Content | undefined> {
    let read: ReturnType<FileTable["read"]>;
    try {
      read = this.read(path);
    } catch (error) {
      return isMissing(error) ? undefined : this.unreadable(path, error);
    }
    const { stamp, bytes } = read;
    const content = bytes instanceof Content ? this.saved(bytes) : await this.contentOf(path, bytes, priority);
    if (this.records.get(path)?.content.hash !== content.hash) this.replacedContents++;
    this.remember(path, { stamp, content });
    this.store.saveFile(this.tree, path, { stamp, content });
    return content;
  }

  /** The postings of a content that has chunks. Undefined when the store has lost them; the next call then parses it again. */
  postingsOf(path: string, { hash }: Content, { isKept }: { isKept: boolean }): Postings | undefined {
    const record = this.records.get(path);
    const own = record?.content.hash === hash ? record : undefined;
    const postings = own?.postings ?? this.store.postings(hash);
    if (!postings) {
      this.remember(path, undefined);
      this.latest = undefined;
    } else if (isKept && own && !own.postings) this.remember(path, { ...own, postings });
    return postings && new Postings(postings);
  }

  /** Forgets the files that a whole view does not have. */
  keepOnly({ snapshot }: IndexView): void {
    if (this.pruned === snapshot) return;
    for (const path of this.pruned ? [...this.records.keys()] : this.store.pathsOf(this.tree)) {
      if (snapshot.positionOf(path) !== undefined) continue;
      this.remember(path, undefined);
      this.store.removeFile(this.tree, path);
      this.replacedContents++;
    }
    this.pruned = snapshot;
  }

  /** Has the store drop old contents, once enough have been replaced to be worth a pass over it. */
  collectGarbageIfDue(): void {
    // By chance rather than by count, because short-lived processes each replace only a few.
    if (Math.random() * this.records.size < this.replacedContents * 8) this.store.collectGarbage();
    this.replacedContents = 0;
  }

  /** A file's bytes, or all there is to say of one that is not to be parsed. */
  private read(path: string): { stamp: Stamp; bytes: Uint8Array | Content } {
    const { fd, stats } = openRegularFile(`${this.tree}/${path}`);
    try {
      const stamp = stampOf(stats);
      const head = readAt(fd, 0, Math.min(stats.size, SNIFF_BYTES));
      if (isBinary(head)) return { stamp, bytes: Content.skipped(path, stats.size, "binary") };
      if (stats.size > this.limits.parse_bytes) return { stamp, bytes: Content.skipped(path, stats.size, "too large") };
      return { stamp, bytes: stats.size > head.length ? readAt(fd, 0, stats.size) : head };
    } finally {
      closeSync(fd);
    }
  }

  /** Changing a file's permissions changes its stamp. Any other failure may pass, so the next call tries again. */
  private unreadable(path: string, error: unknown): Content {
    const stats = tryLstat(`${this.tree}/${path}`);
    const content = Content.skipped(path, stats?.size ?? 0, "unreadable");
    if (stats && errorCode(error) === "EACCES") this.remember(path, { stamp: stampOf(stats), content });
    return content;
  }

  private async contentOf(path: string, bytes: Uint8Array, priority: Priority): Promise<Content> {
    const hash = contentHash(path, bytes);
    const previous = this.records.get(path)?.content;
    const known = previous?.hash === hash ? previous : this.store.content(hash);
    if (known && this.fitsLimits(known)) return known;
    const underWay = this.parsing.get(hash);
    if (underWay) {
      if (priority !== "background") this.pool.promote(underWay.bytes);
      return underWay.content;
    }
    const content = this.parse(hash, path, bytes, priority);
    this.parsing.set(hash, { bytes, content });
    return content;
  }

  private async parse(hash: string, path: string, bytes: Uint8Array, priority: Priority): Promise<Content> {
    const outcome = await this.pool.run({ path, bytes, withAnalyses: priority === "background" }, priority);
    this.parsing.delete(hash);
    for (const [name, packed] of outcome.failure ? [] : (outcome.analyses ?? []))
      this.store.saveAnalysis(hash, { name }, packed);
    const content = contentFrom(outcome, { hash, path, size: bytes.length }, this.limits);
    // A crash may be the machine's fault rather than the file's, so the next process tries again.
    return outcome.failure === "parser failed"
      ? content
      : this.saved(content, outcome.failure ? undefined : outcome.postings);
  }

  private saved(content: Content, postings?: Uint8Array): Content {
    this.store.saveContent(content, postings);
    return content;
  }

  /** Whether a content that may have been stored under other limits is what ours would give. */
  private fitsLimits({ summary: { size, skipped, allowedMs = Infinity } }: Content): boolean {
    if (skipped === "binary") return true;
    return size > this.limits.parse_bytes === (skipped === "too large") && allowedMs >= this.limits.parse_ms;
  }

  private remember(path: string, record: Remembered | undefined): void {
    const replaced = this.records.get(path);
    this.bytes += weightOf(record) - weightOf(replaced);
    if (replaced && replaced.content.hash !== record?.content.hash) {
      replaced.content.release();
      replaced.content.isReplaced = true;
    }
    if (record) {
      // Until it is written, the store hands out the same object again, as when an edit is undone.
      record.content.isReplaced = false;
      this.records.set(path, record);
    } else this.records.delete(path);
  }

  /** Indexing again is how a deleted or rebuilt store gets its rows back. */
  private forgetIfStoreWasLost(): void {
    const { connection } = this.store;
    connection.checkFile();
    if (this.generation === connection.generation) return;
    this.generation = connection.generation;
    this.forgetAll();
  }

  private forgetAll(): void {
    this.records.clear();
    this.latest = undefined;
    this.bytes = 0;
  }
}

export function contentFrom(
  outcome: Outcome,
  { hash, path, size }: { hash: string; path: string; size: number },
  limits: Limits,
): Content {
  if (!outcome.failure) return new Content(hash, outcome.packed);
  // A file that had less than half a processor was not given its time, and will be tried again.
  const givenMs = Math.min(limits.parse_ms, 2 * (outcome.cpuMs ?? Infinity));
  const allowedMs = outcome.failure === "too slow" ? givenMs : undefined;
  return new Content(hash, packContent({ summary: { ...skippedSummary(path, size, outcome.failure), allowedMs } }));
}
