import type { Job } from "../base/job.ts";
import { isInside, joinRelative } from "../base/paths.ts";
import { counted, quoted } from "../base/text.ts";
import { fileSetsIn, reportIgnored } from "../files/narrowing.ts";
import { pathFilter } from "../files/path-filter.ts";
import { fileAt, type ListedFileSet, snapshotOf } from "../files/snapshot.ts";
import { isProse, roleOf } from "../syntax/file-role.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { CONTEXT_FILE, contextOf, type ProjectContext } from "./project-context.ts";

export interface Filters {
  path_prefix?: string;
  glob?: string;
  source?: "all" | "code" | "docs";
}

/** The files that a call is about, for each project that has any. When none has, the reply says which filter left nothing. */
export async function fileSetsOf(
  job: Job,
  workspace: Workspace,
  projects: readonly Project[],
  filters: Filters,
): Promise<ListedFileSet[]> {
  const matchesGlob = pathFilter(filters.glob);
  const sets: ListedFileSet[] = [];
  let isNarrowed = false;
  const folders = fileSetsIn(job, workspace, projects, filters);
  for (const [index, folder] of folders.entries()) {
    // Searching what was listed needs its share of the call.
    if (index > 0 && job.isHalfSpent) {
      const rest = counted(folders.length - index, "more project");
      job.omitUnfinished(`Time ran out before ${rest} could be listed. Call again, or name a project or a group.`);
      return sets;
    }
    const context = contextOf(job, workspace, folder.project);
    const snapshot = await snapshotOf(job, workspace, folder.project, { hidden: folder.hidden });
    const tests = [underTest(folder.under), matchesGlob, context.includes, sourceTest(filters, context)];
    const files = tests.reduce((kept, test) => (test ? kept.filter(({ path }) => test(path)) : kept), snapshot.files);
    if (files.length > 0) sets.push({ ...folder, files });
    isNarrowed ||= context.includes !== undefined;
  }
  await reportIgnored(job, workspace, folders, { glob: filters.glob, isEmpty: sets.length === 0 });
  if (sets.length === 0) explainEmptiness(job, filters, isNarrowed);
  return sets;
}

function underTest(under: string | undefined): ((path: string) => boolean) | undefined {
  return under ? (path) => isInside(under, path) : undefined;
}

function sourceTest(
  { source = "all" }: Filters,
  { isDocument }: ProjectContext,
): ((path: string) => boolean) | undefined {
  if (source === "all") return undefined;
  const isDocs = (path: string): boolean => roleOf(path) === "docs" || isProse(path) || (isDocument?.(path) ?? false);
  return (path) => isDocs(path) === (source === "docs");
}

function explainEmptiness(job: Job, { path_prefix, glob, source }: Filters, isNarrowed: boolean): void {
  const named = Object.entries({ path_prefix, glob, source: source === "all" ? undefined : source });
  const given = named.flatMap(([name, value]) => (value === undefined ? [] : [`${name} ${quoted(value)}`]));
  if (isNarrowed) given.push(`the sources in ${CONTEXT_FILE}`);
  if (given.length > 0) job.omit(`No file matches ${given.join(" and ")}, so nothing was searched.`);
}

export function isInScope(sets: readonly ListedFileSet[], project: Project, path: string): boolean {
  return sets.some((set) => set.project.path === project.path && fileAt(set.files, path));
}

/** Names a file across projects. */
export function fileKey({ project, path }: { project: Project; path: string }): string {
  return joinRelative(project.path, path);
}
