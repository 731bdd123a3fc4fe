import { clip, compareCodePoints } from "../base/text.ts";
import { searchText } from "../search/text-search.ts";
import { roleOf } from "../syntax/file-role.ts";
import { type Request, type Section, tally, topRows } from "./section.ts";
import type { Subject } from "./subject.ts";

/** The tags that mark a to-do, most urgent first. */
const TAGS = ["FIXME", "BUG", "HACK", "XXX", "TODO"];
const TAG = `\\b(${TAGS.join("|")})\\b`;
const LEADER = String.raw`(?:(?<!:)//|/\*|\{-|<!--|"""|(?:^|\s)(?:#|--|;|%)|^\s*\*)`;
/** A tag that opens a line or a comment, or that stands later in a comment with a colon or an owner after it. */
const MARKED = new RegExp(
  String.raw`(?:^|${LEADER})[\s/*!#@\[-]*${TAG}(?![-./]\w|\(\)|\s*=)|${LEADER}.*?\s${TAG}(?=:|\([^)])`,
);
const TEXT_LENGTH = 140;
const DEFAULT_ROWS = 25;

export async function todos(subject: Subject, { limit = DEFAULT_ROWS }: Request): Promise<Section[]> {
  const { job, workspace, project, under } = subject;
  const { files, truncated } = await searchText(job, workspace, {
    query: TAG,
    sets: [{ project, under: under || undefined, hidden: true }],
    filter: (path) => roleOf(subject.local(path)) !== "vendored",
    limit: job.limits.todo_lines,
  });
  if (truncated) job.omit(`Only ${job.limits.todo_lines} tagged lines were read; give relative_path.`);
  const found = files
    .flatMap(({ path, lines }) =>
      lines.flatMap(([line, excerpt]) => {
        const match = MARKED.exec(excerpt);
        if (!match) return [];
        const rest = excerpt.slice(match.index + match[0].length).replace(/^[\s:\]-]+|\s*(?:\*\/|-->|""")\s*$/g, "");
        return [{ path, line, tag: (match[1] ?? match[2]) as string, text: clip(rest, TEXT_LENGTH) }];
      }),
    )
    .sort((a, b) => TAGS.indexOf(a.tag) - TAGS.indexOf(b.tag) || compareCodePoints(a.path, b.path) || a.line - b.line);
  const rows = found.map(({ path, line, tag, text }) => [path, line, tag, text]);
  const tags = { name: "tags", fields: ["tag", "count"], rows: tally(found, ({ tag }) => tag) };
  return [tags, ...topRows(job, limit, [{ name: "todos", fields: ["file", "line", "tag", "text"], rows }])];
}
