import { LensError } from "../../base/errors.ts";
import { tryLstat } from "../../base/files.ts";
import { counted } from "../../base/text.ts";
import { likelyRoots, writeConfig } from "../../setup/init.ts";
import { explicitRoots } from "../../workspace/config.ts";
import { configFilePath } from "../../workspace/locations.ts";
import { type Command, EXIT, valuesOf } from "../command.ts";

export const command: Command = {
  args: {
    ROOTS: { type: "positional", required: false, description: "Folders of repositories; found for you if left out" },
    force: { type: "boolean", description: "Replace an existing config, keeping a backup" },
  },
  variadic: true,
  examples: ["init", "init ~/code ~/work --force"],
  async run({ flags, positionals, out }) {
    const file = configFilePath(process.env);
    if (tryLstat(file) && !flags.force)
      throw new LensError(`${file} already exists; edit it, or pass --force to replace it.`);
    const given = explicitRoots([...positionals, ...valuesOf(flags, "root")], process.env);
    const found = given.length > 0 ? [] : await likelyRoots();
    if (given.length + found.length === 0) {
      throw new LensError(
        "No repositories were found in your home folder; name where they are: project-lens init <folder>",
      );
    }
    const backup = writeConfig(file, [...given, ...found.map(({ path }) => path)]);
    out.line(`Wrote ${file}${backup ? ` (the old one is ${backup})` : ""}, with these roots:`);
    for (const path of given) out.line("  ", [path, "cyan"]);
    for (const { path, projects } of found) out.line("  ", [path, "cyan"], `  ${counted(projects, "project")}`);
    out.line("Next: project-lens setup");
    return EXIT.found;
  },
};
