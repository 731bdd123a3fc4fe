import { impact, summaryOf } from "../../tools/impact.ts";
import { joinRows, toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: impact,
  positionals: ["project", "relative_path"],
  examples: [
    "impact",
    "impact billing src/tax.ts",
    "impact billing --symbol Invoice.total",
    "impact --revision main...HEAD",
  ],
  join: joinRows,
  found: ({ total }) => total > 0,
  present(data, { out, isUnfinished }) {
    out.table(data.fields, data.rows);
    if (out.isTerminal && !isUnfinished) out.note(data.changed.length > 0 ? summaryOf(data) : "nothing has changed");
  },
});
