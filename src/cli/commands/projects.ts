import type { Cell } from "../../tools/framework/replies.ts";
import { listProjects } from "../../tools/list-projects.ts";
import { valuesOf } from "../command.ts";
import { joinRows, toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: listProjects,
  flags: { dirty: { type: "boolean", description: "Only projects with uncommitted changes or unpushed commits" } },
  examples: ["projects", "projects --dirty", "projects -g shop --include branch,stack,last_commit"],
  prepare(args, flags) {
    if (flags.dirty) args.include = [...valuesOf(flags, "include"), "branch", "is_clean", "ahead_behind"];
  },
  join: joinRows,
  needsAllPages: (flags) => flags.dirty === true,
  refine(data, flags) {
    if (!flags.dirty) return data;
    const [isClean, aheadBehind] = [data.fields.indexOf("is_clean"), data.fields.indexOf("ahead_behind")];
    const isUnfinished = (row: Cell[]): boolean =>
      row[isClean] === false || ((row[aheadBehind] as number[] | null)?.[0] ?? 0) > 0;
    return { ...data, rows: data.rows.filter(isUnfinished) };
  },
  found: ({ rows }) => rows.length > 0,
  present: ({ fields, rows }, { out }) => out.table(fields, rows),
});
