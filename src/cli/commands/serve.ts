import { type Command, EXIT, portOf } from "../command.ts";

const DEFAULT_PORT = 7900;

export const command: Command = {
  args: {
    ROOTS: { type: "positional", required: false, description: "Folders of repositories" },
    port: { type: "string", valueHint: "n", default: String(DEFAULT_PORT), description: "0 takes a free one" },
  },
  variadic: true,
  examples: ["serve", "serve ~/code --port 8000"],
  async run({ flags, positionals, out, servers, openWorkspace }) {
    const port = portOf(flags, DEFAULT_PORT);
    await servers.explorer(await openWorkspace({ roots: positionals, isServer: true }), port, (address) => {
      if (out.isTerminal) out.line("The explorer is at ", [address, "cyan"], ["  (Ctrl+C stops it)", "dim"]);
      else out.line(address);
      out.flush();
    });
    return EXIT.found;
  },
};
