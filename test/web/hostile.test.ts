import { expect, test } from "bun:test";
import { join } from "node:path";
import { commitAll, git } from "../support/git.ts";
import { makeWorkspace } from "../support/projects.ts";
import { byRole, expectTexts, goTo, inBrowser } from "./explorer.ts";
import { serve } from "./launch.ts";

const PAYLOAD = "<img src=x onerror=window.ran=1>";
const PROJECT = `${PAYLOAD} #1?`;
const NAMES = [
  `${PAYLOAD}.js`,
  "100% a#b?c&d.txt",
  "at:12",
  "__proto__",
  "用户 é(1).txt",
  "line\nbreak.txt",
  "gpj.\u202ex.txt",
];
const spelled = (text) => text.replace("\n", "\\x0a").replace("\u202e", "\\u202e");

const README = `# ${PAYLOAD}

<script>window.ran = 1</script>

<style>body { display: none }</style>

<iframe src="/icon.svg?framed"></iframe>

<svg onload="window.ran = 1"><script>window.ran = 1</script></svg>

<form><input name="localName"><input name="childNodes"></form>

<p id="app" class="toast" onclick="window.ran = 1">clickable</p>

![tracker](/icon.svg?tracked) [one](javascript:window.ran=1) [two](data:text/html,x) <a href=" jav&#x09;ascript:window.ran=1">three</a>
`;

function makeHostileWorkspace() {
  const files = Object.fromEntries(NAMES.map((name) => [name, `const s = "</script>${PAYLOAD}"; // \u202e needle\n`]));
  const others = {
    "README.md": README,
    "deep.md": `${"> ".repeat(20_000)}x`,
    "wide.json": `"${"x".repeat(1_000_000)}"`,
  };
  const key = `${PAYLOAD}/${PROJECT}`;
  const root = makeWorkspace({ [key]: { ...files, ...others } });
  git(join(root, key), ["checkout", "--quiet", "--orphan", "<svg/onload=window.ran=1>"]);
  commitAll(join(root, key), PAYLOAD);
  return root;
}

const hashOf = (path) => `#${encodeURIComponent(PROJECT)}/${encodeURIComponent(path)}`;

inBrowser(
  "the explorer on a hostile repository",
  () => serve(makeHostileWorkspace()),
  (suite) => {
    const expectInert = async (page) => {
      expect(await page.evaluate(() => window.ran)).toBeUndefined();
      expect(
        await page.locator("body :is(script, style, iframe, img:not(.brand img), [onclick], [onload])").count(),
      ).toBe(0);
    };

    test("names, branches, commit messages and code are shown as text, and every file opens", async () => {
      const page = await suite.open("");
      await expectTexts(page.locator(".project .name"), [PROJECT, PAYLOAD, "<svg/onload=window.ran=1>"]);
      await expectInert(page);
      await page.locator(".project").click();
      for (const name of NAMES) {
        await byRole(page, "treeitem", spelled(name)).click();
        await expectTexts(page.locator(".file-bar h1"), [spelled(name)]);
        await expectTexts(page.locator(".code .line"), [`const s = "</script>${PAYLOAD}"; // \\u202e needle`]);
      }
      await byRole(page, "tab", "history").click();
      await page.locator(".choices button", { hasText: PAYLOAD }).click();
      await page.locator(".diff").waitFor();
      await expectInert(page);

      await goTo(page, `#?q=${encodeURIComponent(`script>${PAYLOAD}`)}&mode=regex`);
      await expectTexts(
        page.locator("mark"),
        NAMES.map(() => `script>${PAYLOAD}`),
      );
      await expectInert(page);
    });

    test("Markdown runs nothing, fetches nothing and links only to pages", async () => {
      const page = await suite.open(hashOf("README.md"));
      const article = page.locator(".markdown");
      await article.getByText("clickable").click();
      expect(await article.textContent()).toContain("<script>window.ran = 1</script>");
      expect(await article.textContent()).toContain("tracker one two three");
      expect(await article.locator("a, form, input, [id], .toast").count()).toBe(0);
      const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      expect(fetched.filter((url) => url.includes("?"))).toEqual([]);
      await expectInert(page);
    });

    test("endless nesting and an endless line are cut, and say so", async () => {
      const page = await suite.open(hashOf("deep.md"));
      await page.getByText("nested too deeply to render").waitFor();
      await goTo(page, hashOf("wide.json"));
      await page.getByText("997,002 more characters").waitFor();
      expect(await page.locator(".code").evaluate((box) => box.scrollWidth)).toBeGreaterThan(10_000);
    });
  },
  // The policy is switched off, to show that the page is safe without it.
  { bypassCSP: true },
);
