// Opens the explorer's main pages in Firefox, and follows a link on each: bun scripts/verify/firefox.ts
// FIREFOX names the executable. Exits 1 if a page fails.
import { rmSync } from "node:fs";
import { launch } from "puppeteer-core";
import { makeRepo } from "../../test/support/git.ts";
import { scratchDir, scratchRoot, writeFiles } from "../../test/support/scratch.ts";
import { serve } from "../../test/web/launch.ts";

const root = scratchDir({});
makeRepo(`${root}/api`, {
  "app.py": '@app.get("/orders")\ndef show():\n    pass\n',
  "README.md": "# Orders\n\n[The code](app.py)\n",
});
makeRepo(`${root}/web`, { "ui.js": 'fetch("http://api/orders");\n' });
writeFiles(root, { "api/tax.py": "def levy(): pass\n" });

/** An address, what to click there, and what must then show. */
const STEPS = [
  ["", 'main a[href="#api"]', 'a[href="#api?view=changes"]'],
  ["#api/README.md", ".rendered a", ".line"],
  ["#api/app.py", '[aria-label="Blame"]', ".blame button"],
  ["#?q=orders&mode=regex", ".snippet", ".reader"],
  ["#?view=services", "td a", '[aria-label="Both ends"] a'],
  ["#api?view=changes", '[aria-label="API changes"] a', ".line"],
  ["#api?view=notes", '[aria-label="Index"]', '[aria-label="Projects"] td'],
] as const;

const server = await serve(root);
const executablePath = process.env.FIREFOX ?? Bun.which("firefox-esr") ?? undefined;
// Playwright needs commands that the long-term release lacks.
const browser = await launch({ browser: "firefox", executablePath });
try {
  const page = await browser.newPage();
  await page.setViewport({ width: 1200, height: 720 });
  page.on("pageerror", (error) => {
    console.log(String(error));
    process.exitCode = 1;
  });
  for (const [hash, clicked, shown] of STEPS) {
    await page.goto("about:blank");
    await page.goto(server.address + hash);
    await page.locator(clicked).click();
    await page.waitForSelector(shown);
    console.log(`ok ${hash || "#"}`);
  }
} finally {
  await browser.close();
  await server.stop();
  rmSync(scratchRoot, { recursive: true, force: true });
}
