import { findProject } from "../../tools/find-project.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: findProject,
  positionals: ["query"],
  flags: { path: { type: "boolean", description: "Print only the best match's path, for cd" } },
  examples: ["find billing", "find 'billing api' --json", "find billing --path"],
  found: ({ matches }) => matches.length > 0,
  present({ query, matches }, { out, flags }) {
    const [best] = matches;
    if (!best)
      return out.isTerminal || flags.path ? out.note(`no project matches ${JSON.stringify(query)}`) : undefined;
    if (flags.path) return out.text(`${best.absolute_path ?? best.name}\n`);
    out.table(
      ["name", "group", "path"],
      matches.map(({ name, group, absolute_path }) => [name, group, absolute_path]),
    );
  },
});
