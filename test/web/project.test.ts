import { expect, test } from "bun:test";
import { join } from "node:path";
import { estimateTokens } from "../../src/base/tokens.ts";
import { writeFiles } from "../support/scratch.ts";
import { byRole, eventually, expectClipboard, expectHash, expectTexts, goTo, inBrowser } from "./explorer.ts";
import { serve } from "./launch.ts";
import { CART, makeShop } from "./shop.ts";

const root = makeShop();

inBrowser(
  "the explorer's project view",
  () => serve(root),
  (suite) => {
    test("the tree shows languages and weights, and works by keyboard", async () => {
      const page = await suite.open("#cart");
      await expectTexts(
        page.locator(".sidebar .languages li"),
        [/^TypeScript \d+%$/, /^Markdown \d+%$/, /^JSON/].map((shape) => expect.stringMatching(shape)),
      );
      const names = page.locator("[role=treeitem] .name");
      await expectTexts(names, ["docs", "src", "README.md", "empty.txt", "logo.png", "package.json"]);
      await page.getByRole("tree").focus();
      for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
      const cursor = page.locator("[data-cursor=true]");
      await expectTexts(cursor, [`cart.ts${estimateTokens(CART)}`]);
      expect(await cursor.evaluate((row) => getComputedStyle(row).outlineStyle)).toBe("solid");
      const barOf = async (name) => (await byRole(page, "treeitem", name).locator(".bar > span").boundingBox()).width;
      expect(await barOf("steps.ts")).toBeGreaterThan(5 * (await barOf("cart.ts")));
      await page.keyboard.press("Enter");
      await expectHash(page, "#cart/src/cart.ts");
      await byRole(page, "heading", "cart.ts").waitFor();
      for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
      await byRole(page, "treeitem", "cart.ts").waitFor({ state: "detached" });
    });

    test("files open by fuzzy name, and recent ones are chips that can be cleared", async () => {
      const page = await suite.open("#cart/package.json");
      await byRole(page, "treeitem", "src").waitFor();
      const chips = byRole(page, "navigation", "Recent files").getByRole("link");
      await expectTexts(chips, ["package.json"]);
      await page.keyboard.press("Control+P");
      await page.getByRole("combobox").fill("sstp");
      await page.keyboard.press("Enter");
      await expectTexts(chips, ["steps.ts", "package.json"]);
      await page.reload();
      await chips.last().click();
      await expectTexts(chips, ["package.json", "steps.ts"]);
      await byRole(page, "button", "Copy path").click();
      await expectClipboard(page, join(root, "shop/cart/package.json"));
      await goTo(page, "#tax/package.json");
      await expectTexts(chips, ["package.json tax", "package.json cart", "steps.ts"]);
      await byRole(page, "button", "Clear recent files").click();
      await expectTexts(chips, []);
    });

    test("the treemap's sets are proportional to tokens, and its colours follow the language", async () => {
      const page = await suite.open("#cart");
      await page.locator(".tile").first().waitFor();
      const tiles = await page.locator(".tile").evaluateAll((all) =>
        all.map((tile) => {
          const { width, height } = tile.getBoundingClientRect();
          return [
            tile.ariaLabel.split(", ")[0],
            { area: width * height, colour: tile.style.getPropertyValue("--colour") },
          ];
        }),
      );
      const drawn = Object.fromEntries(tiles);
      const { files } = await (await suite.server.post("explorer/tree", { project: "cart", weigh: true })).json();
      const total = files.reduce((sum, [, , tokens]) => sum + tokens, 0);
      const { width, height } = await page.locator(".treemap").boundingBox();
      expect(tiles).toHaveLength(5);
      for (const [path, , tokens] of files.filter(([, , tokens]) => tokens > 0)) {
        expect(drawn[path].area / (width * height) / (tokens / total)).toBeWithin(0.99, 1.01);
      }
      expect(drawn["src/cart.ts"].colour).toBe(drawn["src/steps.ts"].colour);
      expect(drawn["src/cart.ts"].colour).not.toBe(drawn["README.md"].colour);
    });

    test("a tile shows its cost and opens its file; a folder's label searches in it", async () => {
      const page = await suite.open("#cart");
      const tile = page.getByRole("link", { name: /^src\/cart\.ts,/ });
      await tile.hover();
      await expectTexts(page.getByRole("tooltip"), [
        expect.stringContaining(`src/cart.ts${estimateTokens(CART)} tokens`),
      ]);
      await tile.click();
      await expectHash(page, "#cart/src/cart.ts");
      await page.goBack();
      await byRole(page, "link", "Search in docs").click();
      expect(await page.getByLabel("Folder").inputValue()).toBe("docs");

      await goTo(page, "#cart/src/");
      await expectTexts(page.locator(".tile"), ["steps.ts", expect.any(String)]);
      await page.locator(".tile").first().focus();
      for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
      await expectHash(page, "#cart/src/cart.ts");
    });

    test("a tree of thousands of files draws only what is in view", async () => {
      const files = Array.from({ length: 3000 }, (_, n) => [`many/f${String(n).padStart(4, "0")}.txt`, ""]);
      writeFiles(join(root, "tools/ledger"), Object.fromEntries(files));
      const page = await suite.open("#ledger/many/f1500.txt");
      await eventually(async () =>
        expect((await byRole(page, "treeitem", "f1500.txt").boundingBox()).y).toBeWithin(100, 800),
      );
      expect(await page.getByRole("treeitem").count()).toBeLessThan(80);
      await page.getByRole("tree").press("End");
      await byRole(page, "treeitem", "f2999.txt").waitFor();
    });
  },
);
