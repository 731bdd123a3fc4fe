import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { fileNameOf, pathAndAncestors } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { IgnoreRules } from "../workspace/ignore-rules.ts";
import type { Project } from "../workspace/project.ts";
import { spelledPath } from "../workspace/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { FileSet } from "./snapshot.ts";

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

/** Applies a caller's `path_prefix` in each project that has it. */
export function foldersOf(
  job: Job,
  workspace: Workspace,
  projects: readonly Project[],
  { path_prefix: prefix, hidden }: { path_prefix?: string; hidden?: boolean },
): FileSet[] {
  if (prefix === undefined) return projects.map((project) => ({ project }));
  const sets = projects.flatMap((project) => {
    spelledPath(project.path, prefix);
    // Among many projects, one that refuses the path just lacks it; a single one says why.
    const place = projects.length === 1 ? workspace.gate.admit(project, prefix) : workspace.gate.find(project, prefix);
    return place && job.disk.tryLstat(place.absolute) ? [{ project, under: place.relative }] : [];
  });
  if (sets.length === 0) {
    throw new LensError(
      `No project in scope contains the subdirectory ${quoted(prefix)}; list_files shows the folders.`,
    );
  }
  if (!hidden && sets.some(({ under }) => /(^|\/)\./.test(under))) {
    job.omit(`${quoted(prefix)} is hidden, so nothing in it was read; search and list_files take hidden: true.`);
  }
  return sets;
}
