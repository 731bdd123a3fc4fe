import type { Job } from "../../base/job.ts";
import { firstFew, splitLines } from "../../base/text.ts";
import { literalPattern } from "../../files/ripgrep/pattern.ts";
import { textIfUnchanged } from "../../index/hashed-file.ts";
import { languageOf } from "../../languages/index.ts";
import type { Mention } from "../../languages/shared/usage-form.ts";
import { searchText } from "../../search/text-search.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Link, Tracing } from "./link.ts";
import type { Match } from "./reach.ts";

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

/** In files that did not wholly parse, names the lines that hold the name where the parser saw none. */
export async function reportUnparsed({ job }: Tracing, matches: readonly Match[]): Promise<void> {
  const places = new Set<string>();
  for (const { file, name } of matches.filter((match) => match.file.usage.isIncomplete)) {
    const { project, path } = file;
    const text = textIfUnchanged(job, project, { path, hash: file.modules.index.fileAt(path)?.hash ?? "" });
    if (text === undefined) places.add(path);
    const seen = new Set([
      ...file.mentionsOf(name).map((id) => (file.expr(id) as Mention)[2]),
      ...file.named(name).map(({ line }) => line),
    ]);
    const word = new RegExp(String.raw`(?<![\p{L}\p{N}_])${RegExp.escape(name)}(?![\p{L}\p{N}_])`, "u");
    const marks = languageOf(path)?.grammar?.comments.line ?? [];
    // PHP's attributes start as its comments do.
    const isComment = (line: string): boolean => marks.some((mark) => line.trimStart().startsWith(`${mark} `));
    for (const [at, line] of splitLines(text ?? "").entries())
      if (!seen.has(at + 1) && line.includes(name) && word.test(line) && !isComment(line))
        places.add(`${path}:${at + 1}`);
    await job.yieldIfDue();
  }
  if (places.size > 0) job.omit(`Only partly parsed, so a use may be missing: ${firstFew([...places].sort())}.`);
}
