// Which files a caller's `path_prefix`, `glob`, `hidden` and `ignored` choose, and what to say of those left out.
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { fileNameOf, isInside } from "../base/paths.ts";
import { counted, firstFew, quoted } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import { spelledPath } from "../workspace/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type PathTest, pathFilter } from "./path-filter.ts";
import { type FileSet, Snapshots } from "./snapshot.ts";

export interface Narrowing {
  path_prefix?: string;
  glob?: string;
  hidden?: boolean;
  ignored?: boolean;
}

/** A segment, or one of its alternatives in braces, that starts with a dot and is not `.` or `..`. */
const NAMES_DOT_FILE = /(?:^|\/)(?:\{(?:[^}]*,)?)?\.(?!\.?(?:\/|$))/;

export const isDotted = (path: string): boolean => path.startsWith(".") || path.includes("/.");

/** Applies `path_prefix` in each project that has it. Naming a dot-folder or a dot-file is asking for it. */
export function fileSetsIn(job: Job, workspace: Workspace, projects: readonly Project[], args: Narrowing): FileSet[] {
  const { path_prefix: prefix, glob = "", ignored } = args;
  const hidden = args.hidden || (!glob.startsWith("!") && NAMES_DOT_FILE.test(glob));
  if (prefix === undefined) return projects.map((project) => ({ project, hidden, ignored }));
  const sets = projects.flatMap((project) => {
    spelledPath(project.path, prefix);
    // Among many projects, one that refuses the path just lacks it; a single one says why.
    const place = projects.length === 1 ? workspace.gate.admit(project, prefix) : workspace.gate.find(project, prefix);
    if (!place || !job.disk.tryLstat(place.absolute)) return [];
    return [{ project, under: place.relative, hidden: hidden || isDotted(place.relative), ignored }];
  });
  if (sets.length > 0) return sets;
  throw new LensError(
    `No project in scope contains the subdirectory ${quoted(prefix)}; \`list_files\` shows the folders.`,
  );
}

const shownAs = (sets: readonly FileSet[], project: Project, path: string): string =>
  sets.length > 1 ? `${project.label}: ${path}` : path;

/** Says so when the caller named something that ignore rules leave out. With no result, a file that fits counts too. */
export async function reportIgnored(
  job: Job,
  workspace: Workspace,
  sets: readonly FileSet[],
  { glob, isEmpty }: { glob?: string; isEmpty: boolean },
): Promise<void> {
  const wanted = glob?.startsWith("!") ? undefined : glob;
  const [names, fits] = [new Set(wanted?.split(/[/{},]/)), pathFilter(wanted)];
  const named: string[] = [];
  for (const set of job.overdue ? [] : sets.filter(({ under }) => under || wanted)) {
    const { listing } = await workspace.use(Snapshots).of(job, set.project, set);
    for (const { path, kind } of listing.ignored) {
      const isNamed = isInside(path, set.under ?? "") || (kind !== "secret" && names.has(fileNameOf(path)));
      if (isNamed || (isEmpty && kind === "file" && fits?.(path))) named.push(shownAs(sets, set.project, path));
    }
  }
  if (named.length === 0) return;
  const verb = named.length === 1 ? "is" : "are";
  job.omit(
    `${firstFew(named)} ${verb} ignored, and went unread; \`search\` and \`list_files\` take \`ignored: true\`.`,
  );
}

/** Counts the files that went unread for their secret names. It goes by names alone, so it tells nothing of what they hold. */
export async function secretsNotice(
  job: Job,
  workspace: Workspace,
  sets: readonly FileSet[],
  isCounted: PathTest,
): Promise<string | undefined> {
  let count = 0;
  for (const set of job.overdue ? [] : sets)
    count += (await workspace.use(Snapshots).secretsIn(job, set)).filter((path) => isCounted(path)).length;
  if (count === 0) return undefined;
  return `${counted(count, "file")} with a secret name went unread. No call reads those; "reveal" in the config can admit source files.`;
}

export async function reportSecrets(...request: Parameters<typeof secretsNotice>): Promise<void> {
  const notice = await secretsNotice(...request);
  if (notice) request[0].omit(notice);
}
