import { afterAll, describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { isolated } from "../index/support.ts";
import { call, connect, lens } from "../support/lens.ts";
import { makeWorkspace, TOKENS } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { headingsOf, PATIENT, placesOf, routeOf, SHOP } from "./shop.ts";

const ledgerFile = (n) =>
  `/** Posts entry ${n} to the ledger. */\nexport function postEntry${n}(ledger) {\n${`  ledger.push({ mark: "🧿x", at: ${n} });\n`.repeat(50)}}\n`;

const root = makeWorkspace({
  shop: SHOP,
  books: Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`src/part${n}.js`, ledgerFile(n)])),
  edited: { "a.py": "def prune_orchard():\n    return 1\n" },
  narrowed: {
    ".project-context/config.yml": "\ufeffsources:\r\n  code: [src]\r\nexclude: ['**/old_*']\r\nservices: {x: 1}\r\n",
    "src/kiln.py": "def fire_kiln(): pass\n",
    "src/old_kiln.py": "def fire_kiln(): pass\n",
    "tools/kiln.py": "def fire_kiln(): pass\n",
    "kiln.md": "How to fire the kiln.\n",
  },
  vault: {
    ".env": "vault combination\n",
    "id_rsa.py": "def vault_combination(): pass\n",
    "open.py": `def vault_combination():\n    return "${TOKENS.github}"\n`,
  },
});
const options = {
  config: { limits: PATIENT, allow_notes: true },
  env: { PROJECT_LENS_DATA_DIR: scratchDir() },
};
const server = await connect(root, options);
afterAll(() => server.close());
const ask = (query, args) => server.text("query", { query, project: "shop", ...args });
const data = (query, args) => call(root, "query", { query, project: "shop", ...args }, options);

describe("auto picks the route", () => {
  test.each([
    ["levy_for", "exact", "shop/tax.py levy_for"],
    ["Cart.checkout", "exact", "shop/cart.py Cart.checkout"],
    ["deliver", "exact", "shop/mailer.py deliver"],
    ["shop/tax.py", "exact", "shop/tax.py"],
    ["cart.py:21", "exact", "shop/cart.py Cart.checkout"],
    ["ValueError: quantity must be at least one", "exact", "shop/cart.py Cart.add_item"],
    ["quantity must be at least one", "exact", "shop/cart.py Cart.add_item"],
    ["who calls levy_for?", "graph", "shop/cart.py Cart.checkout"],
    ["what calls levy_for in this shop", "graph", "shop/cart.py Cart.checkout"],
    ["what does send_receipt call", "graph", "shop/mailer.py deliver"],
    ["what does Cart extend", "graph", "shop/cart.py Basket"],
    ["send_receipt를 호출하는 함수", "graph", "shop/cart.py Cart.checkout"],
    ["send_receipt가 호출하는 함수", "graph", "shop/mailer.py deliver"],
    ["how is the customer charged", "ranked", "shop/cart.py Cart.checkout"],
    ["retry policies", "ranked", "shop/backoff.py RetryPolicy"],
    ["用户登录", "ranked", "shop/accounts.py sign_in"],
    ["비밀번호 확인", "ranked", "shop/accounts.py sign_in"],
    ['sales "tax" AND (region* -NEAR:', "ranked", "shop/tax.py levy_for"],
    ["deploy with gunicorn behind nginx", "ranked", "docs/hosting.md Behind nginx"],
    ["tests for checkout", "ranked", "tests/test_cart.py test_checkout_charges_the_customer"],
    ["salesTaxRegion", "ranked", "shop/tax.py levy_for"],
  ])("%s is %s", async (query, route, first) => {
    const text = await ask(query);
    expect([routeOf(text), headingsOf(text)[0]]).toEqual([route, first]);
  });

  test("a name's definition comes before its mentions, and source before tests", async () => {
    const files = headingsOf(await ask("Cart")).map((place) => place.split(" ")[0]);
    expect(files[0]).toBe("shop/cart.py");
    expect(files).toContainValues(["tests/test_cart.py", "examples/quick.py"]);
  });

  test("callers in source come before those in examples", () => {
    const caller = "from lib import ping\n\ndef go():\n    ping()\n";
    const files = { "examples/a.py": caller, "lib.py": "def ping(): pass\n", "z.py": caller };
    const reply = call(makeWorkspace({ app: files }), "query", { query: "who calls ping" }, options);
    expect(placesOf(reply)).toEqual(["z.py go", "examples/a.py go"]);
  });

  test("a named mode does not fall back", async () => {
    expect(await ask("salesTaxRegion", { mode: "exact" })).toBe("[route exact: no match]");
  });

  test("a path that has no such line says so, and promises no more", () => {
    const small = makeWorkspace({ app: { "a.py": "x = 1\n", "empty.py": "" } });
    const replies = ["a.py:9", "empty.py"].map((query) => call(small, "query", { query }, options));
    expect(replies).toMatchObject([
      { rows: [], withheld: 0, truncated: false, partial: ["app: a.py has no line 9, only 1 line."] },
      { rows: [], withheld: 0, truncated: false, partial: ["app: empty.py is empty."] },
    ]);
  });

  test("a ranking is widened by what its best rows call", async () => {
    const text = await ask("how is the customer charged", { limit: 1 });
    expect(text).toContain("calls shop/tax.py: levy_for\ncalls shop/mailer.py: send_receipt");
  });
});

describe("the budget", () => {
  test.each([200, 700, 1800])("%d tokens are kept to, by o200k", async (max_tokens) => {
    const text = await ask("post an entry to the ledger", { project: "books", max_tokens });
    expect(countTokens(text)).toBeWithin(max_tokens / 2, max_tokens + 1);
    expect(headingsOf(text).length).toBeGreaterThan(0);
  });

  test("the reply says which ceiling bound", () => {
    const counts = (args) => {
      const { rows, matched, withheld, limited_by } = data("ledger entry", { project: "books", ...args });
      return [rows.length + withheld, matched, limited_by];
    };
    expect(counts({ limit: 2, max_tokens: 20_000 })).toEqual([12, 12, "limit"]);
    expect(counts({ max_tokens: 200, limit: 50 })).toEqual([12, 12, "max_tokens"]);
    expect(counts({ limit: 50, max_tokens: 20_000 })).toEqual([12, 12, null]);
  });

  test.each(["ledger entry", "ledger.push"])("the pages of %p hold each passage once", (query) => {
    const args = { project: "books", limit: 5 };
    const placesIn = ({ rows }) => rows.map(([, file, , , symbol]) => `${file} ${symbol}`);
    const pages = [data(query, args)];
    while (pages.at(-1).truncated) pages.push(data(query, { ...args, cursor: pages.at(-1).next_cursor }));
    const whole = data(query, { ...args, limit: 500, max_tokens: 20_000 });
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.flatMap(placesIn)).toEqual(placesIn(whole));
    expect(pages.at(-1)).toMatchObject({ total: whole.rows.length, withheld: 0 });
    const cursor = pages[0].next_cursor;
    expect(() => data(query, { ...args, cursor, glob: "*.js" })).toThrow("cursor");
    expect(() => data(query, { ...args, cursor: `zzzzzzzzzzzzz${cursor}` })).toThrow("cursor");
  });

  test("a row's text is the lines that it names", () => {
    const { rows } = data("cart items customer receipt", { max_tokens: 400 });
    expect(rows.length).toBeGreaterThan(1);
    for (const [, file, start, end, , text] of rows)
      expect(text).toBe(
        SHOP[file]
          .split("\n")
          .slice(start - 1, end)
          .join("\n"),
      );
  });
});

describe("scope", () => {
  test("filters narrow, and one that leaves nothing says so", async () => {
    expect(headingsOf(await ask("checkout cart", { path_prefix: "examples" }))[0]).toStartWith("examples/quick.py");
    expect(headingsOf(await ask("shop nginx", { source: "docs" }))).toEqual(["docs/hosting.md Behind nginx"]);
    expect(await ask("shop nginx", { source: "code" })).not.toContain("hosting.md");
    expect(await ask("checkout cart", { glob: "*.rs" })).toContain('No file matches glob "*.rs"');
  });

  test("with no selector, the project that answers best comes first", () => {
    expect(data("sales tax of a region", { project: undefined }).rows[0].slice(0, 2)).toEqual(["shop", "shop/tax.py"]);
  });

  test("a project's own config narrows, and an invalid one is reported", async () => {
    const files = async () => headingsOf(await ask("fire the kiln", { project: "narrowed" })).sort();
    expect(await files()).toEqual(["kiln.md", "src/kiln.py fire_kiln"]);
    writeFiles(join(root, "narrowed"), { ".project-context/config.yml": "sources: [1]\n" });
    expect(await files()).toHaveLength(4);
    expect(await ask("fire the kiln", { project: "narrowed" })).toContain("config.yml is invalid");
    writeFiles(join(root, "narrowed"), { ".project-context/config.yml": "sources:\n  semantic_exclude: [src]\n" });
    expect(await ask("fire the kiln", { project: "narrowed" })).toContain("semanticExclude must be spelled so");
  });

  test("secret files stay out, and tokens are masked", async () => {
    const text = await ask("vault combination", { project: "vault" });
    expect(headingsOf(text)).toEqual(["open.py vault_combination"]);
    expect(text).toContain("[REDACTED]");
  });

  test("with no time to index, the likeliest files still answer", () => {
    const filler = Array.from({ length: 400 }, (_, n) => [`a${n}.py`, `def f${n}(): return "sales"\n`]);
    const cold = makeWorkspace({ app: { ...Object.fromEntries(filler), ...SHOP } });
    const config = { limits: { ...PATIENT, index_wait_ms: 1 } };
    const reply = call(cold, "query", { query: "sales tax of a region" }, { config });
    expect(placesOf(reply)[0]).toBe("shop/tax.py levy_for");
    expect(reply.partial.join()).toContain("Still indexing");
  });

  test("too many files are shortlisted, which is said", () => {
    const config = { limits: { ...PATIENT, query_files: 3 } };
    const reply = call(root, "query", { query: "sales tax of a region" }, { config });
    expect(placesOf(reply)[0]).toBe("shop/tax.py levy_for");
    expect(reply.partial.join()).toContain("shortlist");
  });
});

test("the first query after an edit is right", async () => {
  const found = (query) => ask(query, { project: "edited" });
  expect(await found("prune the orchard")).toStartWith("a.py:1-2 prune_orchard");
  writeFiles(join(root, "edited"), { "a.py": "import os\n\ndef prune_orchard():\n    return 2\n" });
  expect(await found("prune the orchard")).toStartWith("a.py:3-4 prune_orchard\ndef prune_orchard():\n    return 2");
  rmSync(join(root, "edited/a.py"));
  expect(headingsOf(await found("prune the orchard"))).toEqual([]);
});

test("an annotation ranks at once, on a shortlist too, and no longer once deleted", async () => {
  const note = { project: "shop", kind: "annotation", name: "shop/backoff.py" };
  const query = "thundering herd protection";
  expect(headingsOf(await ask(query))).toEqual([]);
  await server.text("save_note", { ...note, content: "Guards against a herd.", keywords: ["thundering"] });
  expect(headingsOf(await ask(query))).toEqual(["shop/backoff.py RetryPolicy"]);
  const wide = { ...options, config: { limits: { ...PATIENT, query_files: 3 } } };
  expect(placesOf(call(root, "query", { query }, wide))).toEqual(["shop/backoff.py RetryPolicy"]);
  await server.text("save_note", { ...note, mode: "delete" });
  expect(headingsOf(await ask(query))).toEqual([]);
});

test("a blank or endless query is refused, and any other text is answered", async () => {
  expect(await server.error("query", { query: " \n" })).toContain("blank");
  expect(await server.error("query", { query: "a ".repeat(3000) })).toContain("4000 characters");
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("who calls ", "cart", '"', ".py:0", "\\", "를 호출"),
  );
  const mode = fc.constantFrom("auto", "exact", "ranked", "semantic", "graph");
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 4 }), mode, async (pieces, mode) => {
      expect(await ask(`${pieces.join("")}x`, { mode })).toMatch(/\[route \w+/);
    }),
    { seed: 6, numRuns: 60 },
  );
});

test("the command explains each row, and exits 1 when nothing matches", () => {
  const run = (...args) => lens(["query", ...args, "-p", "shop", "--root", root], options);
  const { stdout } = run("sales tax", "--explain");
  expect(stdout).toMatch(/tax\.py:4:# score [\d.]+, text [\d.]+, definition .* role 1\.00, variety 1\.00/);
  expect(run("zebra xylophone").code).toBe(1);
});

test("among more files than are ranked, terms come from the store, and the answers are the same", async () => {
  const files = {
    "tax.py": "def levy(amount):\n    # sales tax\n    return amount\n",
    "a.py": "from tax import levy\nlevy(1)\n",
    "b.py": "b = 1\n",
    "c.py": "c = 1\n",
  };
  await using large = await connect(makeWorkspace({ app: files }), isolated({ limits: { query_files: 3 } }));
  expect(await large.text("trace", { project: "app", symbol: "levy" })).toContain("levy(1)");
  expect(await large.text("query", { project: "app", query: "the sales tax" })).toMatch(/^tax\.py:1-3 levy/);
});

test("within a file, a function goes before a table with the same words", () => {
  const text = 'RATES = {\n    "sales tax": 1,\n    "tax": 2,\n}\n\n\ndef levy():\n    return rate("sales tax")\n';
  const { rows, fields } = call(makeWorkspace({ app: { "a.py": text } }), "query", { query: "wrong sales tax" });
  expect(rows.map((row) => row[fields.indexOf("symbol")])).toEqual(["levy", "RATES"]);
});
