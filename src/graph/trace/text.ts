import type { Job } from "../../base/job.ts";
import { literalPattern } from "../../files/ripgrep/pattern.ts";
import { searchText } from "../../search/text-search.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Link } from "./link.ts";

const EDGE = String.raw`[^\w$]`;

/** The lines of any file that hold a whole word; with `isCall`, only where a `(` follows it. */
export async function wordMatches(
  job: Job,
  workspace: Workspace,
  projects: readonly Project[],
  word: string,
  isCall = false,
): Promise<Link[]> {
  const query = `(?:^|${EDGE})${literalPattern(word)}${isCall ? String.raw`\s*\(` : `(?:$|${EDGE})`}`;
  const sets = projects.map((project) => ({ project }));
  const { files, truncated } = await searchText(job, workspace, { query, sets, limit: job.limits.mention_lines });
  if (truncated)
    job.omit(
      `Only ${job.limits.mention_lines} of the lines that hold the word were looked at; search can narrow them by folder.`,
    );
  return files.flatMap(({ project, path, lines }) =>
    lines.map(([line]): Link => ({ project, path, line, confidence: "name" })),
  );
}
