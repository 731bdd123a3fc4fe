import * as z from "zod";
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
    max_tokens: maxTokens.default(10_000),
  },
  alwaysLoad: true,
  reference: `The text, with no line numbers. Text over the budget ends in a line that starts \`[truncated\` and says how to go on.
Hidden and ignored files can be read; secret, excluded and binary ones cannot.`,
  async run({ workspace, job }, { project, relative_path, offset, limit, max_tokens }) {
    const text = workspace.gate.readText(await workspace.registry.resolve(job, project), relative_path);
    return readLines(text, { offset, limit, maxTokens: max_tokens });
  },
  render: (text) => text,
});
