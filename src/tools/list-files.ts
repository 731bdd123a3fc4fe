import * as z from "zod";
import { LensError } from "../base/errors.ts";
import { pageOf } from "../base/paging.ts";
import { counted } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import { defineTool } from "./framework/define.ts";
import { cursor, glob, hidden, ignored, pathPrefix, selector } from "./framework/parameters.ts";
import { type Cut, cutOf, type List, listOf, renderRest } from "./framework/replies.ts";

type Row = [project: string, file: string];
type OwnFiles = { project: string; count: number; truncated: boolean; files: string[] } & Cut;

const PAGE_SIZE = 500;

export const listFiles = defineTool({
  name: "list_files",
  toolset: "workspace",
  description: "Files, less ignored ones. Give one of project, group, scope.",
  input: {
    ...selector,
    glob,
    path_prefix: pathPrefix,
    depth: z.int().min(1).optional().describe("Fold deeper folders"),
    hidden,
    ignored,
    cursor,
  },
  lean: {
    description: "Files, in every project unless one is named.",
    omits: ["scope", "group", "ignored"],
    prepare(args) {
      if (!args.project && !args.group) args.scope ??= "all";
    },
  },
  reference: `For a \`project\`, \`{project, count, truncated, files}\`, sorted, ${PAGE_SIZE} a page. For a \`group\` or \`scope\`, a list of
\`project, file\`. Below \`depth\`, counted from \`path_prefix\`, a folder is one entry with its number of files: \`src/ (214)\`.`,
  async run({ workspace, job }, { cursor, ...args }): Promise<OwnFiles | List<Row>> {
    if ([args.project, args.group, args.scope].every((given) => given === undefined))
      throw new LensError('The parameter `"project"` is required, unless `group` or `scope` is given.');
    const [{ fileSetsIn, reportIgnored, reportSecrets }, { pathFilter }, { filesOf, pathsOf }] = await Promise.all([
      import("../files/narrowing.ts"),
      import("../files/path-filter.ts"),
      import("../files/snapshot.ts"),
    ]);
    const projects = await workspace.registry.select(job, args);
    const sets = fileSetsIn(job, workspace, projects, args);
    const fitsGlob = pathFilter(args.glob) ?? Boolean;
    const rows: Row[] = [];
    for (const set of sets) {
      const paths = pathsOf(await filesOf(job, workspace, set)).filter(fitsGlob);
      const depth = args.depth && args.depth + (set.under ? set.under.split("/").length : 0);
      for (const entry of depth ? foldBelow(paths, depth) : paths) rows.push([set.project.label, entry]);
      await job.yieldIfDue();
    }
    await reportIgnored(job, workspace, sets, { glob: args.glob, isEmpty: rows.length === 0 });
    if (rows.length === 0 && !sets[0]?.hidden) {
      let dotted = 0;
      for (const set of sets)
        dotted += pathsOf(await filesOf(job, workspace, { ...set, hidden: true })).filter(fitsGlob).length;
      if (dotted > 0) job.omit(`${counted(dotted, "dot-file fits", "dot-files fit")}; \`hidden: true\` lists them.`);
    }
    if (rows.length === 0) await reportSecrets(job, workspace, sets, fitsGlob);
    if (args.project === undefined)
      return listOf(job, { fields: ["project", "file"], rows }, { ...args, cursor }, ([, file]) => file);
    const [found] = projects as [Project];
    const boundTo = { ...args, project: found.path };
    const entries = rows.map(([, entry]) => entry);
    const page = pageOf(entries, { cursor, boundTo, maxItems: PAGE_SIZE, maxTokens: job.limits.listing_tokens });
    return {
      project: found.label,
      count: page.items.length,
      truncated: page.truncated,
      files: page.items,
      ...cutOf(page),
    };
  },
  render(data, _args, isUnfinished) {
    if (!("rows" in data)) return undefined;
    const lines = data.rows.flatMap(([project, file], at) =>
      project === data.rows[at - 1]?.[0] ? [file] : [`# ${project}`, file],
    );
    return [...lines, ...renderRest(data)].join("\n") || (isUnfinished ? "" : "No files.");
  },
});

function foldBelow(paths: string[], depth: number): string[] {
  const shownAs = (path: string): string => {
    const segments = path.split("/");
    return segments.length > depth ? `${segments.slice(0, depth).join("/")}/` : path;
  };
  return [...Map.groupBy(paths, shownAs)].map(([entry, members]) =>
    entry.endsWith("/") ? `${entry} (${members.length})` : entry,
  );
}
