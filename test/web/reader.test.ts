import { expect, test } from "bun:test";
import { join } from "node:path";
import { writeFiles } from "../support/scratch.ts";
import { byRole, eventually, expectHash, expectTexts, goTo, inBrowser } from "./explorer.ts";
import { serve } from "./launch.ts";
import { CART, makeShop } from "./shop.ts";

const root = makeShop();

const sourceOf = (page) => byRole(page, "region", "Source");
const currentSymbol = (page) => page.locator(".inspector [role=option][aria-selected=true] .name");
const selectText = (locator) => locator.evaluate((element) => getSelection().selectAllChildren(element));

inBrowser(
  "the explorer's reader",
  () => serve(root, { config: { allow_notes: true } }),
  (suite) => {
    test("source is highlighted and numbered, copies as it is, and lines are picked by mouse or key", async () => {
      const page = await suite.open("#cart/src/cart.ts");
      await expectTexts(page.locator('[data-line="3"] [data-scope=keyword]'), ["export", "class"]);
      await selectText(page.locator(".sheet"));
      expect((await page.evaluate(() => getSelection().toString())).trimEnd()).toBe(CART.trimEnd());
      await page.locator('[data-number="6"]').click();
      await expectHash(page, "#cart/src/cart.ts:6");
      await page.locator('[data-number="8"]').click({ modifiers: ["Shift"] });
      await eventually(async () => expect((await page.locator(".picked-lines").boundingBox()).height).toBe(60));
      await page.keyboard.press("Shift+J");
      await expectHash(page, "#cart/src/cart.ts:6-9");
    });

    test("the outline counts and filters kinds, and follows the scroll; back and forward return to the place", async () => {
      const page = await suite.open("#cart/src/cart.ts");
      await expectTexts(page.locator(".inspector .chip"), ["class 1", "field 1", "method 2", "function 1"]);
      await byRole(page, "button", "method 2").click();
      await expectTexts(page.locator(".inspector [role=option] .name"), ["Cart.add", "Cart.total"]);

      await goTo(page, "#cart/src/steps.ts");
      await expectTexts(page.locator(".inspector .chip"), ["function 200"]);
      await sourceOf(page).evaluate((box) => box.scrollTo(0, 598 * 20));
      await expectTexts(currentSymbol(page), ["step150"]);
      await page.waitForFunction(() => history.state?.scrollTop > 0);
      await goTo(page, "#cart/src/cart.ts:15");
      await expectTexts(currentSymbol(page), ["checkout"]);
      await page.goBack();
      await expectTexts(currentSymbol(page), ["step150"]);
      await page.goForward();
      await expectTexts(currentSymbol(page), ["checkout"]);
    });

    test("the palette jumps to a symbol by fuzzy name", async () => {
      const page = await suite.open("#cart/src/steps.ts");
      await expectTexts(currentSymbol(page), ["step0"]);
      await sourceOf(page).press("Control+Shift+O");
      await page.getByRole("combobox").fill("stp19");
      const options = page.getByRole("dialog").locator("[role=option] .name");
      await expectTexts(options.first(), ["step19"]);
      const second = await options.nth(1).textContent();
      for (const key of ["ArrowDown", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
      await expectHash(page, `#cart/src/steps.ts:${Number(second.slice(4)) * 4 + 1}`);
      await expectTexts(currentSymbol(page), [second]);

      await page.keyboard.press("Meta+Shift+O");
      await page.getByRole("combobox").press("Escape");
      await page.getByRole("dialog").waitFor({ state: "detached" });
      expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Source");
    });

    test("references, callers and the definition of any symbol, across projects", async () => {
      const page = await suite.open("#tax/index.ts:1");
      const hits = page.locator(".inspector .snippet .line");
      await byRole(page, "button", "Find callers").click();
      await page.locator(".inspector .snippet", { hasText: "Cart.total" }).click();
      await byRole(page, "heading", "cart.ts").waitFor();
      await expectHash(page, "#cart/src/cart.ts:11");
      expect(await byRole(page, "textbox", "Symbol").inputValue()).toBe("levy");
      await byRole(page, "textbox", "Symbol").fill("checkout");
      await page.keyboard.press("Enter");
      await page.getByText("0 results").waitFor();

      await page.locator('[data-line="11"] [data-scope]', { hasText: "levy" }).dblclick();
      await eventually(async () => expect(await hits.allTextContents()).toContain("5export const sample = levy(1);"));
      await byRole(page, "radio", "definition").check();
      await expectTexts(hits, [expect.stringContaining("function levy(amount: number)")]);
    });

    test("history lists the file's commits and shows what each changed", async () => {
      const page = await suite.open("#cart/src/cart.ts");
      await byRole(page, "tab", "outline").press("ArrowLeft");
      const commits = page.locator(".choices button > span");
      await expectTexts(commits, ["Stop doubling prices", "First commit"]);
      await commits.first().click();
      await expectTexts(page.locator('[data-sign="-"]'), ["-    this.items.push(price * 2);"]);
      await page.keyboard.press("Escape");
      await commits.last().click();
      await page.getByRole("dialog").getByText("+export class Cart {").waitFor();
    });

    test("Markdown is rendered, with working links and coloured code, and can be read as source", async () => {
      const page = await suite.open("#cart/README.md");
      await expectTexts(page.locator(".markdown :is(strong, th, [data-scope=keyword])"), [
        "items",
        "const",
        "new",
        "Call",
        "Does",
      ]);
      await byRole(page, "link", "usage").click();
      await expectTexts(currentSymbol(page), ["Usage"]);
      expect((await byRole(page, "heading", "Usage").boundingBox()).y).toBeWithin(80, 200);
      expect(await byRole(page, "link", "the source").getAttribute("href")).toBe("#cart/src/cart.ts:10");
      await byRole(page, "radio", "source").check();
      await sourceOf(page).getByText("## Usage").waitFor();
    });

    test("a 20,000-line file opens whole, with few elements, and shows an edit on return", async () => {
      const text = Array.from({ length: 20_000 }, (_, n) => `entry ${n + 1}\n`).join("");
      writeFiles(join(root, "tools/ledger"), { "big.txt": text });
      const page = await suite.open("#ledger/big.txt:19990");
      await expectTexts(page.locator('[data-line="19990"]'), ["entry 19990"]);
      expect(await page.locator(".line").count()).toBeLessThan(300);
      expect(await sourceOf(page).textContent()).toContain("entry 10000\n");
      writeFiles(join(root, "tools/ledger"), { "big.txt": text.replace("entry 19990", "edited") });
      await page.evaluate(() => dispatchEvent(new Event("focus")));
      await expectTexts(page.locator('[data-line="19990"]'), ["edited"]);
    });

    test("the current symbol, or the selection, is saved as a note with its permalink", async () => {
      const page = await suite.open("#cart/src/cart.ts:10");
      const expectNote = (name, content) =>
        eventually(async () => {
          const note = await (await suite.server.post("notes", { project: "cart", kind: "memory", name })).json();
          expect(note.content).toContain(content);
        });
      const link = (lines) => `[src/cart.ts:${lines}](${suite.server.origin}/#cart/src/cart.ts:${lines})`;
      await expectTexts(currentSymbol(page), ["total"]);
      expect(await byRole(page, "button", "Send to capture service").count()).toBe(0);
      await byRole(page, "button", "Save as note").click();
      await page.getByLabel("Comment").fill("Tax is added here.");
      await byRole(page, "button", "Save").click();
      await expectNote("Cart.total", `Tax is added here.\n\n${link("10-12")}\n\n\`\`\`typescript\n  total() {\n`);

      await page.getByText("Saved the note").waitFor();
      await selectText(page.locator('[data-line="7"]'));
      await byRole(page, "button", "Save as note").click();
      await page.getByLabel("Title").fill("Pushing");
      await page.keyboard.press("Enter");
      await expectNote("Pushing", `${link("7")}\n\n\`\`\`typescript\n    this.items.push(price);\n\`\`\``);
    });

    test("with a capture service set, the browser posts the selection to it, without the token", async () => {
      const received = [];
      await using capture = Bun.serve({
        hostname: "127.0.0.1",
        port: 0,
        async fetch(request) {
          const headers = { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "content-type" };
          if (request.method === "POST")
            received.push([request.url, request.headers.has("authorization"), await request.json()]);
          return new Response(null, {
            headers,
            status: request.method === "POST" && received.length === 1 ? 503 : 204,
          });
        },
      });
      const { origin } = capture.url;
      await using server = await serve(root, { env: { LENS_CORTEX_URL: `${origin}/brain/` } });
      const page = await suite.open("#cart/src/cart.ts:15-16", { server, mayReach: origin });
      await byRole(page, "button", "Send to capture service").click();
      await byRole(page, "button", "Send").click();
      await page.getByText("refused it with status 503").waitFor();
      await byRole(page, "button", "Send").click();
      await page.getByText("Sent to the capture service").waitFor();
      const text = "export function checkout(cart: Cart) {\n  return cart.total();";
      const body = { text, project: "cart", path: "src/cart.ts", url: `${server.origin}/#cart/src/cart.ts:15-16` };
      expect(received[1]).toEqual([`${origin}/brain/api/capture`, false, expect.objectContaining(body)]);
      expect(await byRole(page, "button", "Save as note").count()).toBe(0);
    });
  },
);
