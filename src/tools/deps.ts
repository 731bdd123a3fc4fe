import * as z from "zod";
import { defineTool } from "./framework/define.ts";
import { cursor, limit, project } from "./framework/parameters.ts";
import { type List, listOf, renderRest } from "./framework/replies.ts";
import { renderLinkRows } from "./link-rows.ts";

type Row = [project: string, file: string, depth: number, via: string];

const VIEWS = [
  "imports",
  "importers",
  "path",
  "cluster",
  "entry_points",
  "orphans",
  "cycles",
  "projects",
  "packages",
] as const;
type View = (typeof VIEWS)[number];

const NOTHING: Record<View, string> = {
  imports: "It imports no file on this machine.",
  importers: "Nothing imports it.",
  path: "No chain of imports leads there.",
  cluster: "It has no links to other files.",
  entry_points: "No entry point found.",
  orphans: "No orphans.",
  cycles: "No import cycles.",
  projects: "No manifest requires a package that another project here publishes.",
  packages: "No package is installed in node_modules, a virtual environment or vendor.",
};

/** The view that the other arguments imply, when none is given. */
export function viewOf({ view, relative_path, to }: { view?: View; relative_path?: string; to?: string }): View {
  return view ?? (to !== undefined ? "path" : relative_path === undefined ? "projects" : "imports");
}

export const deps = defineTool({
  name: "deps",
  toolset: "code",
  description: "Import graph of files, which projects require which, or installed packages.",
  input: {
    project: project.optional(),
    relative_path: z.string().optional().describe("File or folder"),
    view: z.enum(VIEWS).optional().describe("Default: imports of a path, else projects"),
    to: z.string().optional().describe("End of the path"),
    depth: z.int().min(1).max(5).default(1).describe("Steps"),
    limit: limit.optional(),
    cursor,
  },
  reference: `A list of \`project, file, depth, via\`. \`imports\` adds \`external\`: the modules that are not on this machine. In
\`projects\`, a row is a manifest and \`via\` is what it requires. In \`packages\`, \`project\` is an installed package's address,
\`file\` the manifest that requires it, and \`via\` its version. See [Dependencies and impact](dependencies.md).`,
  async run({ workspace, job }, args): Promise<List<Row> & { external?: string[] }> {
    const { dependencies } = await import("../graph/deps/dependencies.ts");
    const found = await dependencies(job, workspace, { ...args, view: viewOf(args) });
    const rows = found.rows.map(({ file, depth, via }): Row => [file.project.label, file.path, depth, via]);
    const list = listOf(job, { fields: ["project", "file", "depth", "via"], rows }, args, (row) =>
      row.slice(args.view === "packages" ? 0 : 1).join(" "),
    );
    return { ...list, external: found.external };
  },
  render(list, args, isUnfinished) {
    const view = viewOf(args);
    const linkRows = list.rows.map(([project, file, depth, detail]) => ({
      project,
      group: view !== "cycles" && args.depth > 1 && depth > 0 ? `, depth ${depth}` : "",
      file,
      detail,
      subject: depth === 1 && view !== "cycles" ? args.relative_path : undefined,
    }));
    const found =
      view === "packages"
        ? list.rows.map(([address, , , version]) => `${address} ${version}`)
        : renderLinkRows(linkRows);
    const rows = list.total === 0 && !isUnfinished ? [NOTHING[view]] : found;
    return [...rows, ...renderRest(list), ...(list.external ? [`external: ${list.external.join(", ")}`] : [])].join(
      "\n",
    );
  },
});
