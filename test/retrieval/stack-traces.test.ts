import { afterAll, expect, test } from "bun:test";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const LICENCE =
  "# Copyright 2020 Acme. Licensed under the Apache License, Version 2.0.\n# Distributed without warranties of any kind.\n";
const pair = (inner, outer) => ({ [inner]: "package io.x;\ntwo\nthree\n", [outer]: "package io.x;\ntwo\nthree\n" });
const CASES = {
  Python: [
    pair("shop/tax.py", "shop/cart.py"),
    'Traceback (most recent call last):\n  File "/srv/x/shop/cart.py", line 3, in total\n    a()\n  File "/usr/lib/python3/json.py", line 9, in f\n  File "/srv/x/shop/tax.py", line 2, in levy\nKeyError: 1',
  ],
  JVM: [
    pair("src/main/java/io/x/Tax.java", "src/main/java/io/x/Cart.java"),
    "java.lang.IllegalStateException: no\n\tat io.x.Tax.levy(Tax.java:2)\n\tat java.base/java.util.List.forEach(List.java:9)\n\tat io.x.Cart.total(Cart.java:3)",
  ],
  Node: [
    pair("src/tax.js", "src/cart.js"),
    "TypeError: no\n    at levy (/app/src/tax.js:2:9)\n    at async file:///app/src/cart.js:3:1\n    at node:internal/main:9:1",
  ],
  Go: [
    pair("pkg/tax.go", "pkg/cart.go"),
    "panic: no\n\ngoroutine 1 [running]:\nx.io/pkg.Levy(...)\n\t/build/pkg/tax.go:2 +0x1d\nx.io/pkg.Total()\n\t/build/pkg/cart.go:3 +0x25",
  ],
  ".NET": [
    pair("Shop/Tax.cs", "Shop/Cart.cs"),
    "System.Exception: no\n   at Shop.Tax.Levy() in C:\\agent\\Shop\\Tax.cs:line 2\n   at Shop.Cart.Total() in C:\\agent\\Shop\\Cart.cs:line 3",
  ],
  Rust: [
    pair("src/tax.rs", "src/cart.rs"),
    "thread 'main' panicked at src/tax.rs:2:5:\nno\nstack backtrace:\n   1: shop::tax::levy\n             at ./src/tax.rs:2:5\n   2: shop::cart::total\n             at ./src/cart.rs:3:5",
  ],
  Ruby: [
    pair("lib/tax.rb", "lib/cart.rb"),
    "/var/app/lib/tax.rb:2:in 'levy': no (RuntimeError)\n\tfrom /var/app/lib/cart.rb:3:in `total'",
  ],
  PHP: [
    pair("src/Tax.php", "src/Cart.php"),
    "PHP Fatal error:  Uncaught Exception: no in /var/www/src/Tax.php:2\nStack trace:\n#0 /var/www/src/Cart.php(3): Tax->levy()\n#1 {main}",
  ],
};
const root = makeWorkspace({
  app: Object.assign({}, ...Object.values(CASES).map(([files]) => files)),
  licensed: { "a.py": `${LICENCE}import warranties\n\n\ndef claim():\n    return "licensed warranties"\n` },
  barrel: {
    "locales/index.ts": 'import { uzbekPlural } from "./rules";\n\nexport { default as uzbek } from "./uz";\n',
    "src/lib.rs": "use std::uzbek;\n\npub use other::Uzbek;\n",
  },
});
const server = await connect(root);
afterAll(server.close);

test.each(Object.entries(CASES))(
  "a %s stack trace gives its frames here, innermost first",
  async (_, [files, query]) => {
    const { fields, rows } = call(root, "query", { query });
    expect(rows.map((row) => row[fields.indexOf("file")])).toEqual(Object.keys(files));
    const brief = await server.text("brief", { task: query, project: "app" });
    const [inner, outer] = Object.keys(files).map((path) => brief.indexOf(path));
    expect(inner).toBeWithin(0, outer);
  },
);

test("a licence header and the imports are never a hit", async () => {
  const text = await server.text("query", { query: "licensed without warranties", project: "licensed" });
  expect(text).toContain("claim");
  expect(text).not.toMatch(/Copyright|import warranties/);
});

test("a re-export is a hit, without the imports beside it", async () => {
  const text = await server.text("query", { query: "the uzbek locale", project: "barrel", max_tokens: 1000 });
  expect(text).toMatch(/^locales\/index\.ts:3-3/m);
  expect(text).toMatch(/^src\/lib\.rs:3-3/m);
  expect(text).not.toMatch(/import |use std/);
});
