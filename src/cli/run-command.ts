import { type ConfigRequest, loadConfig } from "../workspace/config.ts";
import { Workspace } from "../workspace/workspace.ts";
import { COMMANDS, type CommandEntry } from "./catalog.ts";
import { EXIT, type Servers, valuesOf } from "./command.ts";
import { parseCommandLine } from "./flags.ts";
import type { Output } from "./output.ts";

/** Parses a command's flags and runs it. Without a name, it shows the general help. */
export async function runCommand(
  name: string | undefined,
  rest: string[],
  out: Output,
  servers: Servers,
): Promise<number> {
  if (name === undefined) {
    out.styled(await (await import("./help.ts")).generalHelp());
    return EXIT.found;
  }
  const { command } = await (COMMANDS[name] as CommandEntry).load();
  const { flags, positionals } = parseCommandLine(name, command, rest);
  if (flags.help) {
    out.styled(await (await import("./help.ts")).commandHelp(name, command));
    return EXIT.found;
  }
  let workspace: Workspace | undefined;
  const openWorkspace = async (request: Partial<ConfigRequest> = {}): Promise<Workspace> => {
    const roots = [...(request.roots ?? []), ...valuesOf(flags, "root")];
    workspace = new Workspace(loadConfig({ fallBackOnCwd: true, ...request, roots }));
    const { languages } = workspace.config.settings;
    // Loading every language's record is an eighth of a quick command.
    if (Object.keys(languages).length > 0) (await import("../languages/index.ts")).assignLanguages(languages);
    for (const warning of workspace.config.warnings) out.note(`warning: ${warning}`);
    return workspace;
  };
  try {
    return await command.run({ flags, positionals, out, servers, openWorkspace });
  } finally {
    await workspace?.close();
  }
}
