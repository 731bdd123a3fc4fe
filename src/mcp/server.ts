import { type CallToolResult, type Tool as ListedTool, Server } from "@modelcontextprotocol/server";
import { version } from "../../package.json";
import { registeredTool, registeredTools } from "../tools/catalog.ts";
import type { Tool } from "../tools/framework/define.ts";
import { invoke, messageOf } from "../tools/framework/invoke.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { instructionsFor } from "./instructions.ts";

function listed({ name, description, inputSchema, writes, alwaysLoad }: Tool): ListedTool {
  return {
    name,
    description,
    inputSchema: inputSchema as ListedTool["inputSchema"],
    annotations: writes ? { readOnlyHint: false, destructiveHint: writes === "replaces" } : { readOnlyHint: true },
    ...(alwaysLoad && { _meta: { "anthropic/alwaysLoad": true } }),
  };
}

/** The low-level server, since the SDK's own tool layer would validate arguments before we can coerce them. */
export function createServer(workspace: Workspace): Server {
  const tools = registeredTools(workspace.config);
  const server = new Server(
    { name: "project-lens", version },
    { capabilities: { tools: {}, resources: {} }, instructions: instructionsFor(tools) },
  );
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(listed) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }): Promise<CallToolResult> => {
    try {
      const reply = await invoke(
        registeredTool(workspace.config, params.name),
        workspace,
        params.arguments,
        mcpReq.signal,
      );
      return { content: [{ type: "text", text: reply.text() }] };
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  });
  // Some clients ask for these whatever we declare, and take an error for a broken server.
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  return server;
}
