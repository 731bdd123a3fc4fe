import { dependencies } from "../../graph/deps/dependencies.ts";
import { drawDiagram } from "../../graph/deps/diagram.ts";
import { deps, viewOf } from "../../tools/deps.ts";
import { diagramFlag, formatOf } from "../diagram-flag.ts";
import { joinRows, toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: deps,
  positionals: ["project", "relative_path"],
  flags: diagramFlag,
  examples: [
    "deps --format mermaid",
    "deps billing src/tax.ts --view importers --depth 2",
    "deps billing src/main.ts --to src/db",
    "deps -p . --view cycles",
  ],
  prepare: (_args, flags) => void formatOf(flags),
  join: joinRows,
  found: ({ total }) => total > 0,
  async present({ fields, rows, external }, { out, args, flags, workspace }) {
    const format = formatOf(flags);
    if (format) {
      const found = await dependencies(workspace.newJob(), workspace, { ...args, view: viewOf(args) });
      for (const line of drawDiagram(found.rows, format)) out.line(line);
      return;
    }
    out.table(fields, rows);
    if (external) out.note(`external: ${external.join(", ")}`);
  },
});
