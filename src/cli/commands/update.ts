import { version } from "../../../package.json";
import { findRelease, installRelease } from "../../setup/update.ts";
import { type Command, EXIT } from "../command.ts";

export const command: Command = {
  args: {
    check: { type: "boolean", description: "Only say whether there is a newer release" },
    force: { type: "boolean", description: "Install the release even if it is not newer" },
  },
  examples: ["update", "update --check"],
  async run({ flags, out }) {
    const release = await findRelease(process.env);
    if (!release.isWanted && !flags.force) out.line(`project-lens ${version} is up to date.`);
    else if (flags.check) out.line(`project-lens ${release.version} is available; this is ${version}.`);
    else
      out.line(`Updated ${await installRelease(release)} to ${release.version}. Restart your MCP clients to use it.`);
    return EXIT.found;
  },
};
