// When blame skips a commit, each line that the commit rewrote goes to the most similar line before it.
// The scores and tie-breaks are those of git's blame.c, so that both name the same commit.
import type { ByteString } from "../../base/byte-string.ts";
import type { Job } from "../../base/job.ts";
import type { Edit } from "../diff/line-diff.ts";
import type { Lines } from "../diff/lines.ts";
import { throwIfOverdue } from "../errors.ts";

/** Within an edit, a line is compared with the old lines this near to its proportional position. */
const MAX_DISTANCE = 10;
/** Outside its edit, a line matches only one that shares this many byte pairs. */
const MIN_SHARED_PAIRS = 10;
/** A shared pair outweighs any distance, which therefore only breaks ties. */
const PAIR_WEIGHT = 1000;

/** How often each pair of adjacent bytes occurs in a line, ignoring case and the amount of white space. */
type Pairs = Map<string, number>;

function pairsOf(line: ByteString): Pairs {
  const text = ` ${line} `.replace(/[ \t\r\n\0]+/g, " ").replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const pairs: Pairs = new Map();
  for (let at = 1; at < text.length; at++) {
    const pair = text.slice(at - 1, at + 1);
    pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
  }
  return pairs;
}

function countShared(a: Pairs, b: Pairs): number {
  let shared = 0;
  for (const [pair, count] of a) shared += Math.min(count, b.get(pair) ?? 0);
  return shared;
}

/** The two old lines most like a new one. `confidence` is zero when nothing is like it. */
interface Match {
  best: number;
  runnerUp: number;
  confidence: number;
}

class LineMatcher {
  private readonly oldPairs = new Map<number, Pairs>();
  private readonly newPairs = new Map<number, Pairs>();

  constructor(
    private readonly job: Job,
    private readonly before: Lines,
    private readonly after: Lines,
  ) {}

  /** Matches the lines of an edit in order: the surest match is fixed first, and splits the rest in two. */
  matchWithin(edit: Edit): Map<number, Match> {
    const matches = new Map<number, Match>();
    const [oldCount, newCount] = [edit.oldEnd - edit.oldStart, edit.newEnd - edit.newStart];
    const distance = Math.min(MAX_DISTANCE, oldCount - 1);
    const rivalDistance = Math.floor(((2 * distance + 1) * newCount - 1) / oldCount);
    const pending = oldCount > 0 ? [edit] : [];
    for (let part = pending.pop(); part; part = pending.pop()) {
      throwIfOverdue(this.job);
      let surest: { line: number; match: Match } | undefined;
      for (let line = part.newStart; line < part.newEnd; line++) {
        const middle = edit.oldStart + Math.floor(((2 * (line - edit.newStart) + 1) * oldCount) / (2 * newCount));
        const match = matches.get(line) ?? this.matchNear(line, middle, distance, part);
        matches.set(line, match);
        if (match.confidence > (surest?.match.confidence ?? 0)) surest = { line, match };
      }
      if (!surest) continue;
      const [fixed, origin] = [surest.line, surest.match.best];
      this.usePairs(origin, fixed);
      const rivalsEnd = Math.min(part.newEnd, fixed + rivalDistance + 1);
      for (let line = Math.max(part.newStart, fixed - rivalDistance); line < rivalsEnd; line++) {
        const { best, runnerUp, confidence } = matches.get(line) as Match;
        const crosses = line < fixed ? Math.max(best, runnerUp) >= origin : Math.min(best, runnerUp) <= origin;
        if (line !== fixed && confidence > 0 && crosses) matches.delete(line);
      }
      // Both halves keep the matched old line, since it may have been split into several.
      pending.push({ ...part, oldStart: origin, newStart: fixed + 1 }, { ...part, oldEnd: origin + 1, newEnd: fixed });
    }
    return matches;
  }

  /** The most similar old line in the whole file, or -1. Of equals, the nearest wins. */
  matchAnywhere(line: number): number {
    throwIfOverdue(this.job);
    let [best, most] = [-1, MIN_SHARED_PAIRS];
    for (let old = 0; old < this.before.count; old++) {
      const shared = countShared(this.pairsAfter(line), this.pairsBefore(old));
      const isNearer = best < 0 || Math.abs(old - line) <= Math.abs(best - line);
      if (shared > most || (shared === most && isNearer)) [best, most] = [old, shared];
    }
    return best;
  }

  private matchNear(line: number, middle: number, distance: number, { oldStart, oldEnd }: Edit): Match {
    let first = { old: oldStart, score: 0 };
    let second = first;
    for (let old = Math.max(oldStart, middle - distance); old < Math.min(oldEnd, middle + distance + 1); old++) {
      const score = countShared(this.pairsAfter(line), this.pairsBefore(old)) * (PAIR_WEIGHT - Math.abs(old - middle));
      if (score > first.score) [first, second] = [{ old, score }, first];
      else if (score > second.score) second = { old, score };
    }
    return { best: first.old, runnerUp: second.old, confidence: 2 * first.score - second.score };
  }

  /** Takes a new line's pairs out of the old line that it matched, so that no other line matches the same text. */
  private usePairs(old: number, line: number): void {
    const left = this.pairsBefore(old);
    for (const [pair, count] of this.pairsAfter(line)) left.set(pair, Math.max(0, (left.get(pair) ?? 0) - count));
  }

  private pairsBefore(line: number): Pairs {
    return this.oldPairs.getOrInsertComputed(line, () => pairsOf(this.before.at(line)));
  }

  private pairsAfter(line: number): Pairs {
    return this.newPairs.getOrInsertComputed(line, () => pairsOf(this.after.at(line)));
  }
}

/** For each `wanted` line that the edits wrote, the index of the old line that it most likely was, or -1. */
export function similarOrigins(
  job: Job,
  [before, after]: [Lines, Lines],
  edits: readonly Edit[],
  wanted: ReadonlySet<number>,
): Int32Array {
  const matcher = new LineMatcher(job, before, after);
  const origins = new Int32Array(after.count).fill(-1);
  for (const edit of edits) {
    // Edits with no wanted line are matched too, because they use up old lines.
    const matches = matcher.matchWithin(edit);
    for (let line = edit.newStart; line < edit.newEnd; line++) {
      const match = matches.get(line);
      if (wanted.has(line)) origins[line] = match?.confidence ? match.best : matcher.matchAnywhere(line);
    }
  }
  return origins;
}
