// What a search did not look at, so that an empty answer never passes for a complete one.
import type { Job } from "../base/job.ts";
import { counted, firstFew } from "../base/text.ts";
import { isDotted } from "../files/narrowing.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { searchText, type TextQuery } from "./text-search.ts";

const MAX_DOT_FILE_LINES = 200;

/** Names the dot-files that the same search would match too. */
export async function reportDotFiles(job: Job, workspace: Workspace, query: TextQuery): Promise<void> {
  const sets = query.sets.filter(({ hidden }) => !hidden).map((set) => ({ ...set, hidden: true }));
  if (sets.length === 0 || job.overdue) return;
  const { files, truncated } = await searchText(job, workspace, {
    ...query,
    sets,
    filter: (path, project) => isDotted(path) && (query.filter?.(path, project) ?? true),
    contextLines: 0,
    limit: MAX_DOT_FILE_LINES,
    reportsBinary: false,
    isChecked: true,
  });
  if (files.length === 0) return;
  const places = files.map(({ project, path, lines }) => {
    const place = `${path}:${lines[0]?.[0]}`;
    return sets.length > 1 ? `${project.label} ${place}` : place;
  });
  const count = `${truncated ? "At least " : ""}${counted(files.length, "dot-file matches", "dot-files match")}`;
  job.omit(`${count} too: ${firstFew(places)}. \`search\` with \`hidden: true\` shows the lines.`);
}
