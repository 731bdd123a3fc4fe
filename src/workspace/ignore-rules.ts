// The `ignore` package (7.0.18) does not fit. It takes 11 µs a path on git's own .gitignore, backtracks for 4 s on
// a pattern with seven `**`, and lets `?` match a character where git matches a byte.

import { type ByteString, foldCase, toByteString } from "../base/byte-string.ts";
import { fileNameOf } from "../base/paths.ts";
import { compileWildmatch } from "./wildmatch.ts";

const WILDCARD = /[*?[\\]/;

/** One pattern of a .gitignore or .gitattributes file, without its `!`. */
export interface PathPattern {
  glob: ByteString;
  directoryOnly: boolean;
  /** Whether it is matched against the whole relative path, or only the last name. */
  anchored: boolean;
}

export function parsePathPattern(text: ByteString): PathPattern {
  const directoryOnly = text.endsWith("/");
  const glob = directoryOnly ? text.slice(0, -1) : text;
  return { glob: glob.startsWith("/") ? glob.slice(1) : glob, directoryOnly, anchored: glob.includes("/") };
}

/** The lines of a pattern file, without its byte-order mark and line ends. */
export function patternLines(content: string | Buffer): ByteString[] {
  const bytes = typeof content === "string" ? toByteString(content) : content.toString("latin1");
  return bytes.replace(/^\xef\xbb\xbf/, "").split(/\r?\n|\r$/);
}

function trimUnescapedSpaces(line: ByteString): ByteString {
  let end = 0;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === " ") continue;
    if (line[at] === "\\") at++;
    end = at + 1;
  }
  return line.slice(0, end);
}

/** Finds the last of many patterns that matches. Plain names, paths and `*.ext` cost one lookup in all. */
class PatternTable {
  private readonly names = new Map<ByteString, number>();
  private readonly paths = new Map<ByteString, number>();
  private readonly extensions = new Map<ByteString, number>();
  private readonly globs: { rank: number; anchored: boolean; matches: (text: ByteString) => boolean }[] = [];

  add({ glob, anchored }: PathPattern, rank: number, ignoreCase: boolean): void {
    const folded = ignoreCase ? foldCase(glob) : glob;
    if (!WILDCARD.test(glob)) (anchored ? this.paths : this.names).set(folded, rank);
    else if (!anchored && /^\*\.[^.*?[\\]*$/.test(glob)) this.extensions.set(folded.slice(1), rank);
    else this.globs.push({ rank, anchored, matches: compileWildmatch(glob, ignoreCase) });
  }

  /** The highest rank that matches, or `best` when none is higher. */
  lastMatch(path: ByteString, name: ByteString, best: number): number {
    let rank = best;
    if (this.names.size > 0) rank = Math.max(rank, this.names.get(name) ?? -1);
    if (this.paths.size > 0) rank = Math.max(rank, this.paths.get(path) ?? -1);
    if (this.extensions.size > 0) rank = Math.max(rank, this.extensions.get(name.slice(name.lastIndexOf("."))) ?? -1);
    for (let i = this.globs.length - 1; i >= 0; i--) {
      const glob = this.globs[i];
      if (!glob || glob.rank < rank) break;
      if (glob.matches(glob.anchored ? path : name)) return glob.rank;
    }
    return rank;
  }
}

/** The rules of one file in gitignore syntax. */
export class IgnoreRules {
  private readonly forAll = new PatternTable();
  private readonly forDirectories = new PatternTable();
  private readonly verdicts: boolean[] = [];
  private readonly ignoreCase: boolean;

  constructor(content: string | Buffer, { ignoreCase = false }: { ignoreCase?: boolean } = {}) {
    this.ignoreCase = ignoreCase;
    for (const line of patternLines(content)) {
      if (line.startsWith("#")) continue;
      const negated = line.startsWith("!");
      const pattern = parsePathPattern(trimUnescapedSpaces(line.split("\0", 1)[0] ?? "").slice(negated ? 1 : 0));
      if (pattern.glob === "") continue;
      (pattern.directoryOnly ? this.forDirectories : this.forAll).add(pattern, this.verdicts.length, ignoreCase);
      this.verdicts.push(!negated);
    }
  }

  /**
   * True when ignored, false when re-included by `!`, undefined when no rule matches. The path is relative to the
   * file's directory. Its parents are not judged: a walker does not enter an ignored directory.
   */
  verdict(relativePath: string, isDirectory: boolean): boolean | undefined {
    return this.verdicts.length === 0 ? undefined : this.verdictOfBytes(toByteString(relativePath), isDirectory);
  }

  verdictOfBytes(relativePath: ByteString, isDirectory: boolean): boolean | undefined {
    const path = this.ignoreCase ? foldCase(relativePath) : relativePath;
    const name = fileNameOf(path);
    let rank = this.forAll.lastMatch(path, name, -1);
    if (isDirectory) rank = this.forDirectories.lastMatch(path, name, rank);
    return rank < 0 ? undefined : this.verdicts[rank];
  }
}
