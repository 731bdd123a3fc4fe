// What every HTTP listener checks before it answers. Loopback alone keeps out neither other users nor web pages.
import { createHash, timingSafeEqual } from "node:crypto";
import { errorCode, LensError, reasonOf } from "./errors.ts";
import { quoted } from "./text.ts";

export const LOOPBACK = "127.0.0.1";

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** A request that is turned away, with its HTTP status and any headers that the status calls for. */
export class Refusal extends LensError {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

/** Stops DNS rebinding, in which a site points its own name at this machine. Any port passes, so tunnels work. */
export function checkHost(request: Request, alsoAllows?: (hostname: string) => boolean): void {
  const host = request.headers.get("host") ?? "";
  if (LOOPBACK_HOST.test(host) || alsoAllows?.(host.toLowerCase().replace(/:\d+$/, ""))) return;
  const other = alsoAllows ? ", or start the server with --allow-host" : "";
  throw new Refusal(403, `The Host header does not name this machine; use ${LOOPBACK} or localhost${other}.`);
}

/** Stops pages of any other origin, even one on another local port. Programs send no Origin, and pass. */
export function checkOrigin(request: Request, allowed: readonly string[] = []): void {
  const origin = request.headers.get("origin")?.toLowerCase();
  if (origin === undefined || [`http://${request.headers.get("host")}`.toLowerCase(), ...allowed].includes(origin))
    return;
  throw new Refusal(403, "Requests from another origin are refused; call from a program or from this server's page.");
}

export function checkBearerToken(request: Request, token: string): void {
  const given = request.headers.get("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
  // Comparing digests, which all have one length, takes the same time whatever token was sent.
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  if (given !== undefined && timingSafeEqual(digest(given), digest(token))) return;
  throw new Refusal(401, 'The token is missing or wrong; send it as "Authorization: Bearer <token>".', {
    "WWW-Authenticate": "Bearer",
  });
}

/** The body as text. Bytes are counted as they come, because a chunked body declares no length. */
export async function readBody(request: Request, maxBytes: number): Promise<string> {
  const tooLarge = (): Refusal =>
    new Refusal(413, `The request is over ${maxBytes} bytes; send less, or raise "request_bytes" in the limits.`);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}

/** Listens on loopback unless told otherwise; port 0 takes any free one. `respond` must bound its bodies with `readBody`. */
export function listen(
  port: number,
  respond: (request: Request) => Promise<Response>,
  hostname: string = LOOPBACK,
): Bun.Server<undefined> {
  try {
    return Bun.serve({
      hostname,
      port,
      fetch: respond,
      // The development error page shows source and stack traces.
      development: false,
      // Turning development off would otherwise let a second process share the port in silence.
      reusePort: false,
      // Bun's idle timeout is off, because a call has its own time limit, which is longer.
      idleTimeout: 0,
      maxRequestBodySize: Number.MAX_SAFE_INTEGER,
    });
  } catch (error) {
    if (/^(?:EADDRNOTAVAIL|ENOTFOUND|EAI_)/.test(errorCode(error) ?? ""))
      throw new LensError(`${quoted(hostname)} is not an address of this machine; give --host one that is.`);
    const problem = errorCode(error) === "EADDRINUSE" ? "is already in use" : `cannot be opened (${reasonOf(error)})`;
    throw new LensError(`Port ${port} ${problem}; choose another with --port, or let --port 0 pick a free one.`);
  }
}
