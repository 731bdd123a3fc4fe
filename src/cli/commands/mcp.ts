import { LensError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { TOOLSETS, type Toolset } from "../../workspace/config-file.ts";
import { type Command, EXIT, valuesOf } from "../command.ts";

export const command: Command = {
  args: {
    ROOTS: { type: "positional", required: false, description: "Folders of repositories" },
    toolsets: { type: "string", valueHint: "a,b", description: `Serve only these: ${TOOLSETS.join(", ")}` },
  },
  variadic: true,
  examples: ["mcp ~/code ~/work", "mcp --toolsets workspace,git"],
  async run({ flags, positionals, servers, openWorkspace }) {
    const toolsets = flags.toolsets
      ? valuesOf(flags, "toolsets").flatMap((list) => list.split(",").map(toolsetNamed))
      : undefined;
    await servers.stdio(await openWorkspace({ roots: positionals, toolsets, fallBackOnCwd: false }));
    return EXIT.found;
  },
};

function toolsetNamed(name: string): Toolset {
  const toolset = TOOLSETS.find((known) => known === name.trim());
  if (!toolset) throw new LensError(`Unknown toolset ${quoted(name)}; choose from ${TOOLSETS.join(", ")}.`);
  return toolset;
}
