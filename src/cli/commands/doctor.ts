import { diagnose, type Finding } from "../../setup/doctor.ts";
import { type Command, EXIT, valuesOf } from "../command.ts";

const STYLES = { ok: "green", warn: "yellow", fail: "red" } as const;

export const command: Command = {
  args: { json: { type: "boolean", description: "Print the findings as JSON" } },
  examples: ["doctor", "doctor --json"],
  async run({ flags, out }) {
    const checks: Finding[] = [];
    for await (const finding of diagnose(valuesOf(flags, "root"), process.env)) {
      checks.push(finding);
      if (flags.json) continue;
      out.line([finding.state.padEnd(6), STYLES[finding.state]], [finding.check.padEnd(16), "bold"], finding.detail);
      if (finding.fix) out.line(" ".repeat(22), `Fix: ${finding.fix}`);
      out.flush();
    }
    if (flags.json) out.json({ checks });
    return checks.some(({ state }) => state === "fail") ? EXIT.error : EXIT.found;
  },
};
