import { checkHost, checkOrigin, LOOPBACK, listen, Refusal } from "../base/http-guards.ts";
import { surviveStrayErrors, terminationSignal } from "../base/lifecycle.ts";
import { storedSecret } from "../base/stored-secret.ts";
import { messageOf } from "../tools/framework/invoke.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Api } from "./api.ts";
import { serveAsset } from "./assets.ts";
import { captureEndpoint } from "./capture.ts";

const API_PREFIX = "/api/";

/** Serves the explorer until the process is told to stop. `onListening` gets the address, token included. */
export async function serveExplorer(
  workspace: Workspace,
  port: number,
  onListening: (address: string) => void,
): Promise<void> {
  const capture = captureEndpoint(process.env.LENS_CORTEX_URL);
  // The same on every start, so that a browser that has it keeps working.
  const token = storedSecret(workspace.config.dataDir, "explorer-token");
  const api = new Api(workspace, token, capture);
  const headers = Object.entries(protectiveHeaders(capture));
  const server = listen(port, async (request) => {
    const response = await route(request, api).catch(failureResponse);
    for (const [name, value] of headers) if (!response.headers.has(name)) response.headers.set(name, value);
    return response;
  });
  const stopped = terminationSignal();
  surviveStrayErrors();
  onListening(`http://${LOOPBACK}:${server.port}/?token=${token}`);
  await stopped;
  await server.stop(true);
}

async function route(request: Request, api: Api): Promise<Response> {
  checkHost(request);
  checkOrigin(request);
  const { pathname } = new URL(request.url);
  return pathname.startsWith(API_PREFIX)
    ? api.respond(request, pathname.slice(API_PREFIX.length))
    : serveAsset(request, pathname);
}

function failureResponse(error: unknown): Response {
  const { status, headers } = error instanceof Refusal ? error : { status: 500, headers: {} };
  return Response.json({ error: messageOf(error) }, { status, headers });
}

function protectiveHeaders(capture: URL | undefined): Record<string, string> {
  const policy = [
    "default-src 'none'",
    ...["script", "style", "font", "img", "worker"].map((kind) => `${kind}-src 'self'`),
    `connect-src 'self'${capture ? ` ${capture.origin}` : ""}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    "Content-Security-Policy": policy.join("; "),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
  };
}
