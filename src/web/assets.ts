import css from "../../assets/packed/web/app.css.gz" with { type: "file" };
import script from "../../assets/packed/web/app.js.gz" with { type: "file" };
import highlighter from "../../assets/packed/web/highlighter.js.gz" with { type: "file" };
import icon from "../../assets/packed/web/icon.svg.gz" with { type: "file" };
import page from "../../assets/packed/web/index.html.gz" with { type: "file" };
import mono from "../../assets/packed/web/mono.woff2.gz" with { type: "file" };
import sans from "../../assets/packed/web/sans.woff2.gz" with { type: "file" };
import { unpackAsset } from "../base/embedded.ts";
import { Refusal } from "../base/http-guards.ts";

const JAVASCRIPT = "text/javascript; charset=utf-8";

const ASSETS = new Map<string, [packed: string, type: string]>([
  ["/", [page, "text/html; charset=utf-8"]],
  ["/app.css", [css, "text/css; charset=utf-8"]],
  ["/app.js", [script, JAVASCRIPT]],
  ["/highlighter.js", [highlighter, JAVASCRIPT]],
  ["/icon.svg", [icon, "image/svg+xml"]],
  ["/mono.woff2", [mono, "font/woff2"]],
  ["/sans.woff2", [sans, "font/woff2"]],
]);

/** The page's own files. They hold nothing of the user's, so they need no token. */
export function serveAsset(request: Request, path: string): Response {
  const asset = ASSETS.get(path);
  if (!asset) throw new Refusal(404, "Nothing is here; the explorer is at /.");
  if (request.method !== "GET" && request.method !== "HEAD") {
    throw new Refusal(405, "This address only takes GET.", { Allow: "GET, HEAD" });
  }
  const [packed, type] = asset;
  const bytes = unpackAsset(packed);
  const headers = { "Content-Type": type, "Cache-Control": "no-cache", ETag: `"${Bun.hash(bytes).toString(36)}"` };
  const isCurrent = request.headers.get("if-none-match") === headers.ETag;
  return new Response(isCurrent ? null : bytes, { status: isCurrent ? 304 : 200, headers });
}
