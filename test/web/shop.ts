import { join } from "node:path";
import { commitAll, git } from "../support/git.ts";
import { makeWorkspace } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";

const repeated = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

export const CART = `import { levy } from "@shop/tax";

export class Cart {
  items: number[] = [];

  add(price: number) {
    this.items.push(price);
  }

  total() {
    return levy(this.items.reduce((sum, price) => sum + price, 0));
  }
}

export function checkout(cart: Cart) {
  return cart.total();
}
`;

const README = `# Cart

Holds **items**. See [the source](src/cart.ts#L10) and [usage](#usage).

${repeated(30, (n) => `Paragraph ${n}.\n\n`)}## Usage

\`\`\`ts
const cart = new Cart();
\`\`\`

| Call | Does |
|---|---|
| add | adds |

${repeated(30, (n) => `Remark ${n}.\n\n`)}`;

/** Function `stepN` is on line 4N + 1. */
const STEPS = repeated(200, (n) => `export function step${n}() {\n  return "discount ${n}";\n}\n\n`);

/** Three projects in two groups. `cart` requires `tax`, and `tax` is dirty and on another branch. */
export function makeShop() {
  const root = makeWorkspace({
    "shop/cart": {
      "package.json": '{"name":"@shop/cart","dependencies":{"@shop/tax":"1"}}',
      "README.md": README,
      "src/cart.ts": CART.replace("price);", "price * 2);"),
      "src/steps.ts": STEPS,
      "docs/guide.md": repeated(150, (n) => `The discount of tier ${n} is explained here.\n`),
      "logo.png": Buffer.from([0x89, 0, 1, 2]),
      "empty.txt": "",
      ".env": "PASSWORD=hunter2\n",
    },
    "shop/tax": {
      "package.json": '{"name":"@shop/tax","main":"index.ts"}',
      "index.ts":
        "export function levy(amount: number) {\n  return amount * 1.2;\n}\n\nexport const sample = levy(1);\n",
    },
    "tools/ledger": {
      "go.mod": "module example.com/ledger\n",
      "main.go": "package main\n\n// No discount here.\nfunc checkout() {}\n",
    },
  });
  commitAll(writeFiles(join(root, "shop/cart"), { "src/cart.ts": CART }), "Stop doubling prices");
  git(writeFiles(join(root, "shop/tax"), { "draft.txt": "rates\n" }), ["checkout", "--quiet", "-b", "new-rates"]);
  return root;
}
