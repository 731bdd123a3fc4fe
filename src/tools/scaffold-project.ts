import * as z from "zod";
import { defineTool } from "./framework/define.ts";
import { group } from "./framework/parameters.ts";

const GITIGNORE = ["node_modules/", "dist/", "__pycache__/", ".venv/", "*.log", ".env*", ".DS_Store", ""].join("\n");

export const scaffoldProject = defineTool({
  name: "scaffold_project",
  toolset: "workspace",
  description: "Create an empty git repository in an existing group.",
  input: {
    group,
    name: z.string().describe("Folder name"),
    readme: z.boolean().default(false).describe("Add README.md"),
    gitignore: z.boolean().default(false).describe("Add .gitignore"),
  },
  writes: "adds",
  reference: `\`{created, group, name}\`, where \`created\` is the absolute path. Registered only with \`allow_writes\`. Each segment
matches \`[A-Za-z0-9._-]+\`. The repository has no commit, and resolves at once.`,
  isEnabled: (config) => config.allowWrites && config.access === "all",
  async run({ workspace }, { group, name, readme, gitignore }) {
    const { scaffoldRepository } = await import("../workspace/scaffold.ts");
    const files = { ...(readme && { "README.md": `# ${name}\n` }), ...(gitignore && { ".gitignore": GITIGNORE }) };
    return { created: scaffoldRepository(workspace, { group, name, files }), group, name };
  },
});
