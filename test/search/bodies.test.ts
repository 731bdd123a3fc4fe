import { afterAll, expect, test } from "bun:test";
import { call, connect, lens } from "../support/lens.ts";
import { makeWorkspace, TOKENS } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";

const steps = (count, name) => Array.from({ length: count }, (_, n) => `    ${name}_${n} = ${n}\n`).join("");
const root = makeWorkspace({
  app: {
    ".gitignore": "node_modules/\n",
    "package.json": '{"name":"app","dependencies":{"tidy":"1"}}',
    "src/pay.py": `def other():\n    pass\n\n\ndef pay(x):\n    key = "${TOKENS.github}"\n    if x:\n        raise Declined(x)\n    raise Declined(0)\n`,
    "src/long.py": `def long():\n${steps(50, "before")}    needle()\n${steps(50, "after")}`,
    "src/many.py": Array.from({ length: 40 }, (_, n) => `def f${n}():\n${steps(20, "v")}    often()\n`).join(""),
    "src/use.js": "import { tidyUp } from 'tidy';\nexport function tidyUpLater() {}\n",
    "src/routes.js": `const a = 1;\nrouter.get("/beats", async () => {\n${steps(15, "v")}    limit(100);\n});\nconst b = 2;\n`,
    "src/table.js": `export const patches = {\n${"  a: 1,\n".repeat(30)}  wanted: 2,\n${"  b: 1,\n".repeat(30)}};\n`,
    "src/credentials_store.py": "x = 1\n",
    "src/model.py": `class Model:\n${steps(20, "a")}    checked = 1\n${steps(20, "b")}`,
    "ci.yml": "jobs:\n  build:\n    os: linux\n",
  },
});
writeFiles(`${root}/app/node_modules/tidy`, {
  "package.json": '{"name":"tidy","version":"1.0.0"}',
  "index.js": "export function tidyUp() {\n  return 7;\n}\n",
});
const server = await connect(root, { args: ["--lean"] });
afterAll(server.close);
const search = (args) => server.text("search", { project: "app", ...args });

test("body gives the function around its hits once, masked", async () => {
  expect(await search({ query: "Declined", body: true })).toBe(
    'src/pay.py\n5-def pay(x):\n6-    key = "[REDACTED]"\n7-    if x:\n8 pay:         raise Declined(x)\n9:    raise Declined(0)',
  );
  expect(lens(["search", "Declined", "--body", "--root", root]).stdout).toContain("def pay(x):");
});

test("body gives a window of a long function, and counts the hits past its budget", async () => {
  const window = await search({ query: "needle", body: true });
  expect(window.match(/^\d+/gm)).toHaveLength(21);
  expect(window).toEndWith("Shown only around the hit: long (1-102).");
  expect(await search({ query: "often", body: true })).toMatch(/No body for the last \d+ hits/);
  expect(await server.error("search", { query: "x", body: true, format: "files" })).toContain("format");
});

test("body gives the whole of a class that a hit declares, and little around a statement in one", async () => {
  expect((await search({ query: "class Model", body: true })).match(/^\d+/gm)).toHaveLength(42);
  expect((await search({ query: "checked", body: true })).match(/^\d+/gm).length).toBeLessThan(8);
});

test("body gives the whole of a route's callback, and only part of a long table", async () => {
  const linesOf = async (query) => (await search({ query, body: true })).match(/^\d+/gm).map(Number);
  for (const query of ["/beats", "limit"])
    expect(await linesOf(query)).toEqual(Array.from({ length: 18 }, (_, n) => n + 2));
  expect(await linesOf("wanted")).toHaveLength(21);
});

test("an empty listing counts the files that fit but have secret names", async () => {
  expect(await server.text("list_files", { project: "app", glob: "*credential*" })).toContain(
    "1 file with a secret name",
  );
  expect(await server.text("list_files", { project: "app", glob: "*.zig" })).not.toContain("secret");
});

test("a match across lines keeps its indentation", async () => {
  expect(await search({ query: "build:\\n.*os", multiline: true })).toBe("ci.yml\n2:build:\n3:  os: linux");
});

test("asking for ignored files shows their lines", async () => {
  expect(await search({ query: "function tidyUp", ignored: true })).toContain("node_modules/tidy/index.js\n1");
});

test("one read takes definitions and lines of several files", () => {
  const symbols = ["other", "ci.yml:3-3", "src/use.js:2-2", ".env:1-2"];
  expect(call(root, "read_file", { project: "app", symbols }).split("\n")).toEqual([
    "# app src/pay.py:1-2 other",
    "def other():",
    "    pass",
    "# ci.yml:3-3",
    "    os: linux",
    "# src/use.js:2-2",
    "export function tidyUpLater() {}",
    expect.stringContaining("secret"),
  ]);
});

test("the body of a name that only an installed package defines is that package's", async () => {
  expect(await server.text("find_symbol", { project: "app", name: "tidyUp", body: true })).toContain(
    "# app::tidy\nindex.js:1-3 tidyUp\nexport function tidyUp() {\n  return 7;",
  );
});
