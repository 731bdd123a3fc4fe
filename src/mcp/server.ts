import { type Tool as ListedTool, Server } from "@modelcontextprotocol/server";
import { version } from "../../package.json";
import { registeredTools } from "../tools/catalog.ts";
import type { Tool } from "../tools/framework/define.ts";
import type { Selections } from "../workspace/selections.ts";
import type { Calls } from "./calls.ts";
import { instructionsFor } from "./instructions.ts";
import { serveResources } from "./resources.ts";

const GRANT = { type: "string", description: "From access select" };

function listed({ name, description, inputSchema, writes, alwaysLoad }: Tool, takesGrant: boolean): ListedTool {
  return {
    name,
    description,
    inputSchema: takesGrant ? { ...inputSchema, properties: { ...inputSchema.properties, grant: GRANT } } : inputSchema,
    annotations: writes ? { readOnlyHint: false, destructiveHint: writes === "replaces" } : { readOnlyHint: true },
    ...(alwaysLoad && { _meta: { "anthropic/alwaysLoad": true } }),
  };
}

/**
 * The low-level server, since the SDK's own tool layer would validate arguments before we can coerce them.
 * `connection` holds a stdio client's selections; over HTTP there is none.
 */
export function createServer(calls: Calls, connection?: Selections): Server {
  const { config } = calls.workspace;
  const tools = registeredTools(config);
  const server = new Server(
    { name: "project-lens", version },
    { capabilities: { tools: {}, resources: {} }, instructions: instructionsFor(tools) },
  );
  const takesGrant = config.access === "select" && !connection;
  server.setRequestHandler("tools/list", () => ({ tools: tools.map((tool) => listed(tool, takesGrant)) }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
    calls.run(params.name, params.arguments, mcpReq.signal, connection),
  );
  serveResources(server, calls, connection);
  return server;
}
