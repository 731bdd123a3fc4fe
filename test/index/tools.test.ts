import { afterAll, describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { outline } from "../../src/tools/outline.ts";
import { readFile } from "../../src/tools/read-file.ts";
import { status } from "../../src/tools/status.ts";
import { environment, executable, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";
import { databasesIn, isolated, openWorkspace, until } from "./support.ts";

const CART = `import os
from .tax import rate

class Cart(Base):
    # The sum, with tax.
    @cached
    def total(self, round_to: int = 2) -> float:
        def step(x):
            return x
        return 0

    def clear(self): pass

    @overload
    def add(self, item: int): ...
    @overload
    def add(self, item: str): ...

class Basket:
    def clear(self): pass
`;
const methods = (count) =>
  Array.from({ length: count }, (_, n) => `def step_${n}(a: dict[str, int], b: str = "x, y") -> int: pass\n`).join("");
const root = makeWorkspace({
  app: {
    "src/cart.py": CART,
    "src/aside.py": "def _aside(): pass\n",
    "src/checkout.py": "from .cart import Cart\ndef checkout(): return Cart()\n",
    "tests/test_cart.py": "def test_cart(): Cart()\n",
    "data.csv": "{}\n",
    "logo.png": "\0PNG",
    "src/wire.py": "a=f(b);".repeat(400),
    "src/packed.js": `${"function a(b){return(b)};".repeat(200)}\n`,
    "src/half.py": "def whole(): pass\nclass (((\n",
    ".tools/hidden.py": "def unlisted(): pass\n",
    ".env": "A=1\n",
  },
  big: { "long.py": methods(60), "longer.py": methods(400) },
});
const workspace = openWorkspace(root);
afterAll(() => workspace.close());

const at = (relative_path, more) => ({ project: "app", relative_path, ...more });

describe("outline", () => {
  test("of a file, as data and as text", async () => {
    const data = await workspace.data(outline, at("src/cart.py"));
    expect(data.fields).toEqual(["file", "line", "end", "kind", "name", "signature"]);
    expect(data.rows[1]).toEqual([
      "src/cart.py",
      7,
      10,
      "method",
      "Cart.total",
      "def total(self, round_to: int = 2) -> float",
    ]);
    expect(data.imports).toEqual(["os", ".tax"]);
    expect(await workspace.text(outline, at("src/cart.py"))).toStartWith(
      "imports: os .tax\n4-17 class Cart(Base)\n 7-10 @cached total(round_to: int = 2) -> float\n  8-9 step(x)\n 12 clear()\n",
    );
    expect((await workspace.data(outline, at("src/cart.py", { kind: "class" }))).total).toBe(2);
  });

  test("a long one drops parameter types, and a longer one is paged within the budget", async () => {
    expect(await workspace.text(outline, { project: "big", relative_path: "long.py" })).toStartWith(
      "1 step_0(a, b) -> int\n",
    );
    const text = await workspace.text(outline, { project: "big", relative_path: "longer.py" });
    expect(text).toContain("of 400; more with cursor");
    expect(countTokens(text)).toBeLessThan(2000);
  });

  test.each([
    ["src/packed.js", 0, "minified"],
    ["src/half.py", 1, "only partly parsed"],
    ["data.csv", 0, "no language"],
    ["src/wire.py", 0, "minified"],
    [".tools/hidden.py", 1, undefined],
  ])("of %s", async (path, total, remark) => {
    const data = await workspace.data(outline, at(path));
    expect([data.total, data.partial?.[0]]).toEqual([total, remark && expect.stringContaining(remark)]);
  });

  test.each([
    [".env", "Refusing to read"],
    ["../big/long.py", "escapes the project root"],
    ["nowhere.py", "not found"],
    ["logo.png", "binary"],
  ])("of %s is refused", (path, message) => expect(workspace.data(outline, at(path))).rejects.toThrow(message));

  test("of a project: used source first, then tests, then files without symbols", async () => {
    const { rows, files, partial } = await workspace.data(outline, { project: "app" });
    const paths = files.rows.map(([path]) => path);
    expect([paths[0], paths[4], paths.length]).toEqual(["src/cart.py", "tests/test_cart.py", 9]);
    expect(rows.slice(0, 2).map((row) => row[4])).toEqual(["Cart", "Basket"]);
    expect(files.rows[0].slice(0, 2)).toEqual(["src/cart.py", "python"]);
    expect(files.rows[0][2] / countTokens(CART)).toBeWithin(0.8, 1.2);
    expect(partial).toEqual([expect.stringContaining("2 source files went unparsed")]);
  });

  test("of a folder, in pages", async () => {
    const whole = await workspace.data(outline, at("src"));
    const first = await workspace.data(outline, at("src", { limit: 1 }));
    const rest = await workspace.data(outline, at("src", { cursor: first.next_cursor }));
    expect([...first.rows, ...rest.rows]).toEqual(whole.rows);
    expect(first.files).toEqual(whole.files);
    expect(whole.files.total).toBe(6);
    expect((await workspace.data(outline, at(".tools"))).partial[0]).toContain("hidden or ignored");
  });
});

describe("read_file with symbol", () => {
  const read = (symbol, more) => workspace.data(readFile, at("src/cart.py", { symbol, ...more }));
  const lines = (first, last) =>
    CART.split("\n")
      .slice(first - 1, last)
      .join("\n");

  test("has the comment, decorators and overloads", async () => {
    expect(await read("total")).toBe(lines(5, 10));
    expect(await read("Basket.clear")).toBe(lines(20, 20));
    expect(await read("add")).toBe(lines(14, 17));
    expect(await read("total", { offset: 9 })).toBe(lines(9, 10));
  });

  test("never guesses", async () => {
    await expect(read("clear")).rejects.toThrow("is ambiguous; use one of: Cart.clear, Basket.clear");
    await expect(read("totl")).rejects.toThrow("Closest matches: Cart.total");
    await expect(read("total", { offset: 11 })).rejects.toThrow("lines 5-10");
  });
});

test("status shows progress, what changed, and what was skipped and why", async () => {
  const section = async (name, args) =>
    (await workspace.data(status, args)).sections.find((each) => each.name === name).rows;
  expect(await section("skipped", { project: "app" })).toEqual([
    ["app", "src/packed.js", "minified"],
    ["app", "src/wire.py", "minified"],
    ["app", "src/half.py", "partly parsed"],
    ["app", "logo.png", "binary"],
  ]);
  // Earlier calls may have asked for a build, which would race with the edits below.
  await until(async () => (await section("projects")).every(([, state]) => state !== "indexing"));
  writeFiles(root, { "app/src/new.py": "", "app/data.csv": "[]\n" });
  rmSync(join(root, "app/src/aside.py"));
  expect(await section("changed")).toEqual([
    ["app", "data.csv", "modified"],
    ["app", "src/new.py", "new"],
    ["app", "src/aside.py", "deleted"],
  ]);
  expect((await section("projects"))[0].slice(0, 7)).toEqual(["app", "behind", 9, 7, 3, 3, 1]);
  expect((await section("projects", { project: "app" }))[0].slice(0, 4)).toEqual(["app", "current", 9, 9]);
});

describe("commands", () => {
  const home = makeWorkspace({ docs: { "guide.md": "# Install\n\n## Linux\n" } });
  const options = isolated();
  const run = (...args) => lens([...args, "--root", home], options);

  test("symbol and outline print as grep does, and keep what they parsed", () => {
    expect(run("symbol", "Linux")).toMatchObject({ code: 0, stdout: `${home}/docs/guide.md:3:## Linux\n` });
    expect(run("symbol", "Windows").code).toBe(1);
    expect(run("outline", "docs", "guide.md").stdout).toStartWith(`${home}/docs/guide.md:1:# Install\n`);
    expect(run("outline", "docs").stdout).toMatch(/^guide.md\tmarkdown\t\d+\tInstall\n$/);
    expect(run("status").stdout).toContain("docs\tcurrent\t1\t1");
  });

  test("index and cache", () => {
    expect(run("index", "docs").stdout).toContain("1 file (0 updated, 0 skipped), 2 definitions");
    expect(run("index", "nowhere")).toMatchObject({ code: 2, stderr: expect.stringContaining("Project not found") });
    expect(run("cache").stdout).toStartWith(join(home, "docs/.git"));
    expect(run("cache", "prune").stderr).toContain("removed 0 indexes");
    expect(run("cache", "wipe").code).toBe(2);
    expect(run("cache", "clear").stderr).toContain("removed 1 index");
    expect(databasesIn(options.cache)).toEqual([]);
  });

  test("watch indexes edits until it is stopped", async () => {
    expect(run("watch", "--interval", "soon").code).toBe(2);
    await using watcher = Bun.spawn([executable(), "watch", "--interval", "0.05", "--root", home], {
      env: environment(options),
    });
    writeFiles(home, { "docs/more.md": "# More\n" });
    await until(() => run("status").stdout.includes("docs\tcurrent\t2\t2"));
    watcher.kill("SIGINT");
    expect(await watcher.exited).toBe(0);
  });
});
