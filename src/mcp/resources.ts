import { ProtocolError, ProtocolErrorCode, type Resource, type Server } from "@modelcontextprotocol/server";
import { quoted } from "../base/text.ts";
import { invoke } from "../tools/framework/invoke.ts";
import { MAX_LIMIT } from "../tools/framework/parameters.ts";
import { notes } from "../tools/notes.ts";
import type { Selections } from "../workspace/selections.ts";
import type { Calls } from "./calls.ts";

const PREFIX = "project-lens://memory/";
const MIME_TYPE = "text/markdown";

const TEMPLATE = {
  uriTemplate: `${PREFIX}{project}`,
  name: "memory",
  description: "What was saved to a project's memory",
  mimeType: MIME_TYPE,
};

function resourceOf(project: string): Resource {
  return { uri: PREFIX + encodeURIComponent(project), name: `${project} memory`, mimeType: MIME_TYPE };
}

function projectIn(uri: string): string | undefined {
  try {
    return uri.startsWith(PREFIX) ? decodeURIComponent(uri.slice(PREFIX.length)) : undefined;
  } catch {
    return undefined; // A stray percent sign.
  }
}

/** Each project's memory as a resource. It is read through the `notes` tool, so access rules, masking and the audit hold. */
export function serveResources(server: Server, calls: Calls, connection?: Selections): void {
  const { workspace } = calls;
  // Some clients ask for these whatever we declare, and take an error for a broken server.
  const isServed = workspace.config.toolsets.includes(notes.toolset);
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: isServed ? [TEMPLATE] : [] }));

  server.setRequestHandler("resources/list", async (_request, { mcpReq }) => {
    if (!isServed) return { resources: [] };
    const projects = new Set<string>();
    let cursor: string | undefined;
    do {
      const { data } = await invoke(
        notes,
        workspace,
        { kind: "memory", limit: MAX_LIMIT, cursor },
        mcpReq.signal,
        connection,
      );
      for (const [project] of "rows" in data ? data.rows : []) projects.add(project);
      cursor = data.next_cursor;
    } while (cursor);
    return { resources: [...projects].map(resourceOf) };
  });

  server.setRequestHandler("resources/read", async ({ params: { uri } }, { mcpReq }) => {
    const refusal = (message: string): Error => new ProtocolError(ProtocolErrorCode.InvalidParams, message, { uri });
    const project = projectIn(uri);
    if (!project) throw refusal(`Resource not found: ${quoted(uri)}. The form is ${TEMPLATE.uriTemplate}.`);
    const reply = await calls.run(notes.name, { project, kind: "memory", view: "full" }, mcpReq.signal, connection);
    const { text } = reply.content[0] as { text: string };
    if (reply.isError) throw refusal(text);
    return { contents: [{ uri, mimeType: MIME_TYPE, text }] };
  });
}
