import { expect, test } from "bun:test";
import { join } from "node:path";
import { writeFiles } from "../support/scratch.ts";
import { byRole, eventually, expectHash, expectTexts, goTo, inBrowser } from "./explorer.ts";
import { serve } from "./launch.ts";
import { makeShop } from "./shop.ts";

const root = makeShop();

const summaryOf = (page) => page.locator(".budget [role=status]");
const filesOf = (page) => page.locator(".hits .card-head strong");
const raiseButton = (page) => page.getByRole("button", { name: /^Raise/ });

inBrowser(
  "the explorer's search",
  () => serve(root),
  (suite) => {
    test("regex hits are marked and costed, and the limit can be raised only while it binds", async () => {
      const page = await suite.open("#cart/docs/?q=&mode=regex");
      await byRole(page, "searchbox", "Query").fill("(?i)TIER \\d+");
      await page.keyboard.press("Enter");
      await expectTexts(summaryOf(page), ["50 shown of 150 matched"]);
      await expectTexts(page.locator(".snippet mark").first(), ["tier 0"]);
      expect(await page.locator(".cost").first().textContent()).toMatch(/^\d+ tokens$/);
      await byRole(page, "button", "Raise the limit to 150").click();
      await expectTexts(summaryOf(page), ["150 shown of 150 matched"]);
      expect(await raiseButton(page).count()).toBe(0);

      await page.locator(".snippet").nth(2).click();
      await expectHash(page, "#cart/docs/guide.md:3");
      await page.goBack();
      await expectTexts(summaryOf(page), ["150 shown of 150 matched"]);
    });

    test("the scope is the workspace, a group, a project or a folder", async () => {
      const page = await suite.open("#?q=checkout|tier+7+&mode=regex");
      await expectTexts(filesOf(page), ["cart.ts", "main.go", "guide.md"]);
      await page.getByLabel("Scope").selectOption("group tools");
      await expectTexts(filesOf(page), ["main.go"]);
      await page.getByLabel("Scope").selectOption("project shop/cart");
      await expectTexts(filesOf(page), ["cart.ts", "guide.md"]);
      await page.getByLabel("Folder").fill("src");
      await page.keyboard.press("Enter");
      await expectTexts(filesOf(page), ["cart.ts"]);
    });

    test("ranked search shows what the agent gets, and raises the ceiling that bound", async () => {
      const long = (n) =>
        `export function refund${n}() {\n${'  audit("refund of the parcel", 1, 2, 3);\n'.repeat(40)}}\n`;
      writeFiles(join(root, "shop/tax"), Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`refund${n}.ts`, long(n)])));
      const page = await suite.open("#cart/src/");
      await byRole(page, "link", "Search here").waitFor();
      await page.keyboard.press("/");
      await byRole(page, "searchbox", "Query").waitFor();
      await page.keyboard.type("return the discount");
      await page.keyboard.press("Enter");
      const reply = await (await suite.server.post("query", { query: "return the discount", project: "cart" })).json();
      await expectTexts(summaryOf(page), [`${reply.rows.length} shown of ${reply.matched} matched`]);
      await expectTexts(
        page.locator(".cost"),
        reply.row_tokens.map((tokens) => `${tokens} tokens`),
      );
      expect(await page.getByRole("meter").evaluate(({ value, max }) => [value, max])).toEqual([reply.tokens, 1800]);
      await eventually(async () => expect(await page.locator("mark").allTextContents()).toContain("discount"));
      await byRole(page, "button", "Raise the limit to 24").click();
      await expectTexts(summaryOf(page), [expect.stringMatching(/^24 shown/)]);

      await goTo(page, "#tax?q=audit+the+parcel&mode=ranked");
      await byRole(page, "button", "Raise the budget to 5,400 tokens").click();
      await expectTexts(summaryOf(page), ["6 shown of 6 matched"]);
      expect(await raiseButton(page).count()).toBe(0);
    });

    test("references mode follows a symbol across projects, within the scope, and asks which namesake is meant", async () => {
      const page = await suite.open("#?q=levy&mode=regex");
      await byRole(page, "radio", "references").check();
      await expectHash(page, "#?q=levy&mode=references");
      await eventually(async () =>
        expect((await filesOf(page).allTextContents()).sort()).toEqual(["cart.ts", "index.ts"]),
      );
      await page.getByLabel("Scope").selectOption("project shop/cart");
      await expectTexts(filesOf(page), ["cart.ts"]);

      await goTo(page, "#?q=checkout&mode=references");
      await page.getByRole("button", { name: /ledger\/main\.go:4/ }).click();
      await expectTexts(summaryOf(page), ["0 shown of 0 matched"]);
    });

    test("a regex that would hang a backtracking engine leaves the page responsive", async () => {
      writeFiles(join(root, "tools/ledger"), { "as.txt": `${"a".repeat(60)}!a\n` });
      const page = await suite.open(`#ledger?q=${encodeURIComponent("(a+)+$")}&mode=regex`);
      await page.locator(".snippet", { hasText: "aaaa!a" }).click();
      await byRole(page, "heading", "as.txt").waitFor();
    });
  },
);
