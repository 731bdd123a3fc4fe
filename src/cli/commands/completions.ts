import { LensError } from "../../base/errors.ts";
import { registeredTools } from "../../tools/catalog.ts";
import type { Project } from "../../workspace/project.ts";
import { groupsOf } from "../../workspace/registry.ts";
import { type Command, EXIT } from "../command.ts";
import { COMPLETION_SCRIPTS, complete } from "../completion.ts";

const SHELLS = Object.keys(COMPLETION_SCRIPTS);

export const command: Command = {
  args: {
    SHELL: { type: "positional", valueHint: SHELLS.join("|"), description: "The shell to print a script for" },
    complete: { type: "boolean", description: "Used by the scripts: print candidates for the words after --" },
  },
  variadic: true,
  examples: ["completions bash > ~/.local/share/bash-completion/completions/project-lens", "completions fish | source"],
  async run({ flags, positionals, out, openWorkspace }) {
    if (!flags.complete) {
      const [shell = ""] = positionals;
      if (!SHELLS.includes(shell)) throw new LensError(`Name a shell: ${SHELLS.join(", ")}.`);
      out.text(COMPLETION_SCRIPTS[shell] as string);
      return EXIT.found;
    }
    const open = (): ReturnType<typeof openWorkspace> =>
      openWorkspace({ roots: positionals.slice(0, -1).filter((_, index) => positionals[index - 1] === "--root") });
    const projects = async (): Promise<Project[]> => {
      const workspace = await open();
      return workspace.registry.all(workspace.newJob());
    };
    const candidates = await complete(positionals, {
      projects: async () => (await projects()).map(({ label }) => label),
      groups: async () => groupsOf(await projects()),
      tools: async () => registeredTools((await open()).config).map(({ name }) => name),
    });
    for (const candidate of candidates) out.line(candidate);
    return candidates.length > 0 ? EXIT.found : EXIT.nothingFound;
  },
};
