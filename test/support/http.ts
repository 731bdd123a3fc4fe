import { StreamableHTTPClientTransport as ModernTransport } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { clientOf, environment, executable, toolCaller } from "./lens.ts";

/** Starts `project-lens mcp --http` on a free loopback port. Hold it with `await using`. */
export async function startHttp(args, options = {}) {
  const child = Bun.spawn([executable(), "mcp", "--http", "--port=0", ...args], {
    env: environment(options),
    stderr: "pipe",
  });
  const { value } = await child.stdout.getReader().read();
  if (!value) throw new Error(await child.stderr.text());
  const url = new URL(Buffer.from(value).toString().trim());
  const stop = () => {
    child.kill();
    return child.exited;
  };
  return {
    url,
    child,
    stop,
    [Symbol.asyncDispose]: stop,
    async connect(era = "2025", token = options.env?.PROJECT_LENS_HTTP_TOKEN) {
      const settings = { requestInit: { headers: token ? { Authorization: `Bearer ${token}` } : {} } };
      const client = clientOf(era);
      await client.connect(new (era === "2025" ? LegacyTransport : ModernTransport)(url, settings));
      return toolCaller(client);
    },
  };
}
