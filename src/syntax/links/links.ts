import { languageOf } from "../../languages/index.ts";
import { Lines } from "../../languages/shared/source-text.ts";
import { bareCode } from "./bare-code.ts";
import { rustPaths } from "./rust-paths.ts";

/** A name that starts with a module and may go on to something inside it. */
export interface PathUse {
  line: number;
  path: string;
  /** The import, as the file's facts have it, that this spells out in full. */
  within?: string;
  /** Rust's `mod x;`, and the file that its `#[path]` gives. */
  declares?: boolean;
  file?: string;
}

/** What ties a file to others, beyond the imports in its facts. */
export interface Links {
  paths: PathUse[];
  /** Where files see each other without imports: the first line of each name, and of each `.name`. */
  mentions: [name: string, line: number][];
  /** It has a `#!` line, or Python's test for `__main__`. */
  isScript: boolean;
}

/** Languages in which an import may mean a whole package, and files may use each other without one. */
export const SEES_SIBLINGS = new Set(["go", "java", "kotlin", "scala", "csharp", "php", "swift"]);
const SPELLS_FULL_NAMES = new Set(["rust", "elixir", "ruby"]);
/** Languages whose files have ties that their facts do not show. */
export const HAS_LINKS = new Set([...SEES_SIBLINGS, ...SPELLS_FULL_NAMES, "python"]);

const PYTHON_FROM = /\bfrom[ \t]+([\p{L}\p{N}_.]+)[ \t]*\bimport\b[ \t]*(\((?:[^)#]|#.*)*\)|(?:[^\n#;\\]|\\\n)*)/gu;
const PHP_GROUP = /^[ \t]*use\s+([\w\\]+)\\\{([^}]*)\}/gm;
/** Lower-case names before `:=`, after `var`, or before a type in a list of parameters or fields. */
const GO_DECLARED =
  /(?<![\w.])[a-z]\w*(?:, \w+){0,9}(?= :=)|(?<=\bvar )[a-z]\w*|(?<=[(,] ?|^\t+)[a-z]\w*(?:, [a-z]\w*){0,9}(?= +(?:\*?\w|\[|\.\.\.))/gm;
const QUALIFIED_CLASS = /(?<![\w.])(?=[a-z])(?<!import\s+(?:static\s+)?)(?:[a-z]\w*\.){2,}[A-Z]\w*/g;
const ELIXIR_MODULE = /(?<![\w.:])[A-Z]\w*(?:\.[A-Z]\w*)*/g;
const RUBY_CONSTANT = /(?<![\w.:])(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*/g;

/** `from a import b, c` and `use A\{B, C}`, name by name. */
function groupMembers(text: string, pattern: RegExp, separator: string, lines: Lines): PathUse[] {
  return [...text.matchAll(pattern)].flatMap(({ 1: within = "", 2: list = "", index }) =>
    list
      .replace(/#.*|\sas\s+[^\s,)]+|\\\n|[()]/g, "")
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean)
      .map((name) => ({
        line: lines.lineAt(index),
        within,
        path: within.endsWith(separator) ? within + name : within + separator + name,
      })),
  );
}

function pathsIn(language: string, code: string, text: string, lines: Lines): PathUse[] {
  const fullNames = (pattern: RegExp): PathUse[] =>
    [...code.matchAll(pattern)].map(({ 0: path, index }) => ({ line: lines.lineAt(index), path }));
  switch (language) {
    case "python":
      return groupMembers(text, PYTHON_FROM, ".", lines);
    case "php":
      return groupMembers(code, PHP_GROUP, "\\", lines);
    case "rust":
      return rustPaths(code, text, lines);
    case "java":
    case "kotlin":
      return fullNames(QUALIFIED_CLASS);
    case "elixir":
      return fullNames(ELIXIR_MODULE);
    case "ruby":
      return fullNames(RUBY_CONSTANT);
    default:
      return [];
  }
}

/** Go's package-level names are spelled like its locals, so a name that a file also declares is taken for a local. */
function goLocals(code: string): Set<string> {
  return new Set([...code.matchAll(GO_DECLARED)].flatMap(([names]) => names.split(/\W+/)));
}

function mentionsIn(language: string, code: string, lines: Lines): Links["mentions"] {
  const locals = language === "go" ? goLocals(code) : undefined;
  const firstLines = new Map<string, number>();
  for (const { 0: name, index } of code.matchAll(/(?:(?<!\.)\.|\$)?[\p{L}_][\p{L}\p{N}_]*/gu)) {
    if (!firstLines.has(name) && !locals?.has(name)) firstLines.set(name, lines.lineAt(index));
  }
  return [...firstLines];
}

/** Reads tokens, not a syntax tree, so it costs a small part of a parse. */
export async function readLinks(path: string, text: string): Promise<Links> {
  const language = languageOf(path, text)?.id ?? "";
  const seesSiblings = SEES_SIBLINGS.has(language);
  const code = seesSiblings || SPELLS_FULL_NAMES.has(language) ? bareCode(language, text) : text;
  const lines = new Lines(text);
  const paths = pathsIn(language, code, text, lines);
  const firstOfEach = Map.groupBy(paths, (use) => (use.within || use.declares ? use : use.path));
  return {
    paths: [...firstOfEach.values()].flatMap((same) => same.slice(0, 1)),
    mentions: seesSiblings ? mentionsIn(language, code, lines) : [],
    isScript: /^#!(?!\[)/.test(text) || /^if\s+__name__\s*==\s*["']__main__["']/m.test(text),
  };
}
