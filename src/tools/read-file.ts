import * as z from "zod";
import { defineTool } from "./framework/define.ts";
import { maxTokens, project, revision } from "./framework/parameters.ts";

const MAX_SYMBOLS = 20;

export const readFile = defineTool({
  name: "read_file",
  toolset: "workspace",
  description: "Read a file, some lines, or definitions by name.",
  input: {
    project: project.optional(),
    relative_path: z.string().optional().describe("Such as src/a.go or src/a.go:40-50"),
    offset: z.int().min(1).optional().describe("First line"),
    limit: z.int().min(1).optional().describe("Most lines"),
    symbol: z.string().optional().describe("Only this definition"),
    symbols: z
      .array(z.string())
      .max(MAX_SYMBOLS, `it may list ${MAX_SYMBOLS}`)
      .optional()
      .describe("Several definitions, or path:40-50"),
    revision,
    line_numbers: z.boolean().default(false).describe("Number lines"),
    max_tokens: maxTokens.default(10_000),
  },
  alwaysLoad: true,
  lean: { defaults: { line_numbers: true }, omits: ["line_numbers", "offset", "limit", "symbol"] },
  reference: `The text; with \`line_numbers\`, each line after its number and a tab. Text over the budget ends in a line that starts
\`[truncated\` and says how to go on. Hidden and ignored files can be read; secret, excluded and binary ones cannot. The path may
end in \`:40-50\`, or in \`:40\` to start there. Without \`project\` it is absolute, starts with its project, or is in only one.
\`symbol\` picks one definition, with its doc comment and decorators; \`offset\` is then still a line of the file, from which to go
on inside it. With no path, and for each of \`symbols\`, a line \`# project file:40-50 name\` comes first. An
entry of \`symbols\` may also be \`path:40-50\`, or a path with a slash. With \`revision\`, the
text is that of a commit.`,
  run: async ({ workspace, job }, args) => (await import("../symbols/read.ts")).read(job, workspace, args),
  render: (text) => text,
});
