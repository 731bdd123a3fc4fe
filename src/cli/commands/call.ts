import { LensError } from "../../base/errors.ts";
import { registeredTool } from "../../tools/catalog.ts";
import { invoke } from "../../tools/framework/invoke.ts";
import { type Command, EXIT } from "../command.ts";

export const command: Command = {
  args: {
    TOOL: { type: "positional", description: "The tool's name" },
    ARGUMENTS: { type: "positional", required: false, description: "A JSON object, or - to read one from stdin" },
    json: { type: "boolean", description: "Accepted for symmetry; the output is always JSON" },
  },
  examples: ["call list_groups", `call search '{"query":"TODO","scope":"all"}'`],
  async run({ positionals: [name, json = "{}"], out, openWorkspace }) {
    if (name === undefined) throw new LensError("Name a tool, as in: project-lens call list_groups");
    const args = parseJson(json === "-" ? await Bun.stdin.text() : json);
    const workspace = await openWorkspace({ servesModel: true });
    out.json((await invoke(registeredTool(workspace.config, name), workspace, args)).data);
    return EXIT.found;
  },
};

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new LensError(`The arguments are not valid JSON; quote them whole, as in '{"query":"x"}'.`);
  }
}
