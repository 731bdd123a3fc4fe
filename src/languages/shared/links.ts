// How a file depends on others without importing them. It is read from tokens, which costs a small part of a parse.
import type { Lines } from "./source-text.ts";

/** A name that starts with a module and may go on to something inside it. */
export interface PathUse {
  line: number;
  path: string;
  /** It declares a submodule, as `mod x;` does. `file` is where the declaration says that is. */
  declares?: boolean;
  file?: string;
}

export interface Links {
  paths: PathUse[];
  /** Where files see each other without imports: each name, and each `.name`. */
  mentions: string[];
  /** The first line of each mention. */
  mentionLines: number[];
  /** It has a `#!` line, or its language's `scriptGuard`. */
  isScript: boolean;
}

/** In each hook, `code` is the file's text with comments and literals blanked. */
export interface LinkRules {
  /** An import may mean a whole package, and the files of one use each other without an import. */
  seesSiblings?: boolean;
  /** The names that the file binds for itself, and so does not take from a sibling. */
  locals?(code: string): Set<string>;
  /** The modules that the code names in full. */
  paths?(code: string, lines: Lines): PathUse[];
}

/** The `paths` of a language in which one pattern finds every full name. */
export function pathsMatching(pattern: RegExp): LinkRules["paths"] {
  return (code, lines) =>
    [...code.matchAll(pattern)].map(({ 0: path, index }) => ({ line: lines.lineAt(index), path }));
}
