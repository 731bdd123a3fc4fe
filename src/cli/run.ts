// The command line. `runCli` is the entry point: it picks a command from catalog.ts, parses its flags and runs it. Most
// commands are a tool wrapped by tool-command.ts, and they print through output.ts.

import { isatty } from "node:tty";
import { LensError } from "../base/errors.ts";
import { tryStat } from "../base/files.ts";
import { expandUserPath } from "../base/paths.ts";
import { didYouMean } from "../base/similarity.ts";
import { quoted } from "../base/text.ts";
import { messageOf } from "../tools/framework/invoke.ts";
import { type ConfigRequest, loadConfig } from "../workspace/config.ts";
import { Workspace } from "../workspace/workspace.ts";
import { COMMANDS, type CommandEntry } from "./catalog.ts";
import { EXIT, type Servers, valuesOf } from "./command.ts";
import { parseCommandLine } from "./flags.ts";
import { Output, PipeClosed } from "./output.ts";

/** Runs a command line, and returns its exit code. */
export async function runCli(argv: string[], servers: Servers): Promise<number> {
  const out = new Output();
  try {
    const { name, rest } = chooseCommand(argv);
    const exitCode = await runCommand(name, rest, out, servers);
    out.flush();
    return exitCode;
  } catch (error) {
    if (error instanceof PipeClosed) return EXIT.found;
    out.fail(messageOf(error));
    return EXIT.error;
  }
}

/** How many words a flag that may precede the command takes up; 0 for any other word. */
function leadingFlagLength(word: string | undefined): number {
  if (word === "--root" || word === "--toolsets") return 2;
  return word === "--json" || word === "--lean" || /^--(root|toolsets)=/.test(word ?? "") ? 1 : 0;
}

/** Splits a command line into the command's name and its arguments. Without a name, the general help is shown. */
function chooseCommand(argv: string[]): { name?: string; rest: string[] } {
  let position = 0;
  while (leadingFlagLength(argv[position]) > 0) position += leadingFlagLength(argv[position]);
  const word = argv[position];
  if (word === undefined) return isatty(0) ? { rest: [] } : { name: "mcp", rest: argv };
  if (Object.hasOwn(COMMANDS, word)) return { name: word, rest: argv.toSpliced(position, 1) };
  if (["help", "--help", "-h"].includes(word)) {
    const topic = argv[position + 1];
    return topic && Object.hasOwn(COMMANDS, topic) ? { name: topic, rest: ["--help"] } : { rest: [] };
  }
  // Whatever looks like a path goes to the server, which says what is wrong with it.
  if (/[\\/]/.test(word) || tryStat(expandUserPath(word))) return { name: "mcp", rest: argv };
  throw new LensError(
    `Unknown command ${quoted(word)}, and a directory of that name does not exist.${didYouMean(word, Object.keys(COMMANDS))} See project-lens --help.`,
  );
}

async function runCommand(name: string | undefined, rest: string[], out: Output, servers: Servers): Promise<number> {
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
