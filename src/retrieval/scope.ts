import type { Job } from "../base/job.ts";
import { isInside, joinRelative } from "../base/paths.ts";
import { counted, quoted } from "../base/text.ts";
import type { Entry } from "../files/file-tree.ts";
import { type FileSet, listFiles } from "../files/listing.ts";
import { type Area, areasOf, pathFilter } from "../files/path-filter.ts";
import { isProse, roleOf } from "../syntax/file-role.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { CONTEXT_FILE, contextOf, type ProjectContext } from "./project-context.ts";

export interface Filters {
  path_prefix?: string;
  glob?: string;
  source?: "all" | "code" | "docs";
}

/** The files of one project that a call is about. */
export interface Part extends Area {
  context: ProjectContext;
  files: readonly Entry[];
  /** Those of `files`. */
  paths: ReadonlySet<string>;
  /** All of the project's files. */
  listing: FileSet;
}

/** The parts that hold any file. When none does, the reply says which filter left nothing. */
export async function partsOf(
  job: Job,
  workspace: Workspace,
  projects: readonly Project[],
  filters: Filters,
): Promise<Part[]> {
  const matchesGlob = pathFilter(filters.glob);
  const parts: Part[] = [];
  let isNarrowed = false;
  const areas = areasOf(job, workspace, projects, filters);
  for (const [index, area] of areas.entries()) {
    // Searching what was listed needs its share of the call.
    if (index > 0 && job.isHalfSpent) {
      const rest = counted(areas.length - index, "more project");
      job.omit(`Time ran out before ${rest} could be listed. Call again, or name a project or a group.`);
      return parts;
    }
    const context = contextOf(job, workspace, area.project);
    const listing = await listFiles(job, workspace, area.project);
    const tests = [underTest(area.under), matchesGlob, context.includes, sourceTest(filters, context)];
    const files = tests.reduce((kept, test) => (test ? kept.filter(({ path }) => test(path)) : kept), listing.files);
    if (files.length > 0)
      parts.push({ ...area, context, files, paths: new Set(files.map(({ path }) => path)), listing });
    isNarrowed ||= context.includes !== undefined;
  }
  if (parts.length === 0) explainEmptiness(job, filters, isNarrowed);
  return parts;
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

export function isInScope(parts: readonly Part[], project: Project, path: string): boolean {
  return parts.some((part) => part.project.path === project.path && part.paths.has(path));
}

/** Names a file across projects. */
export function fileKey({ project, path }: { project: Project; path: string }): string {
  return joinRelative(project.path, path);
}
