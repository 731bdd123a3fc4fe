import { expect, test } from "bun:test";
import { commitAll, git, makeRepo } from "../support/git.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import {
  accessibilityFaults,
  byRole,
  eventually,
  expectClipboard,
  expectHash,
  expectTexts,
  inBrowser,
} from "./explorer.ts";
import { serve } from "./launch.ts";

const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");
const FILLER = lines(80, (n) => `Filler ${n}.\n`);

function start() {
  const root = scratchDir({});
  const api = `${root}/api`;
  makeRepo(api, { "old.py": lines(20, (n) => `kept_${n} = ${n}`) });
  git(api, ["mv", "old.py", "moved.py"]);
  writeFiles(api, {
    "app.py":
      'import shutil\nfrom files import copy\n\n@app.get("/orders/{id}")\ndef show(id):\n    shutil.copy(1)\n    copy(2)\n',
    "files.py": "def copy(a):\n    pass\n",
    "other/files.py": "def copy(a):\n    pass\n",
    "many/a.py": `from files import copy\n${lines(600, () => "copy(1)")}`,
    "zone/b.py": "from files import copy\ncopy(1)\nthing.copy(2)\n",
    "long.txt": lines(900, (n) => `line ${n}${n === 2 ? " wide".repeat(100) : ""}`),
    ".hidden.txt": "line (1\n",
    "README.md": `[Again](#use-1) [Far](guide.md#deep-dive)\n\n<p style="color: red">Styled</p>\n\n- first item\n- second item\n\n# Use\n\n${FILLER}# Use\n\n${FILLER}`,
    "guide.md": `${FILLER}Deep dive\n---------\n\n${FILLER}`,
  });
  commitAll(api, "Add the API\n\nWith a reason in its body.");
  git(api, ["checkout", "-qb", "work"]);
  writeFiles(api, { "files.py": "def copy(a, b):\n    pass\n" });
  makeRepo(`${root}/web`, { "ui.js": 'fetch("http://api/orders/7");\n' });
  git(`${root}/web`, ["checkout", "-qb", "fix-dirty-flag"]);
  return serve(root, { config: { allow_notes: true, limits: { index_wait_ms: 20_000 } } });
}

/** Clicks a word of a line in the reader. */
async function clickWord(page, line, word, options = {}) {
  const row = page.locator(`.line[data-line="${line}"]`);
  await row.waitFor();
  const column = (await row.textContent()).indexOf(word) + 1;
  const gutter = (await row.locator(".number").boundingBox()).width;
  await row.click({ position: { x: gutter + column * 7.5, y: 10 }, ...options });
}

const topOf = (locator) => locator.evaluate((element) => element.getBoundingClientRect().top);

inBrowser("the explorer on a system", start, (suite) => {
  test("a selection that is made across a scroll is saved as its own lines, and a comment outlasts a stray click", async () => {
    const page = await suite.open("#api/long.txt:632");
    await page.locator('.line[data-line="632"]').click({ position: { x: 58, y: 10 } });
    await page.locator(".code").evaluate((box) => box.scrollTo(0, 745 * 20));
    await page.locator('.line[data-line="753"]').click({ position: { x: 300, y: 10 }, modifiers: ["Shift"] });
    await byRole(page, "button", "Copy permalink").click();
    await expectClipboard(page, `${suite.server.origin}/#api/long.txt:632-753`);
    await byRole(page, "button", "Save as note").click();
    await expectTexts(page.locator("dialog figcaption"), ["long.txt:632-753"]);
    await page.getByLabel("Comment").fill("Worth keeping");
    await page.mouse.click(2, 2);
    await page.route("**/api/**", (route) => route.abort());
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await page.getByText("The server does not answer").first().waitFor();
    await page.unrouteAll();
    await byRole(page, "button", "Save").click();
    await page.getByText("Saved the note").waitFor();
    await page.goto(`${suite.server.origin}/#api?view=notes`);
    await byRole(page.locator("main"), "link", "long.txt").click();
    await page.getByText("Worth keeping").waitFor();
  });

  test("a note from rendered Markdown has the line of its text", async () => {
    const page = await suite.open("#api/README.md");
    await page.getByText("second item").selectText();
    await byRole(page, "button", "Save as note").click();
    await expectTexts(page.locator("dialog figcaption"), ["README.md:6"]);
  });

  test("the file palette shows in a narrow window, and keys then reach the code", async () => {
    const page = await suite.open("#api/app.py", { viewport: { width: 400, height: 700 } });
    await page.locator(".code").waitFor();
    await eventually(async () => {
      await page.keyboard.press("Control+p");
      expect(await page.locator("dialog").isVisible()).toBe(true);
    });
    await page.keyboard.type("long.txt");
    await page.keyboard.press("Enter");
    await page.getByText("line 3", { exact: true }).waitFor();
    await page.keyboard.press("j");
    await expectHash(page, "#api/long.txt:1");
  });

  test("a regex search shows the same lines again, names dot-files, and has their controls", async () => {
    const page = await suite.open("#api?q=line&mode=regex");
    await page.getByText("the Dot-files box").waitFor();
    const shown = await page.locator(".snippet .number").allTextContents();
    await page.reload();
    await expectTexts(page.locator(".snippet .number"), shown);
    await page.getByLabel("Query").fill("line (1");
    await page.getByLabel("Literal").check();
    await page.getByLabel("Dot-files").check();
    await expectTexts(page.locator(".card-head strong"), [".hidden.txt"]);
  });

  test("references: the pick is in the address, and a folder and its guesses are found past the first page", async () => {
    const page = await suite.open("#api/zone/?q=copy&mode=references");
    await page.getByRole("button", { name: "api/files.py:1" }).click();
    await expectHash(page, "#api/zone/?q=copy&mode=references&in=api&file=files.py");
    await expectTexts(page.locator(".snippet .number"), ["1", "2"]);
    await byRole(page, "button", "Show 1 more by name alone").click();
    await expectTexts(page.locator(".snippet .number"), ["1", "2", "3"]);
    await byRole(page, "link", "Pick another").click();
    await page.getByText("Which one?").waitFor();
  });

  test("a name is resolved where it stands", async () => {
    const page = await suite.open("#api/app.py");
    await clickWord(page, 6, "copy", { clickCount: 2 });
    await page.getByText("means something outside the workspace").waitFor();
    await clickWord(page, 7, "copy", { modifiers: ["Control"] });
    await expectHash(page, "#api/files.py:1");
  });

  test("history goes on past a rename, and a commit has its message and all its files", async () => {
    const page = await suite.open("#api/moved.py");
    await byRole(page, "tab", "history").click();
    await eventually(async () => expect(await page.locator(".choices li").count()).toBe(2));
    await page.locator(".choices button").first().click();
    await eventually(async () =>
      expect(await page.locator("dialog").textContent()).toMatch(
        /With a reason in its body.*10 files changed.*rename from old.py/s,
      ),
    );
  });

  test("blame stands in the gutter, and opens its commit", async () => {
    const page = await suite.open("#api/files.py");
    await byRole(page, "button", "Blame").click();
    await page.getByText("Not committed").waitFor();
    await page.locator(".blame button:enabled").click();
    await byRole(page, "heading", "Add the API").waitFor();
  });

  test("links reach repeated and underlined headings, every time, and the view outlasts a reload", async () => {
    const page = await suite.open();
    const complaints = [];
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    await page.goto(`${suite.server.origin}/#api/README.md`);
    const second = page.locator(".rendered h1").nth(1);
    for (const _ of [1, 2]) {
      await byRole(page, "link", "Again").click();
      await eventually(async () => expect(await topOf(second)).toBeLessThan(200));
    }
    await byRole(page, "link", "Far").click();
    await eventually(async () => expect(await topOf(page.locator(".rendered h2"))).toBeLessThan(200));
    await page.reload();
    await eventually(async () => expect(await topOf(page.locator(".rendered h2"))).toBeLessThan(200));
    expect(complaints).toEqual([]);
  });

  test("the gutter stays in view when the code scrolls sideways", async () => {
    const page = await suite.open("#api/long.txt");
    const number = page.locator('[data-number="1"]');
    const { x } = await number.boundingBox();
    await page.locator(".code").evaluate((box) => box.scrollTo(2000, 0));
    expect((await number.boundingBox()).x).toBe(x);
  });

  test("dirty means uncommitted changes, Back keeps the filter, and a wrong token replaces no good one", async () => {
    const page = await suite.open();
    await page.getByLabel("Filter projects").fill("dirty");
    await page.getByText("1 of 2 projects").waitFor();
    await page.keyboard.press("Enter");
    await expectHash(page, "#api");
    await page.goBack();
    await page.getByText("1 of 2 projects").waitFor();
    await page.goto(`${suite.server.origin}/?token=${"0".repeat(64)}`);
    await byRole(page, "heading", "Workspace").waitFor();
  });

  test("an edge of the map opens its endpoints, and an endpoint the code at both ends", async () => {
    const page = await suite.open("#?view=services");
    await byRole(page, "link", "web to api: 1 http endpoint").press("Enter");
    await expectHash(page, "#?view=services&from=web&to=api");
    await byRole(page, "link", "GET /orders/{}").click();
    await expectTexts(byRole(page, "region", "Both ends").locator("a"), ["api/app.py:4", "web/ui.js:1"]);
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test("the uncommitted changes have their API changes, impact and diff; so has a range", async () => {
    const page = await suite.open("#api?view=changes");
    await expectTexts(byRole(page, "region", "API changes").locator("tbody td"), [
      "changed",
      "files.py",
      "copy",
      "def copy(a)",
      "def copy(a, b)",
    ]);
    await byRole(page, "region", "Impact").getByText("app.py").first().waitFor();
    await page.getByText("+def copy(a, b):").waitFor();
    await page.getByLabel("Range").fill("HEAD");
    await page.keyboard.press("Enter");
    await byRole(page, "region", "API changes").getByText("show", { exact: true }).waitFor();
  });
});
