import type { Job } from "../base/job.ts";
import { compareCodePoints } from "../base/text.ts";
import { scanFiles } from "../files/scan.ts";
import type { SkipReason } from "../index/content.ts";
import type { IndexView } from "../index/index-view.ts";
import { wordHashes } from "../index/words.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { fileCouldDefine } from "./mentions.ts";
import { exactPatterns } from "./name-patterns.ts";
import type { NameQuery } from "./name-query.ts";

export interface Gap {
  project: Project;
  path: string;
  reason: SkipReason | "only partly parsed";
}

const FILES_NAMED = 3;
/** This many skipped files are read to see whether they only use the name; the rest are taken to matter. */
const FILES_READ = 20;

/** Names the skipped and partly parsed files that may hide a definition of the name. */
export async function reportGaps(
  job: Job,
  workspace: Workspace,
  mentioning: readonly Gap[],
  { query, isExact }: { query: NameQuery; isExact: boolean },
): Promise<void> {
  // Macros leave errors in much C code, so those are worth a word only when the definition was not found.
  const suspects = mentioning.filter(({ reason }) => !isExact || reason !== "only partly parsed");
  const { large = [], other = [] } = Object.groupBy(suspects, ({ reason }) =>
    reason === "too large" ? "large" : "other",
  );
  const matters = ({ project, path, reason }: Gap, index: number): boolean =>
    reason === "only partly parsed" || index >= FILES_READ || fileCouldDefine(job, project, path, query);
  const gaps = [...other.filter(matters), ...(await foundByRipgrep(job, workspace, large, query))];
  if (gaps.length === 0) return;
  const named = gaps
    .map(({ project, path, reason }) => `${project.label}: ${path} (${reason})`)
    .sort(compareCodePoints);
  const more = gaps.length > FILES_NAMED ? ` and ${gaps.length - FILES_NAMED} more` : "";
  job.omit(`It may be defined in what was skipped: ${named.slice(0, FILES_NAMED).join(", ")}${more}. Try search.`);
}

export function gapsMentioning(view: IndexView, query: NameQuery): Gap[] {
  const hashes = wordHashes(query.surestWord);
  const gaps: Gap[] = [];
  view.forEach((path, content) => {
    const { skipped, hasErrors, language } = content.summary;
    if (!(skipped || hasErrors) || language === "text" || !content.mayMention(hashes)) return;
    gaps.push({ project: view.project, path, reason: skipped ?? "only partly parsed" });
  });
  return gaps;
}

/** The index does not know the words of a file that was too large to read. */
async function foundByRipgrep(job: Job, workspace: Workspace, gaps: Gap[], query: NameQuery): Promise<Gap[]> {
  const found: Gap[] = [];
  if (gaps.length === 0) return found;
  const paths = new Set(gaps.map(({ path }) => path));
  await scanFiles(job, workspace, {
    ...exactPatterns(query),
    sets: [...new Set(gaps.map(({ project }) => project))].map((project) => ({ project })),
    filter: ({ path }) => paths.has(path),
    maxPerFile: 1,
    onFile: (file) => found.push(...gaps.filter(({ project, path }) => project === file.project && path === file.path)),
  });
  return found;
}
