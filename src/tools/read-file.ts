import * as z from "zod";
import { LensError } from "../base/errors.ts";
import { readLines } from "../base/line-window.ts";
import { defineTool } from "./framework/define.ts";
import { maxTokens, project, relativePath } from "./framework/parameters.ts";

export const readFile = defineTool({
  name: "read_file",
  toolset: "workspace",
  description: "Read a file, or part of one, in any project.",
  input: {
    project,
    relative_path: relativePath,
    offset: z.int().min(1).optional().describe("First line"),
    limit: z.int().min(1).optional().describe("Most lines"),
    symbol: z.string().optional().describe("Only this definition"),
    max_tokens: maxTokens.default(10_000),
  },
  alwaysLoad: true,
  lean: {},
  reference: `The text, with no line numbers. Text over the budget ends in a line that starts \`[truncated\` and says how to go on.
Hidden and ignored files can be read; secret, excluded and binary ones cannot. \`symbol\` picks one definition, with its doc
comment and decorators; \`offset\` is then still a line of the file, from which to go on inside it.`,
  async run({ workspace, job }, { relative_path, symbol, offset, limit, max_tokens: maxTokens, ...args }) {
    const project = await workspace.registry.resolve(job, args.project);
    if (symbol === undefined)
      return readLines(workspace.gate.readText(project, relative_path), { offset, limit, maxTokens });
    const { linesOfSymbol, parseFile } = await import("../symbols/in-file.ts");
    const file = await parseFile(job, workspace, project, relative_path);
    const { start, end } = linesOfSymbol(project, file, symbol);
    const first = Math.max(start, offset ?? start);
    if (first > end) throw new LensError(`Invalid "offset" ${first}: the symbol is at lines ${start}-${end}.`);
    return readLines(file.text, { offset: first, limit: Math.min(limit ?? Infinity, end - first + 1), maxTokens });
  },
  render: (text) => text,
});
