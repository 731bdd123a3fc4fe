import * as z from "zod";
import { makeCursor, readCursor } from "../base/paging.ts";
import { estimateTokens } from "../base/tokens.ts";
import { keyFilesOf, stackOf } from "../workspace/manifests.ts";
import type { Project } from "../workspace/project.ts";
import { inGroup } from "../workspace/registry.ts";
import { type Call, defineTool } from "./framework/define.ts";
import { cursor, group } from "./framework/parameters.ts";
import { type Cell, cutOf } from "./framework/replies.ts";
import type { VcsFacts } from "./framework/vcs-facts.ts";

const EXTRAS = ["branch", "is_clean", "stack", "remote", "ahead_behind", "last_commit"] as const;
type Extra = (typeof EXTRAS)[number];
type Field = "name" | "group" | "absolute_path" | "vcs_type" | Extra;

export const listProjects = defineTool({
  name: "list_projects",
  toolset: "workspace",
  description: "Projects as rows. One call shows what is dirty or unpushed everywhere.",
  input: {
    group: group.optional(),
    include: z.array(z.enum(EXTRAS)).optional().describe("Columns to add"),
    cursor,
  },
  keepsEmpty: ["include"],
  lean: {},
  reference: `\`{fields, rows}\`, sorted by key, ignoring case. The columns are \`name\` and \`group\`; \`absolute_path\` only when
\`include\` is omitted; \`vcs_type\` when \`branch\` or \`is_clean\` is asked for; then what was asked for, in the order above.
\`ahead_behind\` is \`[ahead, behind]\`, or \`null\` with no upstream. \`last_commit\` is \`[sha, date, subject]\`.`,
  async run(call, { group, include, cursor }) {
    const { workspace, job } = call;
    const projects = inGroup(
      await (include?.length ? workspace.registry.all(job) : workspace.registry.named(job)),
      group,
    );
    const fields = fieldsFor(include);
    // Rows are read only as far as the page goes, so the cursor is bound to the projects and not to their live state.
    const binding = JSON.stringify([fields, projects.map(({ path }) => path)]);
    const start = readCursor(cursor, binding);
    const { VcsFacts } = await import("./framework/vcs-facts.ts");
    const rows: Cell[][] = [];
    let tokens = 0;
    for (const project of projects.slice(start)) {
      // A row that was begun with little time left would come out unknown; the next page has time for it.
      if (job.isHalfSpent && rows.length > 0) break;
      const row = await rowOf(call, project, fields, new VcsFacts(call, project));
      tokens += estimateTokens(JSON.stringify(row));
      if (tokens > job.limits.listing_tokens && rows.length > 0) break;
      rows.push(row);
      await job.yieldIfDue();
    }
    const [end, total] = [start + rows.length, projects.length];
    return { fields, rows, ...cutOf({ truncated: end < total, total, next_cursor: makeCursor(end, binding) }) };
  },
});

function fieldsFor(include: Extra[] | undefined): Field[] {
  if (include === undefined) return ["name", "group", "absolute_path"];
  const vcsType: Field[] = include.includes("branch") || include.includes("is_clean") ? ["vcs_type"] : [];
  return ["name", "group", ...vcsType, ...EXTRAS.filter((extra) => include.includes(extra))];
}

async function rowOf(call: Call, project: Project, fields: Field[], vcs: VcsFacts): Promise<Cell[]> {
  const row: Cell[] = [];
  for (const field of fields) {
    if (field === "name" || field === "group") row.push(project[field]);
    else if (field === "absolute_path") row.push(call.workspace.shownPath(project.path));
    else if (field === "vcs_type") row.push(project.vcs);
    else if (field === "stack") row.push(stackOf(keyFilesOf(call.job, call.workspace.gate, project)));
    else row.push(await vcs[field]());
  }
  return row;
}
