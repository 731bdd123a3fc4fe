// Text search. `matchesIn` has ripgrep decide the hits, and `collectHits` cuts them.
// Engines that only need some matching lines call `searchText`.

import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { checkPattern } from "../files/ripgrep/locate.ts";
import { Ripgrep } from "../files/ripgrep/ripgrep.ts";
import { PatternRejected, scanFiles } from "../files/scan.ts";
import type { FileSet } from "../files/snapshot.ts";
import { filesThatMayMatch } from "../index/grams/narrow.ts";
import { roleOrder } from "../index/importance.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { collectHits, type FileHits } from "./hits.ts";
import { type Match, MatchReader, type RawMatch } from "./matches.ts";
import { batchesBestFirst, bestFirst } from "./order.ts";
import { type PatternOptions, patternsOf } from "./patterns.ts";

export interface FileChoice {
  sets: readonly FileSet[];
  filter?: (path: string, project: Project) => boolean;
}

export interface TextQuery extends PatternOptions, FileChoice {
  contextLines?: number;
  /** How many matching lines the caller may take. Each file gives one more at most, to show that there are others. */
  limit: number;
  /** False for a search that only checks whether anything matches. */
  reportsBinary?: boolean;
  /** The pattern is known to be valid, so ripgrep need not run when there is no file to search. */
  isChecked?: boolean;
}

/**
 * One scan of all the files is given up when it has found this many lines of source, or twice the limit if that is more.
 * Other lines count for little: source comes first, so a search in order would read all of it before it got to them.
 */
const ONE_SCAN_LINES = { least: 1000, most: 200_000, otherWeight: 1 / 20 };

/** The first `limit` lines that match, in the order of `collectHits`. `truncated` means that at least one more does. */
export async function searchText(
  job: Job,
  workspace: Workspace,
  query: TextQuery,
): Promise<{ files: FileHits[]; truncated: boolean }> {
  const { limit, contextLines = 0 } = query;
  // The config's line_chars is not used, so that it cannot change what an engine finds in a line.
  const excerpts = { contextLines, lineLength: DEFAULT_LIMITS.line_chars };
  return collectHits(matchesIn(job, workspace, query), { limit, excerpts });
}

/**
 * The files that match, best first and the same on every call. Most searches have few hits: they take one scan, and
 * only the files that match are put in order. A common word would make that scan slow, so it is given up early, and
 * the files are searched in order, in growing batches, for as long as the caller takes more.
 */
export async function* matchesIn(job: Job, workspace: Workspace, query: TextQuery): AsyncGenerator<Match> {
  const { limit, contextLines = 0, reportsBinary = true } = query;
  const { engine } = workspace.use(Ripgrep);
  const patterns = patternsOf(query);
  const maxPerFile = Math.min(limit + 1, job.limits.file_hits);
  const reader = new MatchReader(job, engine, { patterns, contextLines, maxPerFile, reportsBinary });
  const check = (): Promise<void> => checkPattern(engine, patterns.plain, query.query, patterns.multiline);
  let sawFiles = false;

  /** Undefined when more than `maxLines` lines match. */
  const scan = async ({ sets, filter }: FileChoice, maxLines: number): Promise<RawMatch[] | undefined> => {
    const found = new Map<string, RawMatch>();
    const tooMany = new AbortController();
    let lines = 0;
    try {
      await scanFiles(job, workspace, {
        sets,
        filter: ({ path }, project) => {
          const isWanted = filter?.(path, project) ?? true;
          sawFiles ||= isWanted;
          return isWanted;
        },
        patterns: patterns.raw[0] as string[],
        ignoreCase: patterns.ignoreCase,
        multiline: patterns.multiline,
        maxPerFile,
        stop: tooMany.signal,
        onFile(file, spots) {
          found.getOrInsert(file.absolute, { file, spots });
          lines += spots.length * (roleOrder(file.path) === 0 ? 1 : ONE_SCAN_LINES.otherWeight);
          if (lines > maxLines) tooMany.abort();
        },
      });
    } catch (error) {
      if (!(error instanceof PatternRejected)) throw error;
      await check();
      if (patterns.raw.length === 1) throw new LensError(`ripgrep failed: ${error.message}`);
      patterns.raw.shift();
      return scan({ sets, filter }, maxLines);
    }
    return tooMany.signal.aborted ? undefined : bestFirst(job, [...found.values()]);
  };

  const sets = await filesThatMayMatch(job, workspace, query.sets, [patterns.plain]);
  const all = await scan({ ...query, sets }, Math.min(Math.max(ONE_SCAN_LINES.least, limit * 2), ONE_SCAN_LINES.most));
  if (!sawFiles && !query.isChecked && !query.fixedStrings && /[^\w ]/.test(query.query)) await check();
  if (all) return yield* reader.read(all);
  for await (const batch of batchesBestFirst(job, workspace, { ...query, sets })) {
    yield* reader.read((await scan({ sets: batch }, Infinity)) ?? []);
    if (job.isUnfinished && job.overdue) return;
  }
}
