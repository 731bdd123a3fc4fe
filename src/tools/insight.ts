import * as z from "zod";
import { LensError } from "../base/errors.ts";
import { TOPICS, type TopicName } from "../insight/topics.ts";
import { defineTool } from "./framework/define.ts";
import { limit, project, relativePath } from "./framework/parameters.ts";
import { type Report, renderReport } from "./framework/replies.ts";

export const insight = defineTool({
  name: "insight",
  toolset: "insight",
  description:
    "A project at a glance: purpose, layout, how to build and test; or one topic. Reads reports, runs nothing.",
  input: {
    project,
    topic: z
      .enum(Object.keys(TOPICS) as TopicName[])
      .default("overview")
      .describe("What to report"),
    relative_path: relativePath.optional().describe("Only this folder or file"),
    since: z.string().optional().describe("For activity: 30d or a date"),
    limit: limit.optional(),
  },
  reference: `A report, whose sections depend on the topic. \`limit\` is the most rows in each list; \`overview\` and
\`conventions\` do not use it. For \`coverage\` and \`lint\`, \`relative_path\` may also name the report. See [Insight](insight.md).`,
  async run({ workspace, job }, args): Promise<Report> {
    if (args.since !== undefined && args.topic !== "activity")
      throw new LensError('"since" goes only with topic "activity".');
    const [{ Subject }, topic] = await Promise.all([import("../insight/subject.ts"), TOPICS[args.topic]()]);
    const found = await workspace.registry.resolve(job, args.project);
    return { sections: await topic(await Subject.open(job, workspace, found, args.relative_path), args) };
  },
  render: ({ sections }) =>
    renderReport({ sections: sections.filter(({ rows }) => rows.length > 0) }) || "Nothing found.",
});
