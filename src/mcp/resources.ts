import { ProtocolError, ProtocolErrorCode, type Resource, type Server } from "@modelcontextprotocol/server";
import { LensError } from "../base/errors.ts";
import { registeredTool } from "../tools/catalog.ts";
import { invoke } from "../tools/framework/invoke.ts";
import { MAX_LIMIT } from "../tools/framework/parameters.ts";
import { notes } from "../tools/notes.ts";
import type { Selections } from "../workspace/selections.ts";
import type { Calls } from "./calls.ts";

const PREFIX = "project-lens://memory/";
const MIME_TYPE = "text/markdown";

const TEMPLATE = { name: "memory", description: "What was saved to a project's memory", mimeType: MIME_TYPE };

function resourceOf(project: string): Resource {
  return { uri: PREFIX + encodeURIComponent(project), name: `${project} memory`, mimeType: MIME_TYPE };
}

function parseUri(uri: string): { project?: string; grant?: string } {
  const [project, grant] = uri.startsWith(PREFIX) ? uri.slice(PREFIX.length).split("?grant=") : [];
  try {
    return { project: project && decodeURIComponent(project), ...(grant && { grant }) };
  } catch {
    return {}; // A stray percent sign.
  }
}

/** Each project's memory as a resource. It is read through the `notes` tool, so access rules and masking hold. */
export function serveResources(server: Server, calls: Calls, connection?: Selections): void {
  const { workspace } = calls;
  // Some clients ask for these whatever we declare, and take an error for a broken server.
  const isServed = workspace.config.toolsets.includes(notes.toolset);
  const uriTemplate = `${PREFIX}{project}${workspace.config.access === "select" && !connection ? "{?grant}" : ""}`;
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: isServed ? [{ uriTemplate, ...TEMPLATE }] : [],
  }));

  server.setRequestHandler("resources/list", async ({ method }, { mcpReq }) => {
    if (!isServed) return { resources: [] };
    const projects = new Set<string>();
    const { text, ok } = await calls.admit(method, undefined, async () => {
      let cursor: string | undefined;
      do {
        const args = { kind: "memory", limit: MAX_LIMIT, cursor };
        const { data } = await invoke(notes, workspace, args, { signal: mcpReq.signal, connection });
        for (const [project] of "rows" in data ? data.rows : []) projects.add(project);
        cursor = data.next_cursor;
      } while (cursor);
      return [...projects].join("\n");
    });
    if (!ok) throw new ProtocolError(ProtocolErrorCode.InternalError, text);
    return { resources: [...projects].map(resourceOf) };
  });

  server.setRequestHandler("resources/read", async ({ method, params: { uri } }, { mcpReq }) => {
    const args = { ...parseUri(uri), kind: "memory", view: "full" };
    const { text, ok } = await calls.admit(method, args, async () => {
      if (!args.project) throw new LensError(`Resource not found. The form is ${uriTemplate}.`);
      const tool = registeredTool(workspace.config, notes.name);
      return (await invoke(tool, workspace, args, { signal: mcpReq.signal, connection })).text();
    });
    if (!ok) throw new ProtocolError(ProtocolErrorCode.InvalidParams, text, { uri });
    return { contents: [{ uri, mimeType: MIME_TYPE, text }] };
  });
}
