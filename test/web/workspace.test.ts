import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { byRole, eventually, expectHash, expectTexts, goTo, inBrowser } from "./explorer.ts";
import { serve } from "./launch.ts";
import { makeShop } from "./shop.ts";

inBrowser(
  "the explorer's workspace",
  () => serve(makeShop()),
  (suite) => {
    test("without the token the page asks for it, and then remembers it", async () => {
      const page = await suite.open("#cart/src/cart.ts:10", { address: `${suite.server.origin}/` });
      await page.getByLabel("Token").fill("not-the-token");
      await page.keyboard.press("Enter");
      await page.getByText("That token was not accepted.").waitFor();
      await page.getByLabel("Token").fill(suite.server.address);
      await page.keyboard.press("Enter");
      await byRole(page, "heading", "cart.ts").waitFor();
      await page.reload();
      await byRole(page, "heading", "cart.ts").waitFor();
    });

    test("home lists projects by group with their state, filters them and draws their dependencies", async () => {
      const page = await suite.open();
      await expectTexts(page.locator(".project"), [
        expect.stringMatching(/^cartNode\.jsStop doubling pricesmain(just now|\d+ minutes? ago)$/),
        expect.stringMatching(/^taxNode\.jsFirst commitnew-ratesdirty/),
        expect.stringMatching(/^ledgerGoFirst commitmain/),
      ]);
      expect(page.url()).toBe(`${suite.server.origin}/`);
      await expectTexts(page.getByRole("heading", { level: 2 }), ["shop", "tools", "Dependencies"]);
      await byRole(page, "link", "cart requires tax").waitFor();
      await expectTexts(page.locator(".dependencies text"), ["cart", "tax"]);

      const filter = page.getByLabel("Filter projects");
      for (const [typed, names] of [
        ["GO", ["ledger"]],
        ["nothing", []],
        ["shop dirty", ["tax"]],
      ]) {
        await filter.fill(typed);
        await expectTexts(page.locator(".project strong"), names);
      }
      await filter.press("Enter");
      await expectHash(page, "#tax");
    });

    test("the theme follows the system until one is chosen, which is remembered", async () => {
      const page = await suite.open("", { colorScheme: "dark" });
      const expectBackground = (colour) =>
        eventually(async () =>
          expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(colour),
        );
      await expectBackground("rgb(17, 19, 25)");
      await page.emulateMedia({ colorScheme: "light" });
      await expectBackground("rgb(255, 255, 255)");
      await byRole(page, "button", "Theme: system").click();
      await page.reload();
      await byRole(page, "button", "Theme: dark").waitFor();
      await expectBackground("rgb(17, 19, 25)");
    });

    test("in a narrow window nothing overflows, and the tree is a drawer", async () => {
      const page = await suite.open("", { viewport: { width: 380, height: 700 } });
      const views = { "#?": ".dependencies svg", "#?q=levy&mode=regex": ".snippet", "#cart": ".tile" };
      for (const [hash, ready] of Object.entries(views)) {
        await goTo(page, hash);
        await page.locator(ready).first().waitFor();
        const overflows = (all) => all.filter((box) => box.scrollWidth > innerWidth).length;
        expect(await page.locator("html, .page").evaluateAll(overflows)).toBe(0);
      }
      expect(await page.getByRole("tree").isVisible()).toBe(false);
      await byRole(page, "button", "Files").click();
      await page.getByRole("tree").press("Escape");
      await page.getByRole("tree").waitFor({ state: "hidden" });
      await byRole(page, "button", "Files").click();
      await byRole(page, "treeitem", "package.json").click();
      await page.getByRole("tree").waitFor({ state: "hidden" });
      expect((await byRole(page, "region", "Source").boundingBox()).width).toBe(380);
    });

    test("empty, missing and refused things each say so", async () => {
      const page = await suite.open();
      const states = {
        "#cart/empty.txt": "This file is empty",
        "#cart/logo.png": "it is a binary file",
        "#cart/gone.ts": "File not found",
        "#cart/.env": "Refusing to read a secret-pattern file",
        "#cart/gone/": "No files here",
        "#nowhere/a.ts:3": "Project not found",
        "#?q=(&mode=regex": "unclosed group",
        "#?q=zebra&mode=regex": "No matches",
      };
      for (const [hash, message] of Object.entries(states)) {
        await goTo(page, hash);
        await page.getByRole("main").getByText(message).waitFor();
      }
    });

    test("a slow reply shows as loading, and a failed one can be tried again", async () => {
      const page = await suite.open();
      const held = Promise.withResolvers();
      await page.route("**/api/explorer/file", held.resolve, { times: 1 });
      await goTo(page, "#ledger/main.go");
      await page.getByText("Loading main.go").waitFor();
      await (await held.promise).abort();
      await page.getByText("The server does not answer").waitFor();
      await byRole(page, "button", "Try again").click();
      await page.getByText("No discount here").waitFor();
    });

    test("a permalink opens at its line in a new tab, also after a restart and once its name is ambiguous", async () => {
      const root = makeWorkspace({ "a/app": { "x.txt": "line\n".repeat(500) } });
      const env = { PROJECT_LENS_DATA_DIR: scratchDir() };
      await using first = await serve(root, { env });
      const page = await suite.open("#a/app/x.txt:400", { server: first });
      await byRole(page, "button", "Copy permalink").click();
      await page.getByText("Copied the permalink").waitFor();
      const link = await page.evaluate(() => navigator.clipboard.readText());
      expect(link).toBe(`${first.origin}/#app/x.txt:400`);
      await first.stop();

      await using _second = await serve(root, { env, port: new URL(first.origin).port });
      const tab = await page.context().newPage();
      await tab.goto(link);
      const [line, picked] = [
        await tab.locator('[data-line="400"]').boundingBox(),
        await tab.locator(".picked-lines").boundingBox(),
      ];
      expect(picked.y).toBe(line.y);
      expect(line.y).toBeWithin(100, 700);

      writeFiles(root, { "b/app/.git/": "" });
      await tab.reload();
      await byRole(tab, "link", "a/app").click();
      await expectHash(tab, "#a/app/x.txt:400");
      await tab.close();
    });

    test("the index page shows progress, changes and skips, and re-indexes", async () => {
      const root = makeWorkspace({
        app: { "a.py": "def a(): pass\n", "b.py": "", "c.js": "a(b);".repeat(400) },
      });
      await using server = await serve(root);
      const page = await suite.open("#?view=index", { server });
      const state = byRole(page, "region", "Projects").locator("tbody tr");
      await expectTexts(state, [expect.stringContaining("appnot indexed0 of 3")]);
      await byRole(page, "button", "Re-index").click();
      await expectTexts(state, [expect.stringContaining("appcurrent3 of 3")]);
      await expectTexts(byRole(page, "region", "Skipped").locator("tbody tr"), ["appc.jsminified"]);

      rmSync(join(writeFiles(join(root, "app"), { "a.py": "def other(): pass\n" }), "b.py"));
      await page.evaluate(() => dispatchEvent(new Event("focus")));
      await expectTexts(byRole(page, "region", "Changed").locator("tbody tr"), ["appa.pymodified", "appb.pydeleted"]);
      await byRole(page, "button", "Re-index").click();
      await page.getByText("Nothing changed since it was indexed.").waitFor();
    });
  },
);
