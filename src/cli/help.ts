import { renderUsage } from "citty";
import { version } from "../../package.json";
import { COMMANDS } from "./catalog.ts";
import type { Command } from "./command.ts";
import { COMMON_ARGS } from "./flags.ts";

const PROGRAM = { name: "project-lens", version, description: "Map and search every repository on this machine" };

const GENERAL_EXAMPLES = [
  "mcp ~/code",
  "find billing --root ~/code",
  "search 'class \\w+Error' -g shop",
  "projects --dirty",
];

const FOOTNOTE = `Roots come from --root, else PROJECT_LENS_PATH, else the config file, else the repository you stand in.
Exit codes: 0 found, 1 nothing found, 2 error.`;

function withExamples(usage: string, examples: readonly string[]): string {
  const lines = examples.map((example) => `  project-lens ${example}`);
  return [usage.replace(/ +$/gm, "").trimEnd(), "", "\x1b[4m\x1b[1mEXAMPLES\x1b[22m\x1b[24m", "", ...lines].join("\n");
}

export async function generalHelp(): Promise<string> {
  const subCommands = Object.entries(COMMANDS).map(([name, { summary }]) => [name, { meta: { description: summary } }]);
  const usage = await renderUsage({ meta: PROGRAM, subCommands: Object.fromEntries(subCommands) });
  const brief = usage.replace(Object.keys(COMMANDS).join("|"), "<command> [OPTIONS]");
  return `${withExamples(brief, GENERAL_EXAMPLES)}\n\n${FOOTNOTE}`;
}

export async function commandHelp(name: string, { args, examples }: Command): Promise<string> {
  const meta = { name, description: COMMANDS[name]?.summary };
  return withExamples(await renderUsage({ meta, args: { ...args, ...COMMON_ARGS } }, { meta: PROGRAM }), examples);
}
