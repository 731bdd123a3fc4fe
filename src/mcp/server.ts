import { Server } from "@modelcontextprotocol/server";
import { version } from "../../package.json";
import type { Selections } from "../workspace/selections.ts";
import type { Calls } from "./calls.ts";
import { instructionsFor } from "./instructions.ts";
import { listed, toolsToList } from "./listing.ts";
import { serveResources } from "./resources.ts";

/**
 * The low-level server, since the SDK's own tool layer would validate arguments before we can coerce them.
 * `connection` holds a stdio client's selections; over HTTP there is none.
 */
export function createServer(calls: Calls, connection?: Selections): Server {
  const { config } = calls.workspace;
  const { isLean } = calls.options;
  const tools = toolsToList(config, isLean);
  const server = new Server(
    { name: "project-lens", version },
    { capabilities: { tools: {}, resources: {} }, instructions: instructionsFor(tools) },
  );
  const takesGrant = config.access === "select" && !connection;
  server.setRequestHandler("tools/list", () => ({ tools: tools.map((tool) => listed(tool, { isLean, takesGrant })) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    let progress = 0;
    const report = (): void => {
      const params = { progressToken, progress: ++progress, message: `Working for ${progress} s` };
      mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
    };
    const timer = progressToken === undefined ? undefined : setInterval(report, 1000);
    try {
      return await calls.run(params.name, params.arguments, mcpReq.signal, connection);
    } finally {
      clearInterval(timer);
    }
  });
  serveResources(server, calls, connection);
  return server;
}
