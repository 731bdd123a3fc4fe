import { parseArgs } from "node:util";
import type { ArgsDef } from "citty";
import { LensError } from "../base/errors.ts";
import { didYouMean } from "../base/similarity.ts";
import { quoted } from "../base/text.ts";
import { type Command, type Flags, valuesOf } from "./command.ts";

export const COMMON_ARGS = {
  root: { type: "string", valueHint: "dir", description: "A folder of repositories; may be repeated" },
  help: { type: "boolean", alias: "h", description: "Show this help" },
} satisfies ArgsDef;

/** A tool's parameter may be spelled as the tool spells it, `--path_prefix`, and a limit as git and head spell it, `-5`. */
function respelled(word: string, hasLimit: boolean): string {
  if (hasLimit && /^-\d+$/.test(word)) return `--limit=${word.slice(1)}`;
  return word.replace(/^--[a-z_]+/, (flag) => flag.replaceAll("_", "-"));
}

/**
 * Reads a command line by citty's definitions. citty's own parser keeps only the last of a repeated flag and
 * accepts unknown ones, so this calls the `parseArgs` that it wraps.
 */
export function parseCommandLine(
  name: string,
  command: Command,
  argv: string[],
): { flags: Flags; positionals: string[] } {
  const definitions = Object.entries({ ...command.args, ...COMMON_ARGS } as ArgsDef);
  const options = Object.fromEntries(
    definitions
      .filter(([, { type }]) => type !== "positional")
      .map(([flag, definition]) => {
        const short = "alias" in definition && typeof definition.alias === "string" ? { short: definition.alias } : {};
        return [flag, { type: definition.type === "boolean" ? ("boolean" as const) : ("string" as const), ...short }];
      }),
  );
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const args = argv.map((word, i) => (i < end ? respelled(word, "limit" in options) : word));
  const { tokens, positionals } = parseArgs({ args, options, allowPositionals: true, strict: false, tokens: true });
  const help = `See project-lens ${name} --help.`;
  const flags: Flags = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    if (!Object.hasOwn(options, token.name)) {
      const hint = didYouMean(
        token.rawName,
        Object.keys(options).map((flag) => `--${flag}`),
      );
      throw new LensError(
        `Unknown flag ${quoted(token.rawName)}.${hint || " Put -- before an argument that starts with a dash."} ${help}`,
      );
    }
    if (options[token.name]?.type === "boolean") {
      if (!["true", "false"].includes(token.value ?? "true"))
        throw new LensError(`${token.rawName} takes no value. ${help}`);
      flags[token.name] = token.value !== "false";
    } else {
      const value = token.inlineValue ? token.value : argv[token.index + 1];
      if (value === undefined) throw new LensError(`${token.rawName} needs a value. ${help}`);
      flags[token.name] = [...valuesOf(flags, token.name), value];
    }
  }
  const extra = positionals[definitions.filter(([, { type }]) => type === "positional").length];
  if (extra !== undefined && !command.variadic) {
    throw new LensError(`Unexpected argument ${quoted(extra)}; quote an argument that has spaces. ${help}`);
  }
  return { flags, positionals };
}
