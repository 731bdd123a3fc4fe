import { LensError } from "../../base/errors.ts";
import { TOPICS } from "../../insight/topics.ts";
import { defineTool } from "../../tools/framework/define.ts";
import type { Report } from "../../tools/framework/replies.ts";
import { insight } from "../../tools/insight.ts";
import { type Command, valuesOf } from "../command.ts";
import { printReport } from "../report.ts";
import { toolCommand } from "../tool-command.ts";

function commandFor(tool: typeof insight): Command {
  return toolCommand({
    tool,
    positionals: ["project", "topic", "relative_path"],
    flags: {
      "run-linter": { type: "boolean", description: "Run the config's linters, which may run the repository's code" },
      linter: { type: "string", valueHint: "name", description: "With --run-linter, only this one; may be repeated" },
    },
    examples: [
      "insight billing",
      "insight complexity src/tax",
      "insight billing activity --since 2w",
      "insight lint --run-linter",
    ],
    found: ({ sections }) => sections.some(({ rows }) => rows.length > 0),
    present: (report, { out }) => printReport(out, report),
  });
}

/**
 * A variant of the tool that runs linters instead of reading reports. It is in no catalog, so no client can call it.
 */
function withLinters(names: string[]): typeof insight {
  return defineTool({
    ...insight,
    input: { ...insight.input, topic: insight.input.topic.unwrap().default("lint") },
    async run({ workspace, job }, args): Promise<Report> {
      if (args.topic !== "lint") throw new LensError("--run-linter goes only with the topic lint.");
      const [{ Subject }, { lintSections }, { runLinters }] = await Promise.all([
        import("../../insight/subject.ts"),
        import("../../insight/reports/lint.ts"),
        import("../../insight/reports/run-linters.ts"),
      ]);
      const subject = await Subject.open(
        job,
        workspace,
        await workspace.registry.resolve(job, args.project),
        args.relative_path,
      );
      // The files are listed first, because the call's time may be over when the linters finish.
      await subject.layout();
      return { sections: await lintSections(subject, await runLinters(subject, names), args) };
    },
  });
}

const reading = commandFor(insight);

export const command: Command = {
  ...reading,
  run(invocation) {
    const { flags, positionals } = invocation;
    if (flags.linter && !flags["run-linter"]) throw new LensError("--linter goes only with --run-linter.");
    // If the first word is a topic, the project is the one in the current directory.
    const isImplied =
      !flags.project && Object.hasOwn(TOPICS, positionals[0] ?? "") && !Object.hasOwn(TOPICS, positionals[1] ?? "");
    const chosen = flags["run-linter"] ? commandFor(withLinters(valuesOf(flags, "linter"))) : reading;
    return chosen.run(isImplied ? { ...invocation, flags: { ...flags, project: ["."] } } : invocation);
  },
};
