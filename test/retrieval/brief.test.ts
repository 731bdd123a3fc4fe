import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { commitAll, git } from "../support/git.ts";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { headingsOf, PATIENT, SHOP } from "./shop.ts";

const root = makeWorkspace({ shop: SHOP, noted: SHOP }, { "bare/.svn/": "", "bare/cart.py": SHOP["shop/cart.py"] });
const shop = join(root, "shop");
writeFiles(shop, { "shop/cart.py": `${SHOP["shop/cart.py"]}\n\nLIMIT = 3\n` });
commitAll(shop, "Limit the cart");

const options = { config: { limits: PATIENT, allow_notes: true }, env: { PROJECT_LENS_DATA_DIR: scratchDir() } };
const server = await connect(root, options);
afterAll(() => server.close());
const TASK = "let checkout confirm an order twice";

function sectionsOf(args) {
  const { sections, partial } = call(root, "brief", { task: TASK, project: "shop", ...args }, options);
  return { ...Object.fromEntries(sections.map(({ name, rows }) => [name, rows])), partial };
}

test("it holds the code, its neighbours, its tests and its commits, each with its source", () => {
  const { snippets, skeletons, tests, commits } = sectionsOf();
  expect(snippets[0].slice(0, 4)).toEqual(["shop/cart.py", 19, 24, "Cart.checkout"]);
  expect(skeletons).toContainEqual([
    "shop/tax.py",
    "imported by shop/cart.py",
    expect.stringContaining("4 def levy_for(amount, region)"),
  ]);
  expect(tests).toEqual([
    ["tests/test_cart.py", 4, "test_checkout_charges_the_customer", "named after shop/cart.py; mentions checkout"],
  ]);
  const head = git(shop, ["rev-parse", "HEAD"]).trim();
  expect(commits).toContainEqual([head, expect.any(String), "shop/cart.py", "Limit the cart"]);
});

test("hints go first, and one that names nothing is reported", async () => {
  const text = await server.text("brief", { task: TASK, project: "shop", hints: ["deliver", "backoff.py", "nope"] });
  expect(headingsOf(text).slice(0, 3)).toEqual([
    "shop/mailer.py deliver",
    "shop/backoff.py RetryPolicy",
    "shop/cart.py Cart.checkout",
  ]);
  expect(text).toContain('The hint "nope" names no file');
});

test.each([150, 300])("%d tokens are kept to, and what did not fit is counted", async (max_tokens) => {
  const text = await server.text("brief", { task: TASK, project: "shop", max_tokens });
  expect(countTokens(text)).toBeLessThanOrEqual(max_tokens);
  expect(headingsOf(text)[0]).toBe("shop/cart.py Cart.checkout");
  expect(text).toMatch(/Left out to fit max_tokens: .*\d skeleton/);
});

test("relevant notes of every kind are there, however many of one kind match better", async () => {
  const save = (kind, name, content) => server.text("save_note", { project: "noted", kind, name, content });
  const many = Array.from({ length: 9 }, (_, n) => `- Checkout must confirm an order twice, rule ${n}.`);
  await save("memory", "Orders", many.join("\n"));
  await save("memory", "Lunch", "Soup on Fridays.");
  await save("handoff", "friday", "I stopped halfway through the checkout, after much else.");
  await save("annotation", "shop/cart.py", "Fragile; ask Ada.");
  const { notes, partial } = sectionsOf({ project: "noted" });
  expect([...new Set(notes.map(([kind, name]) => `${kind} ${name}`))]).toEqual([
    "memory Orders",
    "handoff friday",
    "annotation shop/cart.py",
  ]);
  expect(partial.join()).toContain("5 more notes");
});

test("a project without git has no commits, and a task that matches nothing says so", async () => {
  expect(sectionsOf({ project: "bare" })).toMatchObject({ commits: [], partial: undefined });
  expect(await server.text("brief", { task: "zebra xylophone", project: "shop" })).toStartWith("Nothing to show");
  expect(await server.error("brief", { task: " ", project: "shop" })).toContain("blank");
});
