import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { LensError } from "../../base/errors.ts";
import { tryStat } from "../../base/files.ts";
import { isWithin, relativeTo } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { byFile, linesOfRows, numberedLines, type Result, type TextRow } from "../../tools/search/render.ts";
import { search } from "../../tools/search.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { printHits } from "../hits.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: search,
  positionals: ["query", "path_prefix"],
  flags: {
    "files-with-matches": { type: "boolean", alias: "l", description: "Print only the files that match" },
    count: { type: "boolean", alias: "c", description: "Print each file with its number of matching lines" },
  },
  examples: [
    "search RetryPolicy",
    "search -lw RetryPolicy .",
    "search 'fn \\w+_retry' -g shop --glob '*.rs'",
    "search -F -i 'todo(' -p . -C 2",
    "search -- --force",
  ],
  async settle(args, flags, workspace) {
    if (flags["files-with-matches"] || flags.count) args.format = "files";
    else if (args.body && !flags.format) args.format = "text";
    if (args.path_prefix !== undefined && !flags["path-prefix"] && !args.project && !args.group && !args.scope)
      Object.assign(args, await selectorAt(workspace, String(args.path_prefix)));
    if (!args.project && !args.group) args.scope ??= "all";
  },
  join: (data, next) => ("rows" in data && "rows" in next ? { ...next, rows: [...data.rows, ...next.rows] } : next),
  staysPaged: (data) => "fields" in data && data.fields.includes("line"),
  found: (data) => ("rows" in data ? data.rows : data.results).length > 0,
  async present(data, view) {
    const { out, args, flags } = view;
    const hitsIn = ({ project, file, lines }: Result) =>
      numberedLines(lines, args.context_lines).map((line) => ({ project, file, ...line }));
    if ("results" in data) {
      await printHits(view, data.results.flatMap(hitsIn));
      if (data.truncated) out.note(`stopped at ${data.hits_returned} lines; raise --limit or narrow the search`);
    } else if (args.format === "text") {
      const hits = byFile(data.rows as TextRow[]).flatMap((rows) => {
        const [project, file] = rows[0] as TextRow;
        return linesOfRows(rows, args.context_lines, data.bodies).map((hit) => {
          const symbol = rows.find(([, , line]) => line === hit.line)?.[3];
          return { project, file, ...hit, text: symbol ? `${hit.text}  [in ${symbol}]` : hit.text };
        });
      });
      await printHits(view, hits);
    } else if (args.format === "count") out.table(data.fields, data.rows);
    else {
      for (const [project, file, hits] of data.rows)
        out.line(await view.pathOf(String(project), String(file)), flags["files-with-matches"] ? "" : `:${hits}`);
    }
  },
});

/** What a path on the command line selects, as it would for grep: part of a project, or the projects in a folder. */
async function selectorAt(workspace: Workspace, typed: string): Promise<Record<string, unknown>> {
  const stats = tryStat(resolve(typed));
  if (!stats)
    throw new LensError(`Unexpected argument ${quoted(typed)}: it is no path; quote an argument that has spaces.`);
  // The name of a file may be a link, which the gate must check.
  const path = stats.isDirectory() ? realpathSync(typed) : join(realpathSync(dirname(resolve(typed))), basename(typed));
  const job = workspace.newJob();
  const all = await workspace.registry.all(job);
  const below = all.filter((project) => isWithin(path, project.path) && project.path !== path);
  if (below.length === 0 || all.some((project) => project.path === path)) {
    const project = await workspace.registry.resolve(job, stats.isDirectory() ? path : dirname(path));
    return { project: project.path, path_prefix: relativeTo(project.path, path) || undefined };
  }
  const { root } = below[0] as (typeof below)[number];
  if (below.length === all.length) return { scope: "all", path_prefix: undefined };
  if (root.path !== path && isWithin(root.path, path))
    return { group: relativeTo(root.path, path), path_prefix: undefined };
  throw new LensError(`${quoted(typed)} holds only some of the roots; search it with --root ${typed}.`);
}
