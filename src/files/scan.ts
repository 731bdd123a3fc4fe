import { readHead } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { clip, counted, isBinary, SNIFF_BYTES } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { FileEntry } from "./file-tree.ts";
import { Batch, type ProjectFile, projectFile } from "./ripgrep/batch.ts";
import { locate, type Spot } from "./ripgrep/locate.ts";
import { Ripgrep } from "./ripgrep/ripgrep.ts";
import { type FileSet, snapshotOf } from "./snapshot.ts";

export interface Scan {
  sets: readonly FileSet[];
  filter?: (file: FileEntry, project: Project) => boolean;
  /** A line matches if any pattern does. */
  patterns: readonly string[];
  ignoreCase: boolean;
  multiline?: boolean;
  maxPerFile: number;
  /** How long it may take, if less than the call has left. */
  withinMs?: number;
  /** Ends the scan early. */
  stop?: AbortSignal;
  /** Called once for each file that matches. What the file holds has not yet been through the gate's masking. */
  onFile(file: ProjectFile, spots: Spot[]): void;
}

const BATCHES_AT_ONCE = 2;
export const LARGE_FILE_BYTES = 256 * 1024;

export const TIME_RAN_OUT = "Time ran out before every file was searched; narrow the scope, path_prefix or glob.";

/** Thrown when ripgrep accepts none of the files because it rejects the patterns. */
export class PatternRejected extends Error {}

/** Runs ripgrep over the visible files of some projects. It is handed the files, so it can see no others. */
export async function scanFiles(job: Job, workspace: Workspace, scan: Scan): Promise<void> {
  if (job.overdue && scan.sets.length > 0) return job.omitUnfinished(TIME_RAN_OUT);
  const ended = new AbortController();
  const signal = AbortSignal.any([job.signal, ended.signal, ...(scan.stop ? [scan.stop] : [])]);
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = !signal.aborted;
    ended.abort();
  }, scan.withinMs ?? job.remainingMs);
  const batches = batchesOf(job, workspace, scan, signal);
  const work = async (): Promise<void> => {
    for (let next = await batches.next(); !next.done && !signal.aborted; next = await batches.next()) {
      await scanBatch(job, workspace, scan, next.value, signal);
    }
  };
  try {
    await Promise.all(Array.from({ length: BATCHES_AT_ONCE }, work));
  } catch (error) {
    ended.abort();
    throw error;
  } finally {
    clearTimeout(timer);
  }
  job.throwIfCancelled();
  if (timedOut) job.omitUnfinished(TIME_RAN_OUT);
}

async function* batchesOf(job: Job, workspace: Workspace, scan: Scan, signal: AbortSignal): AsyncGenerator<Batch> {
  let batch = new Batch({ isFirst: true });
  for (const { project, files: given, ...options } of scan.sets) {
    if (signal.aborted) return;
    const snapshot = () => snapshotOf(job, workspace, project, given ? {} : options);
    const files = (given ?? (await snapshot()).files).filter((entry) => scan.filter?.(entry, project) ?? true);
    const unsized = files.filter(({ checkedAt }) => checkedAt === 0);
    if (unsized.length > 0) await (await snapshot()).check(job, unsized);
    await job.yieldIfDue();
    const isWanted = (entry: FileEntry): boolean => !isLargeBinary(job, project, entry);
    for (let next = 0; next < files.length; ) {
      next = batch.fill(project, files, next, isWanted);
      if (!batch.isFull) continue;
      yield batch;
      batch = new Batch({ isFirst: false });
    }
  }
  if (batch.paths.length > 0) yield batch;
}

/** Spares ripgrep from reading media and archives to their end. A stale size costs time, never an answer. */
function isLargeBinary(job: Job, project: Project, entry: FileEntry): boolean {
  if ((entry.stamp?.size ?? 0) <= LARGE_FILE_BYTES) return false;
  const file = projectFile(project, entry.path);
  try {
    if (!isBinary(readHead(file.absolute, SNIFF_BYTES))) return false;
  } catch {
    return false; // ripgrep will meet the same error, and report it.
  }
  if (looksLikeSource(file.path)) job.omitFile(file, SKIPPED_AS_BINARY);
  return true;
}

/** Nobody expects an image to be searched, but a video called `clip.ts` looks like source. */
export const looksLikeSource = (path: string): boolean => /^text\/|json|xml/.test(Bun.file(path).type);

export const SKIPPED_AS_BINARY = "is a binary file and was skipped";

export function endedEarly(files: number): string {
  return `ripgrep ended early, so up to ${counted(files, "file")} went unsearched.`;
}

async function scanBatch(job: Job, workspace: Workspace, scan: Scan, batch: Batch, signal: AbortSignal): Promise<void> {
  let current: { path: string; spots: Spot[] } | undefined;
  const finishFile = (): void => {
    if (!current) return;
    const file = batch.fileAt(current.path);
    if (file && !signal.aborted) scan.onFile(file, current.spots);
    current = undefined;
  };
  const onSpot = (path: string, spot: Spot): void => {
    if (current?.path !== path) finishFile();
    current ??= { path, spots: [] };
    if (current.spots.push(spot) === scan.maxPerFile) finishFile();
  };
  const { patterns, ignoreCase, maxPerFile } = scan;
  const outcome = await locate(workspace.use(Ripgrep).engine, {
    patterns,
    ignoreCase,
    multiline: scan.multiline,
    maxPerFile,
    input: batch.paths,
    bytes: batch.bytes,
    signal,
    onSpot,
  });
  finishFile();
  if (signal.aborted || outcome.exitCode === 0 || outcome.exitCode === 1) return;
  if (outcome.exitCode !== 2) return job.omitUnfinished(endedEarly(batch.paths.length));
  // Before version 14, ripgrep's messages have no prefix.
  const complaints = `\n${outcome.stderr}`.replaceAll("\nrg: ", "\n");
  const unreadable = batch.files.filter(({ absolute }) => complaints.includes(`\n${absolute}: `));
  if (unreadable.length === 0) throw new PatternRejected(clip(outcome.stderr, 300));
  for (const file of unreadable) job.omitFile(file, "could not be read and was skipped");
}
