import * as z from "zod";
import { pageOf } from "../base/paging.ts";
import { compareCodePoints } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import { groupsOf } from "../workspace/registry.ts";
import { type Call, defineTool } from "./framework/define.ts";
import { cursor } from "./framework/parameters.ts";
import { cutOf } from "./framework/replies.ts";

export type GroupMap = Record<string, number | string[] | Record<string, string[]>>;

/** A group with its count; or a project, with its folders at depth 3. */
type Item = [group: string, countOrName: number | string, folders?: string[]];

export const mapWorkspace = defineTool({
  name: "map_workspace",
  toolset: "workspace",
  description: "All repositories on this machine, by group.",
  input: {
    max_depth: z.int().min(1).max(3).default(2).describe("1 counts, 2 names, 3 top folders"),
    cursor,
  },
  reference: `\`{roots, total_groups, total_projects, map}\`. \`map\` is keyed by group, with \`(root)\` for the top. Depth 1:
\`{"shop/api":2}\`. Depth 2: \`{"shop/api":["cart","tax"]}\`. Depth 3: \`{"shop/api":{"cart":["docs","src"],"tax":[]}}\`.
Namesakes from different roots are shown by key.`,
  async run(call, { max_depth, cursor }) {
    const { workspace, job } = call;
    const projects = await (max_depth === 3 ? workspace.registry.all(job) : workspace.registry.named(job));
    const page = pageOf(await itemsOf(call, projects, max_depth), {
      cursor,
      boundTo: max_depth,
      maxTokens: job.limits.listing_tokens,
      shown: (item) => JSON.stringify(max_depth === 1 ? item : item.slice(1)),
    });
    return {
      roots: workspace.config.roots.flatMap(({ path }) => workspace.shownPath(path) ?? []),
      total_groups: groupsOf(projects).length,
      total_projects: projects.length,
      map: mapOf(page.items, max_depth),
      ...cutOf(page),
    };
  },
});

async function itemsOf({ workspace, job }: Call, projects: Project[], depth: number): Promise<Item[]> {
  const groups = [...Map.groupBy(projects, ({ group }) => group)].sort(([a], [b]) => compareCodePoints(a, b));
  if (depth === 1) return groups.map(([group, members]) => [group, members.length]);
  const files = depth === 3 ? await import("../files/snapshot.ts") : undefined;
  const items: Item[] = [];
  for (const [group, members] of groups) {
    const namesakes = Map.groupBy(members, ({ name }) => name);
    for (const project of members) {
      const name = namesakes.get(project.name)?.length === 1 ? project.name : project.key;
      const listing = (await files?.snapshotOf(job, workspace, project, { maxDepth: 1 }))?.listing;
      items.push(listing ? [group, name, listing.folders.toSorted(compareCodePoints)] : [group, name]);
      await job.yieldIfDue();
    }
  }
  return items;
}

function mapOf(items: Item[], depth: number): GroupMap {
  const shapeOf = (members: Item[]): GroupMap[string] => {
    if (depth === 1) return members[0]?.[1] as number;
    if (depth === 2) return members.map(([, name]) => name as string);
    return Object.fromEntries(members.map(([, name, folders]) => [name, folders ?? []]));
  };
  return Object.fromEntries(
    [...Map.groupBy(items, ([group]) => group)].map(([group, members]) => [group, shapeOf(members)]),
  );
}
