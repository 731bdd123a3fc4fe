import { status } from "../../tools/status.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: status,
  positionals: ["project"],
  examples: ["status", "status billing"],
  present({ sections }, { out }) {
    for (const [index, { name, fields, rows }] of sections.filter(({ rows }) => rows.length > 0).entries()) {
      if (index > 0) out.line();
      out.line([`# ${name}`, "bold"]);
      out.table(fields, rows);
    }
  },
});
