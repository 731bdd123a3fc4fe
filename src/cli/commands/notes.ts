import { LensError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import type { Command } from "../command.ts";
import { COMMON_ARGS } from "../flags.ts";
import { conventionsAction, digestAction } from "./notes/learning.ts";
import { exportAction, importAction, relinkAction } from "./notes/moving.ts";
import { readAction } from "./notes/read.ts";
import { saveAction } from "./notes/save.ts";

const ACTIONS: Record<string, Command> = {
  list: readAction,
  save: saveAction,
  digest: digestAction,
  conventions: conventionsAction,
  export: exportAction,
  import: importAction,
  relink: relinkAction,
};

const isPositional = ({ type }: { type?: string }): boolean => type === "positional";
const allFlags = Object.values(ACTIONS).flatMap(({ args }) =>
  Object.entries(args).filter(([, arg]) => !isPositional(arg)),
);

export const command: Command = {
  args: {
    ACTION: {
      type: "positional",
      required: false,
      description: `${Object.keys(ACTIONS).join(", ")}; list is the default`,
    },
    // When two actions share a flag, the first action's description is used.
    ...Object.fromEntries([...allFlags, ...allFlags.toReversed()]),
  },
  variadic: true,
  examples: Object.values(ACTIONS).flatMap(({ examples }) => examples),
  run(invocation) {
    const [word = "", ...rest] = invocation.positionals;
    const [name, positionals] = Object.hasOwn(ACTIONS, word) ? [word, rest] : ["list", invocation.positionals];
    const action = ACTIONS[name] as Command;
    const help = "See project-lens notes --help.";
    const foreign = Object.keys(invocation.flags).find((flag) => !(flag in action.args || flag in COMMON_ARGS));
    if (foreign) throw new LensError(`--${foreign} does not go with "notes ${name}". ${help}`);
    const extra = positionals[Object.values(action.args).filter(isPositional).length];
    if (extra !== undefined) {
      throw new LensError(`Unexpected argument ${quoted(extra)}; quote an argument that has spaces. ${help}`);
    }
    return action.run({ ...invocation, positionals });
  },
};
