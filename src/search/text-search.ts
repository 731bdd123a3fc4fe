import { isAscii, isUtf8 } from "node:buffer";
import { LensError, reasonOf } from "../base/errors.ts";
import { readHead, readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { decodeText, isBinary, normalizeLineEnds } from "../base/text.ts";
import type { ProjectFile } from "../files/ripgrep/batch.ts";
import { checkPattern, locate, type Spot } from "../files/ripgrep/locate.ts";
import { latin1Twin, matchesRawBytes, patternOf } from "../files/ripgrep/pattern.ts";
import { Ripgrep } from "../files/ripgrep/ripgrep.ts";
import { endedEarly, PatternRejected, scanFiles, skippedAsBinary, TIME_RAN_OUT } from "../files/scan.ts";
import type { FileSet } from "../files/snapshot.ts";
import { KEY_BLOCK_HINT, maskTokens, tokensIn } from "../workspace/masking.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { excerptAt, linesAround, MASK_BYTE } from "./excerpt.ts";

export interface TextQuery {
  query: string;
  sets: readonly FileSet[];
  filter?: (path: string, project: Project) => boolean;
  hidden?: boolean;
  fixedStrings?: boolean;
  ignoreCase?: boolean;
  contextLines?: number;
  /** For a query that a caller typed. */
  maxQueryLength?: number;
  /** Where lines are cut. Engines that parse the lines leave it out, so that the config cannot change what they find. */
  lineLength?: number;
  /** How many matching lines to keep. */
  limit: number;
}

export interface FileHits extends ProjectFile {
  lines: [line: number, excerpt: string][];
}

/** Read past the last match for its line's end, its context, and the end of a key block that holds it. */
const READ_AHEAD_BYTES = 64 * 1024;
const RECHECK_BATCH_BYTES = 4 * 1024 * 1024;

/** The lines that match, in no particular order. `truncated` means that at least one more does. */
export async function searchText(
  job: Job,
  workspace: Workspace,
  query: TextQuery,
): Promise<{ files: FileHits[]; truncated: boolean }> {
  const pattern = patternOf(query.query, query.fixedStrings ?? false, query.maxQueryLength);
  const check = (): Promise<void> => checkPattern(workspace.use(Ripgrep).engine, pattern, query.query);
  const attempt = async (patterns: string[]): Promise<TextSearch> => {
    try {
      return await new TextSearch(job, workspace, query, patterns).run();
    } catch (error) {
      if (!(error instanceof PatternRejected)) throw error;
      await check();
      // The caller's pattern is sound, so it is the twin that has no valid form.
      if (patterns.length > 1) return attempt([pattern]);
      throw new LensError(`ripgrep failed: ${error.message}`);
    }
  };
  const twin = latin1Twin(pattern, query.ignoreCase ?? false);
  const search = await attempt(twin ? [pattern, twin] : [pattern]);
  if (!search.sawFiles) await check();
  return { files: search.files, truncated: search.full.signal.aborted };
}

/** A file's text as it is searched a second time. */
interface Doubtful {
  file: ProjectFile;
  bytes: Buffer;
}

/**
 * ripgrep sees raw bytes, so a file whose hits touch a token or another encoding is decoded, masked and searched
 * again. Only that second search counts; so no pattern can learn anything of a token from whether it hits.
 */
class TextSearch {
  readonly files: FileHits[] = [];
  readonly full = new AbortController();
  sawFiles = false;
  private kept = 0;
  private doubtful: ProjectFile[] = [];
  private rechecking: Promise<void> | undefined;

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly query: TextQuery,
    private readonly patterns: string[],
  ) {}

  async run(): Promise<this> {
    const { sets, hidden, filter, ignoreCase = false, limit } = this.query;
    await scanFiles(this.job, this.workspace, {
      sets,
      hidden,
      filter: ({ path }, project) => {
        const wanted = filter?.(path, project) ?? true;
        this.sawFiles ||= wanted;
        return wanted;
      },
      patterns: this.patterns,
      ignoreCase,
      maxPerFile: limit + 1,
      stop: this.full.signal,
      onFile: (file, spots) => this.orOmit(file, () => this.take(file, spots)),
    });
    await this.rechecking;
    return this;
  }

  private orOmit(file: ProjectFile, read: () => void): void {
    try {
      read();
    } catch (error) {
      this.job.omit(`${file.project.label}: ${file.path} may match, but could not be read (${reasonOf(error)}).`);
    }
  }

  private take(file: ProjectFile, spots: Spot[]): void {
    const last = spots.at(-1) as Spot;
    const needed = last.lineOffset + last.matchOffset + READ_AHEAD_BYTES;
    if (needed > this.job.limits.read_bytes) throw new LensError(`line ${last.line} lies past the read_bytes limit`);
    const bytes = readHead(file.absolute, needed);
    if (isBinary(bytes)) {
      this.job.omit(skippedAsBinary(file));
    } else if (this.canTrust(bytes, spots, bytes.length === needed)) {
      this.keep(file, bytes, spots);
    } else {
      this.doubtful.push(file);
      this.rechecking ??= this.recheckAll();
      // A failure surfaces when `run` awaits it; until then it must not count as unhandled.
      this.rechecking.catch(() => {});
    }
  }

  /** Whether ripgrep's hits in these raw bytes are the hits in the text that we would show. */
  private canTrust(bytes: Buffer, spots: Spot[], isCut: boolean): boolean {
    // A byte-order mark shifts ripgrep's offsets.
    if ((bytes[0] ?? 0) >= 0xef || bytes.includes(KEY_BLOCK_HINT)) return false;
    return spots.every((spot) => {
      const { lines, hit } = linesAround(bytes, spot, this.query.contextLines ?? 0);
      const last = lines.at(-1);
      if (!last || !lines[hit] || (isCut && last.byteOffset + last.length === bytes.byteOffset + bytes.length))
        return false;
      if (this.patterns.length > 1 && !isAscii(lines[hit])) return false;
      return lines.every((line) => isUtf8(line) && tokensIn(line.toString()).length === 0);
    });
  }

  private keep(file: ProjectFile, bytes: Buffer, spots: Spot[]): void {
    const room = this.query.limit - this.kept;
    const lines = spots
      .slice(0, room)
      .map((spot): [number, string] => [
        spot.line,
        excerptAt(bytes, spot, this.query.contextLines ?? 0, this.query.lineLength ?? DEFAULT_LIMITS.line_chars),
      ]);
    if (lines.length > 0) this.files.push({ ...file, lines });
    this.kept += lines.length;
    if (spots.length > room) this.full.abort();
  }

  private async recheckAll(): Promise<void> {
    // Lets the rest of this burst of output join the first batch.
    await Promise.resolve();
    while (this.doubtful.length > 0 && !this.full.signal.aborted) {
      if (this.job.overdue) {
        this.job.omitUnfinished(TIME_RAN_OUT);
        break;
      }
      const batch: Doubtful[] = [];
      for (
        let size = 0;
        size < RECHECK_BATCH_BYTES && this.doubtful.length > 0;
        size += batch.at(-1)?.bytes.length ?? 0
      ) {
        const file = this.doubtful.shift() as ProjectFile;
        this.orOmit(file, () =>
          batch.push({ file, bytes: searchableText(readRegularFile(file.absolute, this.job.limits.read_bytes)) }),
        );
      }
      await this.recheck(batch);
    }
    this.rechecking = undefined;
  }

  /** Searches many texts in one run, end to end. */
  private async recheck(batch: Doubtful[]): Promise<void> {
    const pattern = this.patterns[0] as string;
    const skipMaskedLines = matchesRawBytes(pattern);
    const found = new Map<Doubtful, Spot[]>();
    const enough = new AbortController();
    let [index, firstLine, firstByte, count] = [0, 0, 0, 0];
    const onSpot = (_path: string, { line, lineOffset, matchOffset }: Spot): void => {
      let text = batch[index] as Doubtful;
      while (lineOffset >= firstByte + text.bytes.length) {
        firstByte += text.bytes.length;
        firstLine += countLines(text.bytes);
        text = batch[++index] as Doubtful;
      }
      const spot = { line: line - firstLine, lineOffset: lineOffset - firstByte, matchOffset };
      if (skipMaskedLines && linesAround(text.bytes, spot, 0).lines[0]?.includes(MASK_BYTE)) return;
      found.getOrInsert(text, []).push(spot);
      if (++count > this.query.limit) enough.abort();
    };
    const { exitCode } = await locate(this.workspace.use(Ripgrep).engine, {
      patterns: [pattern],
      ignoreCase: this.query.ignoreCase ?? false,
      input: Buffer.concat(batch.map(({ bytes }) => bytes)),
      signal: AbortSignal.any([this.job.signal, enough.signal]),
      onSpot,
    });
    this.job.throwIfCancelled();
    if (!enough.signal.aborted && exitCode !== 0 && exitCode !== 1) this.job.omit(endedEarly(batch.length));
    for (const [{ file, bytes }, spots] of found) this.keep(file, bytes, spots);
  }
}

/** A file as UTF-8 that ends in LF, with `MASK_BYTE` for each token. */
function searchableText(raw: Buffer): Buffer {
  // A lone surrogate marks the tokens, since decoded text is well-formed and never holds one.
  const text = maskTokens(normalizeLineEnds(decodeText(raw)), "\udfff");
  const parts = (text.endsWith("\n") ? text : `${text}\n`).split(/\udfff/u);
  return Buffer.concat(parts.flatMap((part) => [Buffer.of(MASK_BYTE), Buffer.from(part)]).slice(1));
}

function countLines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(0x0a); at >= 0; at = bytes.indexOf(0x0a, at + 1)) count++;
  return count;
}
