import { afterAll, afterEach, beforeAll, describe, expect } from "bun:test";
import axe from "axe-core";
import { browserPath, launchBrowser, PATIENCE_MS } from "./launch.ts";

const VIEWPORT = { width: 1200, height: 720 };

/**
 * A suite with one server and one tab, since a new tab costs more than most tests. `open(hash)` loads the page afresh,
 * with nothing remembered. A test fails if the page throws, or asks anything of an origin other than its server's
 * and `mayReach`.
 */
export function inBrowser(name, start, defineTests, contextOptions = {}) {
  describe.skipIf(!browserPath)(name, () => {
    const suite = {};
    const faults = [];
    let browser;
    let page;
    let allowed = [];
    beforeAll(async () => {
      [browser, suite.server] = await Promise.all([launchBrowser(), start()]);
      const context = await browser.newContext({
        permissions: ["clipboard-read", "clipboard-write"],
        ...contextOptions,
      });
      context.setDefaultTimeout(PATIENCE_MS);
      context.on("weberror", (failure) => faults.push(failure.error().message));
      context.on("request", (request) => allowed.includes(new URL(request.url()).origin) || faults.push(request.url()));
      page = await context.newPage();
    }, 2 * PATIENCE_MS);
    afterEach(async () => {
      await page.evaluate(() => localStorage.clear());
      await page.goto("about:blank");
      expect(faults.splice(0)).toEqual([]);
    }, PATIENCE_MS);
    afterAll(() => Promise.all([browser?.close(), suite.server?.stop()]), PATIENCE_MS);

    suite.open = async (hash = "", { server = suite.server, address = server.address, ...options } = {}) => {
      allowed = [server.origin, options.mayReach];
      await page.setViewportSize(options.viewport ?? VIEWPORT);
      await page.emulateMedia({ colorScheme: options.colorScheme ?? "light" });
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
