import { expect, test } from "bun:test";
import { accessibilityFaults, byRole, goTo, inBrowser } from "./explorer.ts";
import { serve } from "./launch.ts";
import { makeShop } from "./shop.ts";

/** An address, what shows that it has loaded, and then a control to press and what that brings. */
const VIEWS = [
  ["#?", ".dependencies svg"],
  ["#cart", ".tile"],
  ["#cart/README.md", ".inspector .row"],
  ["#cart/src/cart.ts:10", "[data-scope]", /^Go to symbol/, "dialog [role=option]"],
  ["#cart/src/cart.ts:10", "[data-scope]", /^Find references/, ".snippet mark"],
  ["#cart/src/cart.ts:10", "[data-scope]", /^Save as note/, "dialog form"],
  ["#?q=levy&mode=ranked", ".snippet mark"],
  ["#?view=index", "table"],
];

inBrowser(
  "the explorer's accessibility",
  () => serve(makeShop(), { config: { allow_notes: true } }),
  (suite) => {
    for (const colorScheme of ["light", "dark"]) {
      test(`axe finds nothing serious in any view, in the ${colorScheme} theme`, async () => {
        const page = await suite.open("", { colorScheme, address: suite.server.origin });
        await page.getByLabel("Token").fill(suite.server.token);
        const faults = await accessibilityFaults(page);
        await page.keyboard.press("Enter");
        for (const [hash, ready, control, opened] of VIEWS) {
          await goTo(page, hash);
          await page.locator(ready).first().waitFor();
          if (control) await page.getByRole("button", { name: control }).click();
          if (opened) await page.locator(opened).first().waitFor();
          faults.push(...(await accessibilityFaults(page)));
          await page.keyboard.press("Escape");
        }
        expect(faults).toEqual([]);
      }, 180_000);
    }

    test("Tab reaches every part of the reader, and each stop has a name and a visible focus", async () => {
      const page = await suite.open("#cart/src/cart.ts:10");
      await page.locator(".inspector .row").first().waitFor();
      await byRole(page, "treeitem", "cart.ts").waitFor();
      await byRole(page, "button", "Skip to content").focus();
      const stops = [];
      while (stops.at(-1)?.name !== "Symbols" && stops.length < 40) {
        await page.keyboard.press("Tab");
        stops.push(
          await page.evaluate(() => {
            const { activeElement: focused } = document;
            const ringed = document.getElementById(focused.getAttribute("aria-activedescendant")) ?? focused;
            return { name: focused.ariaLabel ?? focused.textContent, ring: getComputedStyle(ringed).outlineStyle };
          }),
        );
      }
      expect(stops.filter(({ name, ring }) => !name || ring === "none")).toEqual([]);
      const parts = ["Search cart", "Files", "Copy permalink", "Source", "Find callers", "outline", "Symbols"];
      expect(stops.map(({ name }) => name)).toEqual(expect.arrayContaining(parts));
    });
  },
);
