// Starts `project-lens serve`, and a real Chromium.
import { chromium } from "playwright-core";
import { environment, executable } from "../support/lens.ts";
import { scratchRoot } from "../support/scratch.ts";

export const browserPath = process.env.CHROMIUM || Bun.which("chromium");
/** Generous, since nothing waits this long unless it has failed. */
export const PATIENCE_MS = 40_000;

const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Starts the explorer on a free port. Hold it with `await using`, or `stop` it. */
export async function serve(root, { port = 0, config, ...options } = {}) {
  // On a busy machine a call would otherwise answer before the index is ready.
  const limits = { index_wait_ms: PATIENCE_MS, call_ms: PATIENCE_MS, ...config?.limits };
  const child = Bun.spawn([executable(), "serve", root, "--port", String(port)], {
    cwd: scratchRoot,
    env: environment({ ...options, config: { ...config, limits } }),
    stderr: "inherit",
  });
  const address = new TextDecoder().decode((await child.stdout.getReader().read()).value).trim();
  const { origin, searchParams } = new URL(address);
  const token = searchParams.get("token");
  const stop = () => {
    child.kill();
    return child.exited;
  };
  const post = (tool, args = {}, headers = {}) =>
    fetch(`${origin}/api/${tool}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: typeof args === "string" ? args : JSON.stringify(args),
      keepalive: false,
    });
  return { address, origin, token, post, stop, [Symbol.asyncDispose]: stop };
}

export function launchBrowser() {
  return chromium.launch({ executablePath: browserPath, args: QUIET_FLAGS });
}
