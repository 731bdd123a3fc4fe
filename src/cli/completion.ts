import type { ArgDef } from "citty";
import { COMMANDS } from "./catalog.ts";
import { COMMON_ARGS } from "./flags.ts";

/**
 * Each script asks the executable for candidates, one a line, so it never goes stale. None passes them through the
 * shell's expansions: a project's name is whatever somebody called a folder.
 */
export const COMPLETION_SCRIPTS: Record<string, string> = {
  bash: `_project_lens() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$(printf %q "$candidate")")
  done < <(project-lens completions --complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _project_lens project-lens
`,
  zsh: `#compdef project-lens
_project_lens() {
  local -a candidates
  candidates=(\${(f)"$(project-lens completions --complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a candidates || _files
}
if [[ $funcstack[1] == _project[-_]lens ]]; then _project_lens; else compdef _project_lens project-lens; fi
`,
  fish: `function __project_lens_complete
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  project-lens completions --complete -- $words[2..] "$current" 2>/dev/null
  or __fish_complete_path "$current"
end
complete -c project-lens -f -a '(__project_lens_complete)'
`,
};

export interface Names {
  projects(): Promise<string[]>;
  groups(): Promise<string[]>;
  tools(): Promise<string[]>;
}

/** The completions of the last word in `words`, which is a command line without the program's name. */
export async function complete(words: string[], names: Names): Promise<string[]> {
  const typed = words.at(-1) ?? "";
  const candidates = await candidatesFor(words, names);
  return candidates.filter(
    (candidate) => candidate.startsWith(typed.replace(/\\(.)/g, "$1")) && !/\p{Cc}/u.test(candidate),
  );
}

async function candidatesFor([name = "", ...rest]: string[], names: Names): Promise<string[]> {
  if (rest.length === 0) return Object.keys(COMMANDS);
  if (!Object.hasOwn(COMMANDS, name)) return [];
  const definitions = Object.entries<ArgDef>({ ...(await COMMANDS[name]?.load())?.command.args, ...COMMON_ARGS });
  const flags = definitions.filter(([, { type }]) => type !== "positional");
  const valueFlag = (word?: string): [string, ArgDef] | undefined =>
    flags.find(
      ([flag, arg]) => arg.type !== "boolean" && (word === `--${flag}` || ("alias" in arg && word === `-${arg.alias}`)),
    );

  const awaited = valueFlag(rest.at(-2));
  if (awaited) return valuesFor(awaited, names);
  if (rest.at(-1)?.startsWith("-")) return flags.map(([flag]) => `--${flag}`);
  const before = rest.slice(0, -1);
  const filled = before.filter((word, index) => !word.startsWith("-") && !valueFlag(before[index - 1])).length;
  const given = before.map((word) => valueFlag(word)?.[0]);
  const open = definitions.filter(([arg, { type }]) => type === "positional" && !given.includes(arg.toLowerCase()));
  const next = open[filled];
  if (!next) return [];
  // A positional that is also a flag takes its choices from the flag's definition.
  const twin = flags.find(([flag]) => flag === next[0].toLowerCase());
  return name === "find" || name === "info" ? names.projects() : valuesFor(twin ?? next, names);
}

function valuesFor([name, { valueHint }]: [string, ArgDef], names: Names): Promise<string[]> | string[] {
  const kind = name.toLowerCase();
  if (kind === "project") return names.projects();
  if (kind === "group") return names.groups();
  if (kind === "tool") return names.tools();
  return valueHint?.includes("|") ? valueHint.split("|") : [];
}
