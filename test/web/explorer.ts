// Runs `project-lens serve`, and a real Chromium against it.
import { afterAll, afterEach, beforeAll, describe, expect } from "bun:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { environment, executable } from "../support/lens.ts";
import { scratchRoot } from "../support/scratch.ts";

const browserPath = process.env.CHROMIUM || Bun.which("chromium");
/** Generous, since nothing waits this long unless it has failed. */
const PATIENCE_MS = 40_000;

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

/**
 * A suite with one server and one browser. `open(hash)` gives a page in a fresh profile that has the token.
 * A test fails if its page throws, or asks anything of another origin than `options.mayReach`.
 */
export function inBrowser(name, start, defineTests) {
  describe.skipIf(!browserPath)(name, () => {
    const suite = {};
    const contexts = [];
    const faults = [];
    beforeAll(async () => {
      [suite.browser, suite.server] = await Promise.all([launchBrowser(), start()]);
    }, PATIENCE_MS);
    afterEach(async () => {
      await Promise.all(contexts.splice(0).map((context) => context.close()));
      expect(faults.splice(0)).toEqual([]);
    }, PATIENCE_MS);
    afterAll(() => Promise.all([suite.browser?.close(), suite.server?.stop()]), PATIENCE_MS);

    suite.open = async (hash = "", { server = suite.server, address = server.address, mayReach, ...options } = {}) => {
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = await suite.browser.newContext({
        viewport: { width: 1300, height: 800 },
        permissions,
        ...options,
      });
      contexts.push(context);
      context.setDefaultTimeout(PATIENCE_MS);
      context.on("weberror", (failure) => faults.push(failure.error().message));
      context.on("request", (request) => {
        if (![server.origin, mayReach].includes(new URL(request.url()).origin)) faults.push(request.url());
      });
      const page = await context.newPage();
      await page.goto(address + hash);
      return page;
    };
    defineTests(suite);
  });
}

/** Retries an assertion until it holds. */
export async function eventually(assert) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await assert();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await Bun.sleep(25);
    }
  }
}

export const expectTexts = (locator, texts) =>
  eventually(async () => expect(await locator.allTextContents()).toEqual(texts));

export const expectHash = (page, hash) => eventually(() => expect(new URL(page.url()).hash).toBe(hash));

export const expectClipboard = (page, text) =>
  eventually(async () => expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text));

export const byRole = (page, role, name) => page.getByRole(role, { name, exact: true });

export const goTo = (page, hash) => page.evaluate((to) => location.assign(to), hash);

/** axe's serious and critical findings on the page as it stands. */
export async function accessibilityFaults(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
