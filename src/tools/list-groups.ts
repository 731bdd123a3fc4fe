import { pageOf } from "../base/paging.ts";
import { groupsOf } from "../workspace/registry.ts";
import { defineTool } from "./framework/define.ts";
import { cursor } from "./framework/parameters.ts";
import { cutOf } from "./framework/replies.ts";

export const listGroups = defineTool({
  name: "list_groups",
  toolset: "workspace",
  description: "The folders that hold projects.",
  input: { cursor },
  reference: "`{groups}`: the direct parents of projects, sorted.",
  async run({ workspace, job }, { cursor }) {
    const groups = groupsOf(await workspace.registry.named(job));
    const page = pageOf(groups, { cursor, boundTo: "groups", maxTokens: job.limits.listing_tokens });
    return { groups: page.items, ...cutOf(page) };
  },
});
