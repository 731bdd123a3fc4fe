// Turns what ripgrep found in raw bytes into the hits of the text that a reply would show. A file whose hits touch a
// token or another encoding is decoded, masked and searched again. Only that second search counts, so no pattern can
// learn anything about a token from whether it hits.

import { isAscii, isUtf8 } from "node:buffer";
import { LensError, reasonOf } from "../base/errors.ts";
import { readHead, readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { isBinary, SNIFF_BYTES } from "../base/text.ts";
import type { ProjectFile } from "../files/ripgrep/batch.ts";
import type { Engine } from "../files/ripgrep/engine.ts";
import { locate, type Spot } from "../files/ripgrep/locate.ts";
import { matchesRawBytes } from "../files/ripgrep/pattern.ts";
import { endedEarly, SKIPPED_AS_BINARY, TIME_RAN_OUT } from "../files/scan.ts";
import { KEY_BLOCK_HINT, tokensIn } from "../workspace/masking.ts";
import { linesAround, MASK_BYTE } from "./excerpt.ts";
import type { Patterns } from "./patterns.ts";
import { countLines, type Stretch, searchableAround, searchableText, stretchesAt } from "./searchable-text.ts";

/** A file and the lines that ripgrep matched in its raw bytes. */
export interface RawMatch {
  file: ProjectFile;
  spots: Spot[];
}

/** A file with at least one hit. `bytes` is its text up to past the last one, and is safe to show around each. */
export interface Match extends RawMatch {
  bytes: Buffer;
}

/** A text that has to be searched again has no spots yet, only the stretches in which they can be. */
interface Opened extends Match {
  doubtful?: Stretch[];
}

export interface MatchOptions {
  patterns: Patterns;
  contextLines: number;
  maxPerFile: number;
  /** Whether to name the binary files that match. */
  reportsBinary: boolean;
}

/** Read past the last match for its line's end, its context, and the end of a key block that holds it. */
const READ_AHEAD_BYTES = 64 * 1024;
const RECHECK_BATCH = { bytes: 4 * 1024 * 1024, files: 128 };
const CR = 0x0d;

export class MatchReader {
  constructor(
    private readonly job: Job,
    private readonly engine: Engine,
    private readonly options: MatchOptions,
  ) {}

  /** The files that really match, in the order given. Each is read only when the caller asks for more. */
  async *read(found: readonly RawMatch[]): AsyncGenerator<Match> {
    const { job } = this;
    let held: Opened[] = [];
    let heldBytes = 0;
    for (const raw of found) {
      const match = this.open(raw);
      if (match) held.push(match);
      heldBytes += match?.bytes.length ?? 0;
      // Texts to search again are gathered for one run of ripgrep, and the files after them wait, to keep the order.
      if (held[0]?.spots.length === 0 && heldBytes < RECHECK_BATCH.bytes && held.length < RECHECK_BATCH.files) continue;
      yield* await this.settled(held);
      [held, heldBytes] = [[], 0];
      await job.yieldIfDue();
      if (job.isOutOfGrace && raw !== found.at(-1)) return job.omitUnfinished(TIME_RAN_OUT);
    }
    yield* await this.settled(held);
  }

  private open({ file, spots }: RawMatch): Opened | undefined {
    const { job, options } = this;
    const { read_bytes } = job.limits;
    const last = spots.at(-1) as Spot;
    const needed = last.lineOffset + last.matchOffset + READ_AHEAD_BYTES;
    try {
      if (needed > read_bytes) throw new LensError(`line ${last.line} lies past the read_bytes limit`);
      const { multiline } = options.patterns;
      const isFar = needed > RECHECK_BATCH.bytes;
      const bytes = multiline
        ? readRegularFile(file.absolute, read_bytes)
        : readHead(file.absolute, isFar ? SNIFF_BYTES : needed);
      if (isBinary(bytes)) {
        if (options.reportsBinary) job.omitFile(file, SKIPPED_AS_BINARY);
        return undefined;
      }
      if ((multiline || !isFar) && this.canTrust(bytes, spots, bytes.length === needed)) return { file, bytes, spots };
      const wanted = { lines: spots.map(({ line }) => line), isOpenEnded: spots.length >= options.maxPerFile };
      const text = multiline ? searchableText(bytes) : searchableAround(file.absolute, wanted, read_bytes);
      const doubtful = multiline ? [{ line: 1, start: 0, end: text.length }] : stretchesAt(text, wanted);
      return { file, bytes: text, spots: [], doubtful };
    } catch (error) {
      job.omitFile(file, `may match, but could not be read (${reasonOf(error)})`);
      return undefined;
    }
  }

  /** Whether ripgrep's hits in these raw bytes are the hits in the text that we would show. */
  private canTrust(bytes: Buffer, spots: Spot[], isCut: boolean): boolean {
    const { patterns, contextLines } = this.options;
    // A byte-order mark shifts ripgrep's offsets.
    if ((bytes[0] ?? 0) >= 0xef || patterns.agreeOn === "none" || bytes.includes(KEY_BLOCK_HINT)) return false;
    const agrees = (text: Buffer): boolean => patterns.agreeOn === "utf8" || isAscii(text);
    const isPlain = (text: Buffer): boolean => isUtf8(text) && tokensIn(text.toString()).length === 0;
    if (patterns.multiline) return !bytes.includes(CR) && agrees(bytes) && isPlain(bytes);
    return spots.every((spot) => {
      const { lines, hit } = linesAround(bytes, spot, contextLines);
      const last = lines.at(-1);
      if (!last || !lines[hit] || (isCut && last.byteOffset + last.length === bytes.byteOffset + bytes.length))
        return false;
      return agrees(lines[hit]) && lines.every(isPlain);
    });
  }

  private async settled(matches: Opened[]): Promise<Match[]> {
    const doubtful = matches.filter(({ spots }) => spots.length === 0);
    if (doubtful.length === 0) return matches;
    // A match that spans lines could run from one text into the next, so then each text has a run of its own.
    for (const batch of this.options.patterns.multiline ? doubtful.map((match) => [match]) : [doubtful]) {
      await this.searchAgain(batch);
    }
    return matches.filter(({ spots }) => spots.length > 0);
  }

  /** Fills in the spots of many texts by one run over them all, end to end. */
  private async searchAgain(batch: Opened[]): Promise<void> {
    const { job } = this;
    const { patterns, maxPerFile } = this.options;
    const skipsMaskedLines = matchesRawBytes(patterns.plain);
    const parts = batch.flatMap((match) =>
      (match.doubtful ?? []).map((stretch) => ({
        match,
        stretch,
        bytes: match.bytes.subarray(stretch.start, stretch.end),
      })),
    );
    type Part = (typeof parts)[number];
    let [index, firstLine, firstByte] = [0, 0, 0];
    const onSpot = (_path: string, { line, lineOffset, matchOffset }: Spot): void => {
      let part = parts[index] as Part;
      while (lineOffset >= firstByte + part.bytes.length) {
        firstByte += part.bytes.length;
        firstLine += countLines(part.bytes);
        part = parts[++index] as Part;
      }
      const { match, stretch } = part;
      const spot = {
        line: stretch.line - 1 + line - firstLine,
        lineOffset: stretch.start + lineOffset - firstByte,
        matchOffset,
      };
      if (skipsMaskedLines && linesAround(match.bytes, spot, 0).lines[0]?.includes(MASK_BYTE)) return;
      if (match.spots.length < maxPerFile) match.spots.push(spot);
      else if (match === batch.at(-1)) enough.abort();
    };
    const enough = new AbortController();
    const { exitCode } = await locate(this.engine, {
      patterns: [patterns.exact],
      ignoreCase: patterns.ignoreCase,
      multiline: patterns.multiline,
      input: Buffer.concat(parts.map(({ bytes }) => bytes)),
      signal: AbortSignal.any([job.signal, enough.signal]),
      onSpot,
    });
    job.throwIfCancelled();
    if (!enough.signal.aborted && exitCode !== 0 && exitCode !== 1) job.omitUnfinished(endedEarly(batch.length));
  }
}
