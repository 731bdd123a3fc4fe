// The command line. `runCli` is the entry point: it picks a command from catalog.ts, parses its flags and runs it. Most
// commands are a tool wrapped by tool-command.ts, and they print through output.ts.

import { isatty } from "node:tty";
import { LensError } from "../base/errors.ts";
import { tryStat } from "../base/files.ts";
import { restartWithSmallerHeap } from "../base/heap.ts";
import { expandUserPath } from "../base/paths.ts";
import { didYouMean } from "../base/similarity.ts";
import { quoted } from "../base/text.ts";
import { COMMANDS } from "./catalog.ts";
import { EXIT, type Servers } from "./command.ts";
import { Output, PipeClosed } from "./output.ts";

const LONG_RUNNING = ["mcp", "serve", "index", "watch"];

/** Runs a command line, and returns its exit code. */
export async function runCli(argv: string[], servers: Servers): Promise<number> {
  const out = new Output();
  try {
    const { name, rest } = chooseCommand(argv);
    if (LONG_RUNNING.includes(name as string)) restartWithSmallerHeap(argv);
    // Loaded only now, so that a restart repeats little.
    const { runCommand } = await import("./run-command.ts");
    const exitCode = await runCommand(name, rest, out, servers);
    out.flush();
    return exitCode;
  } catch (error) {
    if (error instanceof PipeClosed) return EXIT.found;
    out.fail((await import("../tools/framework/invoke.ts")).messageOf(error));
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
