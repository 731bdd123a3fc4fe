// Which hits are kept at a limit, whatever found them.
import type { ProjectFile } from "../files/ripgrep/batch.ts";
import type { WorktreeCopies } from "../git/worktree-copies.ts";
import { isVendored } from "../syntax/file-role.ts";
import { excerptAt } from "./excerpt.ts";
import type { Match } from "./matches.ts";
import { isGeneratedOrVendored } from "./order.ts";

export interface FileHits extends ProjectFile {
  /** How many lines match, kept or not. */
  count: number;
  lines: [line: number, excerpt: string][];
  isGeneratedOrVendored: boolean;
}

export interface Collecting {
  /** How many lines to keep. Matches are taken until more than this many are known outside generated and vendored files. */
  limit: number;
  /** Without it, lines are only counted, in every file. */
  excerpts?: { contextLines: number; lineLength: number };
  /** Drops the files that are the same in an earlier worktree. */
  copies?: WorktreeCopies;
}

export interface Hits {
  /** The files that have a kept line, in the order of the matches but with generated and vendored files last. */
  files: FileHits[];
  /** Every file that was seen to match, in that order. */
  seen: FileHits[];
  /** Whether a line matches that was not kept. */
  truncated: boolean;
}

export async function collectHits(
  matches: AsyncIterable<Match>,
  { limit, excerpts, copies }: Collecting,
): Promise<Hits> {
  const own = { files: [] as FileHits[], count: 0 };
  const last = { files: [] as FileHits[], count: 0 };
  for await (const match of matches) {
    const { file, bytes, spots } = match;
    if (copies?.isCopy(file)) continue;
    const list = isGeneratedOrVendored(match) ? last : own;
    const lines = excerpts
      ? spots
          .slice(0, Math.max(0, limit - list.count))
          .map((spot): [number, string] => [
            spot.line,
            excerptAt(bytes, spot, excerpts.contextLines, excerpts.lineLength),
          ])
      : [];
    list.files.push({ ...file, count: spots.length, lines, isGeneratedOrVendored: list === last });
    list.count += spots.length;
    // Vendored files come after all others, so once they begin no better hit can follow.
    if (!excerpts) continue;
    if (own.count > limit || (own.count + last.count > limit && isVendored(file.path))) break;
  }
  const seen = [...own.files, ...last.files];
  let room = limit;
  const files = seen.flatMap((file) => {
    const lines = file.lines.slice(0, room);
    room -= lines.length;
    return lines.length > 0 ? [{ ...file, lines }] : [];
  });
  return { files, seen, truncated: own.count + last.count > limit };
}
