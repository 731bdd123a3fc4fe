import * as z from "zod";
import { defineTool } from "./framework/define.ts";
import { project, relativePath } from "./framework/parameters.ts";

export const writeFile = defineTool({
  name: "write_file",
  toolset: "workspace",
  description: "Create or replace a file in a project.",
  input: { project, relative_path: relativePath, content: z.string().describe("The whole text") },
  keepsEmpty: ["content"],
  writes: "replaces",
  reference: `\`{project, relative_path, bytes_written}\`. Registered only with \`allow_writes\`. The write is atomic and makes missing
folders. A file that it replaces keeps its mode, encoding and line ends. It refuses to put \`[REDACTED]\` over a token.`,
  isEnabled: (config) => config.allowWrites,
  async run({ workspace, job }, { project, relative_path, content }) {
    const { writeProjectFile } = await import("../workspace/writing.ts");
    const found = await workspace.registry.resolve(job, project);
    return {
      project: found.label,
      relative_path,
      bytes_written: writeProjectFile(workspace, found, relative_path, content),
    };
  },
});
