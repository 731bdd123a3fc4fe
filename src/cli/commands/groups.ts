import { listGroups } from "../../tools/list-groups.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: listGroups,
  examples: ["groups", "groups --root ~/code --json"],
  join: (data, next) => ({ ...next, groups: [...data.groups, ...next.groups] }),
  found: ({ groups }) => groups.length > 0,
  present({ groups }, { out }) {
    for (const group of groups) out.line(group);
  },
});
