import { isIP } from "node:net";
import { hostname } from "node:os";
import { createMcpHandler, type McpHttpHandler } from "@modelcontextprotocol/server";
import { LensError } from "../base/errors.ts";
import { checkBearerToken, checkHost, checkOrigin, listen, Refusal, readBody } from "../base/http-guards.ts";
import { surviveStrayErrors, terminationSignal } from "../base/lifecycle.ts";
import { isLoopback } from "../base/network.ts";
import { messageOf } from "../tools/framework/invoke.ts";
import type { Config } from "../workspace/config.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Calls, type ServeOptions } from "./calls.ts";
import { Cancellations, SESSION_HEADER } from "./cancellations.ts";
import { dropNullArguments } from "./null-arguments.ts";
import { createServer } from "./server.ts";

export interface HttpOptions extends ServeOptions {
  host: string;
  port: number;
  /** Names that a proxy or tunnel puts in the Host header. */
  allowedHosts: string[];
  allowedOrigins: string[];
  onListening(url: string): void;
}

const MCP_PATHS = ["/mcp", "/"];
const HEALTH_PATHS = ["/health", "/healthz"];
const SERVER_ERROR = -32000;

/** Stateless Streamable HTTP for both protocol eras, until the process is told to stop. */
export async function serveOnHttp(workspace: Workspace, options: HttpOptions): Promise<void> {
  const { config } = workspace;
  if (!config.httpToken && !(isLoopback(options.host) && options.allowedHosts.length === 0)) {
    throw new LensError(
      "Serving beyond this machine needs a bearer token; set PROJECT_LENS_HTTP_TOKEN to a long random text.",
    );
  }
  if (/\s/.test(config.httpToken ?? ""))
    throw new LensError("PROJECT_LENS_HTTP_TOKEN holds a space, so no client could send it; remove it.");
  const calls = new Calls(workspace, options);
  const handler = createMcpHandler(() => createServer(calls), { maxRequestBodySize: config.limits.request_bytes });
  const endpoint = new Endpoint(config, options, handler);
  const server = listen(options.port, (request) => endpoint.respond(request), options.host);
  surviveStrayErrors();
  const stopped = terminationSignal();
  options.onListening(new URL("/mcp", server.url).href);
  await stopped;
  // New connections are refused from here on, while calls under way get to finish.
  await Promise.race([server.stop(), Bun.sleep(config.limits.shutdown_ms)]);
  await handler.close();
  // Dropping what is left cancels its calls.
  void server.stop(true);
  await calls.finishAudit();
}

class Endpoint {
  /** Requests whose bodies are in memory. Calls have a limit of their own, but reach it only after that. */
  private receiving = 0;
  private readonly cancellations = new Cancellations();

  constructor(
    private readonly config: Config,
    private readonly options: HttpOptions,
    private readonly handler: McpHttpHandler,
  ) {}

  async respond(request: Request): Promise<Response> {
    const path = URL.parse(request.url, "http://localhost")?.pathname ?? "";
    // A load balancer's probe has no token and its own idea of Host, and learns only that we are up.
    if (HEALTH_PATHS.includes(path)) return Response.json({ status: "ok" });
    try {
      checkHost(request, (name) => this.answersTo(name));
      checkOrigin(request, this.options.allowedOrigins);
      if (this.config.httpToken) checkBearerToken(request, this.config.httpToken);
      if (!MCP_PATHS.includes(path)) throw new Refusal(404, "Nothing is here; the MCP endpoint is /mcp.");
      return await this.forward(request);
    } catch (error) {
      const { status, headers } = error instanceof Refusal ? error : { status: 500, headers: {} };
      return Response.json(
        { jsonrpc: "2.0", id: null, error: { code: SERVER_ERROR, message: messageOf(error) } },
        { status, headers },
      );
    }
  }

  /** Rebinding needs a name that the attacker controls, so a bare address is safe to accept. */
  private answersTo(name: string): boolean {
    const { host, allowedHosts } = this.options;
    if (allowedHosts.includes(name) || name === host.toLowerCase()) return true;
    return !isLoopback(host) && (isIP(name.replace(/^\[|\]$/g, "")) !== 0 || name === hostname().toLowerCase());
  }

  private async forward(request: Request): Promise<Response> {
    if (request.method !== "POST") return this.handler.fetch(request);
    const headers = new Headers(request.headers);
    // The SDK wants both types named, though curl's `*/*` takes them too.
    if ((headers.get("accept") ?? "*/*").includes("*/*")) headers.set("accept", "application/json, text/event-stream");
    const { body, json } = withoutNullArguments(await this.receive(request));
    const { signal, finish } = this.cancellations.track(request, json);
    request.signal.addEventListener("abort", finish);
    const response = await this.handler.fetch(new Request(request.url, { method: "POST", headers, signal, body }));
    if ((json as { method?: unknown } | undefined)?.method === "initialize")
      response.headers.set(SESSION_HEADER, crypto.randomUUID());
    if (response.body && response.headers.get("content-type")?.startsWith("text/event-stream"))
      return new Response(response.body.pipeThrough(new TransformStream({ flush: finish })), response);
    finish();
    return response;
  }

  private async receive(request: Request): Promise<string> {
    const { concurrent_calls, request_bytes, request_ms } = this.config.limits;
    if (this.receiving >= concurrent_calls) {
      throw new Refusal(503, `The server is busy with its limit of ${concurrent_calls} requests; try again shortly.`, {
        "Retry-After": "1",
      });
    }
    // A client that vanishes halfway through its body would otherwise hold its place for good.
    const late = Promise.withResolvers<never>();
    const message = `The request did not arrive within ${request_ms} ms; send it again, or raise "request_ms" in the limits.`;
    const timer = setTimeout(() => late.reject(new Refusal(408, message, { Connection: "close" })), request_ms);
    this.receiving++;
    try {
      return await Promise.race([readBody(request, request_bytes), late.promise]);
    } finally {
      this.receiving--;
      clearTimeout(timer);
    }
  }
}

function withoutNullArguments(body: string): { body: string; json?: unknown } {
  try {
    const json: unknown = JSON.parse(body);
    if (!/"arguments"\s*:\s*null/.test(body)) return { body, json };
    for (const message of [json].flat()) dropNullArguments(message);
    return { body: JSON.stringify(json), json };
  } catch {
    return { body }; // The SDK says what is wrong with it.
  }
}
