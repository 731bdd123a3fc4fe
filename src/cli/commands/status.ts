import { status } from "../../tools/status.ts";
import { printReport } from "../report.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: status,
  positionals: ["project"],
  examples: ["status", "status billing"],
  present: (report, { out }) => printReport(out, report),
});
