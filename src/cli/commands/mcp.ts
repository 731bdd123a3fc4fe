import { LensError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { TOOLSETS, type Toolset } from "../../workspace/config-file.ts";
import { type Command, EXIT, type Flags, type HttpOptions, portOf, type ServeOptions, valuesOf } from "../command.ts";

const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = 7901;
const HTTP_FLAGS = ["host", "port", "allow-host", "allow-origin"];

export const command: Command = {
  args: {
    ROOTS: { type: "positional", required: false, description: "Folders of repositories" },
    toolsets: { type: "string", valueHint: "a,b", description: `Serve only these: ${TOOLSETS.join(", ")}` },
    lean: { type: "boolean", description: "List only the tools that an agent needs, with defaults that suit one" },
    audit: { type: "boolean", description: "Log each call as a JSON line on stderr, without content" },
    http: { type: "boolean", description: "Serve Streamable HTTP in place of stdio" },
    host: {
      type: "string",
      valueHint: "address",
      default: DEFAULT_HOST,
      description: "Any but loopback needs PROJECT_LENS_HTTP_TOKEN",
    },
    port: { type: "string", valueHint: "n", default: String(DEFAULT_PORT), description: "0 takes a free one" },
    "allow-host": {
      type: "string",
      valueHint: "name",
      description: "A name that clients reach it by; may be repeated",
    },
    "allow-origin": { type: "string", valueHint: "url", description: "An Origin header to accept; may be repeated" },
  },
  variadic: true,
  examples: [
    "mcp ~/code ~/work",
    "mcp --lean",
    "mcp --toolsets workspace,git",
    "mcp /srv/code --http --host 0.0.0.0 --allow-host lens.example.com --audit",
  ],
  async run({ flags, positionals, out, servers, openWorkspace }) {
    const stray = HTTP_FLAGS.find((flag) => flags[flag] && !flags.http);
    if (stray) throw new LensError(`--${stray} goes with --http; add that, or drop it.`);
    const toolsets = flags.toolsets
      ? valuesOf(flags, "toolsets").flatMap((list) => list.split(",").map(toolsetNamed))
      : undefined;
    const workspace = await openWorkspace({
      roots: positionals,
      toolsets,
      fallBackOnCwd: false,
      servesModel: true,
      isServer: true,
    });
    const options = { audit: flags.audit === true, isLean: flags.lean === true };
    const onListening = (url: string): void => {
      out.line(url);
      out.flush();
    };
    await (flags.http
      ? servers.http(workspace, { ...addressOf(flags), ...options, onListening })
      : servers.stdio(workspace, options));
    return EXIT.found;
  },
};

function addressOf(flags: Flags): Omit<HttpOptions, keyof ServeOptions | "onListening"> {
  return {
    host:
      valuesOf(flags, "host")
        .at(-1)
        ?.replace(/^\[(.*)\]$/, "$1") || DEFAULT_HOST,
    port: portOf(flags, DEFAULT_PORT),
    allowedHosts: valuesOf(flags, "allow-host").map((host) => host.toLowerCase().replace(/:\d+$/, "")),
    allowedOrigins: valuesOf(flags, "allow-origin").map((origin) => origin.toLowerCase().replace(/\/$/, "")),
  };
}

function toolsetNamed(name: string): Toolset {
  const toolset = TOOLSETS.find((known) => known === name.trim());
  if (!toolset) throw new LensError(`Unknown toolset ${quoted(name)}; choose from ${TOOLSETS.join(", ")}.`);
  return toolset;
}
