import { counted } from "../../base/text.ts";
import { drawDiagram } from "../../graph/deps/diagram.ts";
import { endpoints } from "../../tools/endpoints.ts";
import { diagramFlag, formatOf } from "../diagram-flag.ts";
import { joinRows, toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: endpoints,
  positionals: ["query"],
  flags: diagramFlag,
  examples: [
    'endpoints "GET /owners/7"',
    "endpoints -p shop --kind message",
    "endpoints --view unmatched",
    "endpoints --format mermaid",
  ],
  prepare(args, flags) {
    if (formatOf(flags)) args.view = "services";
  },
  join: joinRows,
  found: ({ total }) => total > 0,
  async present({ fields, rows, unresolved }, { out, flags }) {
    const format = formatOf(flags);
    const arrows = rows.map(([from, to, kind]) => ({ arrow: { from, to, label: kind, isDashed: kind === "message" } }));
    if (format) for (const line of drawDiagram(arrows, format)) out.line(line);
    else out.table(fields, rows);
    if (unresolved > 0) out.note(`${counted(unresolved, "request")} with an unknown URL`);
  },
});
