import { checkBearerToken, Refusal, readBody } from "../base/http-guards.ts";
import { quoted } from "../base/text.ts";
import { registeredTools } from "../tools/catalog.ts";
import type { Tool } from "../tools/framework/define.ts";
import { invoke, messageOf } from "../tools/framework/invoke.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { explorerViews } from "./views.ts";
import { EXPLORER, WORDING_HEADER } from "./wording.ts";

/** Notes live outside every repository. No other tool that writes is offered, whatever the config allows. */
function isOffered(tool: Tool): boolean {
  return tool.writes === undefined || tool.name === "save_note";
}

/** `POST /api/<tool>`: the body is the tool's arguments, and the reply its data. */
export class Api {
  private readonly routes: Map<string, Tool>;

  constructor(
    private readonly workspace: Workspace,
    private readonly token: string,
    capture: URL | undefined,
  ) {
    const offered = registeredTools(workspace.config).filter(isOffered);
    this.routes = new Map([...offered, ...explorerViews(offered, capture)].map((tool) => [tool.name, tool]));
  }

  async respond(request: Request, name: string): Promise<Response> {
    checkBearerToken(request, this.token);
    const tool = this.routes.get(name);
    if (!tool) {
      throw new Refusal(404, `Tool ${quoted(name)} not found. There are: ${[...this.routes.keys()].join(", ")}.`);
    }
    if (request.method !== "POST") throw new Refusal(405, "Tools are called with POST.", { Allow: "POST" });
    const args = parseBody(await readBody(request, this.workspace.config.limits.request_bytes));
    try {
      const wording = request.headers.has(WORDING_HEADER) ? EXPLORER : undefined;
      const { data, partial } = await invoke(tool, this.workspace, args, { signal: request.signal, wording });
      return Response.json(typeof data === "object" && partial.length > 0 ? { ...data, partial } : data);
    } catch (error) {
      throw new Refusal(400, messageOf(error));
    }
  }
}

function parseBody(body: string): unknown {
  try {
    return body.trim() === "" ? {} : JSON.parse(body);
  } catch {
    throw new Refusal(400, 'The body is not valid JSON; send the arguments as an object, as in {"query":"x"}.');
  }
}
