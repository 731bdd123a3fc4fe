import { LensError } from "../base/errors.ts";
import { fileNameOf, pathAndAncestors } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { IgnoreRules } from "../workspace/ignore-rules.ts";

const MAX_ALTERNATIVES = 256;

export type PathTest = (path: string) => boolean;

/** `*.{ts,js}` gives `*.ts` and `*.js`. */
function expandBraces(glob: string): string[] {
  const done = new Set<string>();
  const pending = [glob];
  for (const pattern of pending) {
    const group = /(?<!\\)\{([^{}]*)\}/.exec(pattern);
    if (!group) done.add(pattern);
    for (const choice of group?.[1]?.split(",") ?? []) pending.push(pattern.replace(/(?<!\\)\{[^{}]*\}/, () => choice));
    if (pending.length > MAX_ALTERNATIVES)
      throw new LensError(`The glob ${quoted(glob)} has too many alternatives; simplify it.`);
  }
  return [...done];
}

/** Matches as a line of `.gitignore` would. With `folders`, matching a folder matches all that is in it. */
function patternTest(pattern: string, folders: boolean): PathTest {
  if (/[\r\n]/.test(pattern) || /\[[^\]]*$/.test(pattern.replace(/\\./g, ""))) {
    throw new LensError(`Invalid glob ${quoted(pattern)}; write one such as "src/**/*.ts", with \\[ for a bracket.`);
  }
  const rules = new IgnoreRules(pattern.replace(/^\.\//, "/").replace(/^[#!]/, "\\$&"));
  return (path) =>
    rules.verdict(path, false) === true ||
    (folders && pathAndAncestors(path).some((step) => step !== path && rules.verdict(step, true)));
}

function anyOf(tests: PathTest[]): PathTest {
  return (path) => tests.some((test) => test(path));
}

function globTest(glob: string): PathTest {
  if (glob.startsWith("!")) {
    const matches = anyOf(expandBraces(glob.slice(1)).map((pattern) => patternTest(pattern, true)));
    return (path) => !matches(path);
  }
  // `src` means the folder, but `*.js` does not mean everything in `chart.js/`.
  return anyOf(expandBraces(glob).map((pattern) => patternTest(pattern, !/[*?[]/.test(fileNameOf(pattern)))));
}

function excludeTest(item: string): PathTest {
  if (!/[/*]/.test(item)) return (path) => `/${path}`.includes(`/${item}/`);
  return anyOf(expandBraces(item).map((pattern) => patternTest(pattern, true)));
}

/** Narrows a file set by a caller's `glob` and `exclude`; undefined when neither is given. */
export function pathFilter(glob?: string, exclude: readonly string[] = []): PathTest | undefined {
  if (glob === undefined && exclude.length === 0) return undefined;
  const included = glob === undefined ? () => true : globTest(glob);
  const excluded = anyOf(exclude.map(excludeTest));
  return (path) => included(path) && !excluded(path);
}
