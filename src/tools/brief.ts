import * as z from "zod";
import { SHORT_SHA_LENGTH } from "../git/storage/format.ts";
import { headingOf } from "../retrieval/heading.ts";
import { defineTool } from "./framework/define.ts";
import { maxTokens, project } from "./framework/parameters.ts";
import { type Cell, type Report, renderReport } from "./framework/replies.ts";

const MAX_HINTS = 20;

export const brief = defineTool({
  name: "brief",
  toolset: "code",
  description: "Context to start a task: the code, its neighbours, tests, commits and notes.",
  input: {
    task: z.string().describe("What you are to do"),
    project,
    hints: z.array(z.string()).max(MAX_HINTS).optional().describe("Files or symbols"),
    max_tokens: maxTokens.default(4000),
  },
  reference: `A report with the sections \`snippets\`, \`notes\`, \`skeletons\`, \`tests\` and \`commits\`. Each row starts with its source. What
did not fit is counted in \`partial\`. See [Retrieval](retrieval.md#brief).`,
  async run({ workspace, job }, { hints = [], ...args }): Promise<Report> {
    const { makeBrief } = await import("../retrieval/brief/brief.ts");
    const project = await workspace.registry.resolve(job, args.project);
    return { sections: await makeBrief(job, workspace, { ...args, project, hints }) };
  },
  render: renderBrief,
});

/** Source is shown as it is, under its place; the other sections are tables. */
const LAYOUTS: Record<string, (row: Cell[]) => string> = {
  snippets(row) {
    const [file, start, end, symbol, text, wholeStart, wholeEnd] = row as [
      string,
      number,
      number,
      string | null,
      string,
      number | null,
      number,
    ];
    return `${headingOf(file, [start, end], symbol, wholeStart === null ? null : [wholeStart, wholeEnd])}\n${text}`;
  },
  skeletons: ([file, relation, text]) => `${file} (${relation})\n${text}`,
  commits: ([sha, date, file, subject]) =>
    `${String(sha).slice(0, SHORT_SHA_LENGTH)} ${String(date).split("T")[0]} ${file}: ${subject}`,
};

export function renderBrief({ sections }: Report): string {
  const shown = sections.flatMap((section) => {
    const layout = LAYOUTS[section.name];
    if (section.rows.length === 0) return [];
    return layout ? [`# ${section.name}`, ...section.rows.map(layout)] : [renderReport({ sections: [section] })];
  });
  return shown.join("\n") || "Nothing to show. Try other words, hints, or a larger max_tokens.";
}
