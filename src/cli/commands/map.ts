import { type GroupMap, mapWorkspace } from "../../tools/map-workspace.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: mapWorkspace,
  examples: ["map", "map --max-depth 3"],
  join(data, next) {
    const map = { ...data.map, ...next.map };
    // A group may be split between two pages.
    for (const [group, first] of Object.entries(data.map)) {
      const rest = next.map[group];
      if (Array.isArray(first) && Array.isArray(rest)) map[group] = [...first, ...rest];
      else if (typeof first === "object" && typeof rest === "object") map[group] = Object.assign({}, first, rest);
    }
    return { ...next, map };
  },
  found: ({ total_projects }) => total_projects > 0,
  present({ map }, { out }) {
    const groups = Object.entries(map).map(([group, members]) => ({ group, rows: rowsOf(members) }));
    if (!out.isTerminal)
      return out.table(
        undefined,
        groups.flatMap(({ group, rows }) => rows.map((row) => [group, ...row])),
      );
    for (const { group, rows } of groups) {
      out.line([group, "bold"]);
      out.table(
        undefined,
        rows.map(([name, ...rest]) => [`  ${name}`, ...rest]),
      );
    }
  },
});

function rowsOf(members: GroupMap[string]): string[][] {
  if (typeof members === "number") return [[String(members)]];
  if (Array.isArray(members)) return members.map((name) => [name]);
  return Object.entries(members).map(([name, folders]) => [name, folders.join(", ")]);
}
