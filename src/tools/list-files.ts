import * as z from "zod";
import { pageOf } from "../base/paging.ts";
import { defineTool } from "./framework/define.ts";
import { cursor, glob, hidden, pathPrefix, project } from "./framework/parameters.ts";
import { cutOf } from "./framework/replies.ts";

const PAGE_SIZE = 500;

export const listFiles = defineTool({
  name: "list_files",
  toolset: "workspace",
  description: "A project's files, less ignored ones.",
  input: {
    project,
    glob,
    path_prefix: pathPrefix,
    depth: z.int().min(1).optional().describe("Fold deeper folders"),
    hidden,
    cursor,
  },
  lean: {},
  reference: `\`{project, count, truncated, files}\`, sorted, ${PAGE_SIZE} a page. Below \`depth\`, counted from \`path_prefix\`, a folder is one
entry with its number of files: \`src/ (214)\`.`,
  async run({ workspace, job }, { cursor, ...args }) {
    const [{ foldersOf, pathFilter }, { snapshotOf }] = await Promise.all([
      import("../files/path-filter.ts"),
      import("../files/snapshot.ts"),
    ]);
    const found = await workspace.registry.resolve(job, args.project);
    const under = foldersOf(job, workspace, [found], args)[0]?.under;
    const { files } = await snapshotOf(job, workspace, found, { hidden: args.hidden, under });
    const paths = files.map(({ path }) => path).filter(pathFilter(args.glob) ?? Boolean);
    const entries =
      args.depth === undefined ? paths : foldBelow(paths, args.depth + (under ? under.split("/").length : 0));
    const boundTo = { ...args, project: found.path };
    const page = pageOf(entries, { cursor, boundTo, maxItems: PAGE_SIZE, maxTokens: job.limits.listing_tokens });
    return {
      project: found.label,
      count: page.items.length,
      truncated: page.truncated,
      files: page.items,
      ...cutOf(page),
    };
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
