// Opens the explorer's main pages in Firefox, and follows a link on each: bun scripts/verify/firefox.ts
// FIREFOX names the executable. Exits 1 if a page fails.
import { rmSync } from "node:fs";
import { firefox } from "playwright-core";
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
const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
try {
  // The long-term release cannot emulate media features.
  const page = await browser.newPage({ colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null });
  page.on("pageerror", (error) => {
    console.log(error.message);
    process.exitCode = 1;
  });
  for (const [hash, clicked, shown] of STEPS) {
    await page.goto("about:blank");
    await page.goto(server.address + hash);
    await page.locator(clicked).first().click();
    await page.locator(shown).first().waitFor();
    console.log(`ok ${hash || "#"}`);
  }
} finally {
  await browser.close();
  await server.stop();
  rmSync(scratchRoot, { recursive: true, force: true });
}
