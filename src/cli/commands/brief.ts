import { brief, renderBrief } from "../../tools/brief.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: brief,
  positionals: ["task", "project"],
  examples: ["brief 'retry failed webhooks' billing", "brief 'add a --quiet flag' --hints src/cli.ts --hints Logger"],
  found: ({ sections }) => sections.some(({ rows }) => rows.length > 0),
  present: (report, { out }) => out.text(`${renderBrief(report)}\n`),
});
