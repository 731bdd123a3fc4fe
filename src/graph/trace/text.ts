import type { Job } from "../../base/job.ts";
import { literalPattern } from "../../files/ripgrep/pattern.ts";
import { searchText } from "../../search/text-search.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Link } from "./link.ts";

/** The lines of any file that hold a whole word; with `isCall`, only where a `(` follows it. */
export async function wordMatches(
  job: Job,
  workspace: Workspace,
  projects: readonly Project[],
  word: string,
  { isCall, hidden }: { isCall?: boolean; hidden?: boolean } = {},
): Promise<Link[]> {
  if (word === "") return [];
  const query = isCall ? String.raw`(?:^|[^\w$])${literalPattern(word)}\s*\(` : literalPattern(word);
  const sets = projects.map((project) => ({ project, hidden }));
  const { files, truncated } = await searchText(job, workspace, {
    query,
    word: !isCall,
    sets,
    isChecked: true,
    limit: job.limits.mention_lines,
  });
  if (truncated)
    job.omit(
      `Only ${job.limits.mention_lines} of the lines that hold the word were looked at; search can narrow them by folder.`,
    );
  return files.flatMap(({ project, path, lines }) =>
    lines.map(([line]): Link => ({ project, path, line, confidence: "name" })),
  );
}
