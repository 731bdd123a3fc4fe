import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { makeRepo } from "./support/git.ts";
import { lens } from "./support/lens.ts";
import { scratchDir, writeFiles } from "./support/scratch.ts";

const CART = `TAX_RATE = 0.2

class Cart:
    def total(self):
        return round(self.net * (1 + TAX_RATE), 2)

def forgotten():
    pass
`;
const root = scratchDir({});
makeRepo(`${root}/shop`, {
  "cart.py": CART,
  "app.py": 'from cart import Cart\n\n@app.post("/checkout")\ndef checkout():\n    return Cart().total()\n',
});
makeRepo(`${root}/web`, { "pay.js": 'fetch("http://shop/checkout", { method: "POST" });\n' });
writeFiles(root, { "shop/cart.py": CART.replace("forgotten()", "forgotten(code)") });

/** What each command of the guide must print, in order. */
const SHOWN = [
  "shop",
  "shop",
  "Python",
  "total",
  "cart.py",
  "round(self.net",
  "TAX_RATE",
  "def total",
  "round(self.net",
  "def total",
  "app.py",
  "def total",
  "pay.js",
  "First commit",
  "First commit",
  "forgotten",
  "app.py",
  "forgotten",
];
const commands = [
  ...readFileSync(join(import.meta.dir, "../docs/guide.md"), "utf8").matchAll(/^project-lens ([^#\n]*)/gm),
].map(([, line]) => line.trim());

test.each(commands.map((line, at) => [line, SHOWN[at]]))("the guide's `%s`", async (line, shown) => {
  const words = line.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'|'$/g, ""));
  const { stdout, stderr, code } = await lens([...words, "--root", root]);
  expect([code, stdout + stderr]).toEqual([0, expect.stringContaining(shown)]);
});
