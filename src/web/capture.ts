import { LensError } from "../base/errors.ts";

/** An origin goes into the Content-Security-Policy as it is, and a URL's host may hold a `;` or a `*`. */
const PLAIN_ORIGIN = /^https?:\/\/[a-z0-9._-]+(:\d+)?$/;

/** Where the page may post selections, from `LENS_CORTEX_URL`. */
export function captureEndpoint(base: string | undefined): URL | undefined {
  if (!base?.trim()) return undefined;
  const url = URL.parse(base);
  if (!url || !PLAIN_ORIGIN.test(url.origin) || url.username || url.password || url.search || url.hash) {
    throw new LensError(
      "LENS_CORTEX_URL must be an http or https address with a host name or IPv4 address and no password or query, as in http://localhost:8080.",
    );
  }
  return new URL(`${url.origin}${url.pathname.replace(/\/+$/, "")}/api/capture`);
}
