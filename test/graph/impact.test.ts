import { afterAll, beforeEach, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { commitAll, git } from "../support/git.ts";
import { call, connect, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";

const TAX = "export function vat(n) {\n  return n * 0.2;\n}\n\nexport function duty(n) {\n  return n * 0.1;\n}\n";

const root = makeWorkspace({
  money: {
    "package.json": '{"name":"money"}',
    "index.js": 'export * from "./tax.js";\n',
    "tax.js": TAX,
    "total.js": 'import { vat } from "./index.js";\nexport function total(n) {\n  return n + vat(n);\n}\n',
    "customs.js": 'import { duty } from "./index.js";\nexport function clear() {\n  return duty(1);\n}\n',
    "old/total.js": "export function total() {}\n",
    "test/sum.test.js": 'import { total } from "../total.js";\ntotal(1);\n',
    "test/tax.test.js": "// Runs the built package.\n",
    "rates.md": "",
  },
  shop: {
    "package.json": '{"dependencies":{"money":"^1"}}',
    "cart.js": 'import { vat } from "money";\nexport function pay() {\n  return vat(5);\n}\n',
  },
  stranger: { "a.js": 'import { vat } from "money";\nvat(1);\n' },
  gopher: {
    "go.mod": "module m\n",
    "main.go": 'package main\n\nimport "m/db"\n\nfunc main() {\n\tdb.Open()\n\thelper()\n}\n',
    "help.go": "package main\n\nfunc helper() {}\n",
    "db/open.go": "package db\n\nfunc Open() {}\n",
    "db/close.go": "package db\n\nfunc Close() {}\n",
  },
});
const money = join(root, "money");
for (const rate of ["0.21", "0.2"]) {
  writeFiles(money, { "tax.js": TAX.replace("0.2", rate), "rates.md": rate, ".env": rate });
  commitAll(money, "Change the rate");
}

const options = { config: { limits: { index_wait_ms: 15_000 } } };
const server = await connect(root, options);
afterAll(() => server.close());
beforeEach(() => {
  for (const project of ["money", "gopher"]) git(join(root, project), ["reset", "--hard", "--quiet"]);
});

const impact = (args) => server.text("impact", { project: "money", ...args });
const rowsOf = (args) =>
  call(root, "impact", { project: "money", ...args }, options).rows.map((row) => row.slice(0, 4).join(" "));

test("a symbol reaches its callers, their tests and the projects that require it, and nothing else", () => {
  const data = call(root, "impact", { project: "money", symbol: "vat" }, options);
  expect(data).toMatchObject({
    changed: ["tax.js (vat)"],
    counts: { dependents: 2, tests: 2, projects: 1 },
    truncated: false,
  });
  expect(data.rows).toEqual([
    ["shop", "package.json", "project", 1, "requires money ^1; 1 file affected"],
    ["money", "total.js", "caller", 1, "line 3 in total: return n + vat(n);"],
    ["shop", "cart.js", "caller", 1, "line 3 in pay: return vat(5);"],
    ["money", "test/tax.test.js", "test", 1, "named after tax.js"],
    ["money", "test/sum.test.js", "test", 2, "line 2: total(1);"],
    ["money", "rates.md", "co-change", 1, "in 3 of the 3 recent commits to tax.js"],
  ]);
});

test("an override reaches the callers of the method that it overrides", () => {
  const sinks = makeWorkspace({
    log: {
      "sink.ts": "export interface Sink { emit(): void }\nexport class Null implements Sink { emit() {} }\n",
      "file.ts": 'import type { Sink } from "./sink";\nexport class File implements Sink { emit() {} }\n',
      "log.ts": 'import type { Sink } from "./sink";\nexport function log(sink: Sink) { sink.emit(); }\n',
    },
  });
  const { rows } = call(sinks, "impact", { project: "log", symbol: "File.emit" }, options);
  expect(rows).toEqual([["log", "log.ts", "caller", 1, expect.stringContaining("line 2 in log [likely]")]]);
});

test("a removed method is missed by its own callers, not by a namesake's or by comments", () => {
  const classes = (body) => `export class Pool {\n${body}}\nexport class Door {\n  close() {}\n}\n`;
  const use = (code) => `import { Door, Pool } from "./pool";\n// close\n${code}\n`;
  const workspace = makeWorkspace({
    app: {
      "pool.ts": classes("  close() {}\n"),
      "a.ts": use("new Pool().close();"),
      "b.ts": use("new Door().close();"),
    },
  });
  writeFiles(join(workspace, "app"), { "pool.ts": classes("") });
  const { rows } = call(workspace, "impact", { project: "app" }, options);
  expect(rows.filter((row) => row[4].includes("removed"))).toEqual([
    ["app", "a.ts", "reference", 1, "line 3 names close, which was removed"],
  ]);
});

test("a file reaches its importers by depth, and says when there are more", async () => {
  expect(rowsOf({ relative_path: "tax.js" })).toEqual([
    "shop package.json project 2",
    "money index.js importer 1",
    "money customs.js importer 2",
    "money total.js importer 2",
    "shop cart.js importer 2",
    "money test/tax.test.js test 1",
    "money test/sum.test.js test 3",
    "money rates.md co-change 1",
  ]);
  expect(await impact({ relative_path: "tax.js", depth: 1 })).toContain("At least 3 more files beyond depth 1");
});

test("an uncommitted edit follows only the function that it touches", async () => {
  expect(await impact({})).toBe("No uncommitted changes.");
  writeFiles(money, { "tax.js": TAX.replace("0.1", "0.15") });
  const text = await impact({});
  expect(text).toStartWith(
    "tax.js (duty): 2 dependents, 1 test, 0 other projects\n# money: caller\ncustoms.js | line 3 in clear",
  );
  expect(text).not.toContain("total.js");
});

test("a revision is matched to today's definitions by name, though their lines have moved", async () => {
  writeFiles(money, { "tax.js": `${"\n".repeat(20)}${TAX}` });
  for (const revision of ["HEAD", "HEAD~1..HEAD", "HEAD~1...HEAD"]) {
    const text = await impact({ revision });
    expect(text).toStartWith("tax.js (vat), rates.md:");
    expect(text).toContain("cart.js | line 3 in pay");
    expect(text).not.toMatch(/customs|\.env/);
  }
});

test("a renamed function leaves its old callers dangling, in other projects too", async () => {
  writeFiles(money, { "tax.js": TAX.replace("vat", "levy") });
  expect(await impact({})).toContain("# shop: reference\ncart.js | line 1 names vat, which was removed");
});

test("a deleted or moved file is followed to the imports that it breaks", async () => {
  rmSync(join(money, "index.js"));
  const text = await impact({});
  expect(text).toContain("total.js | line 1 imports it, which is gone");
  expect(text).toContain("cart.js | line 1 imports it, which is gone");
  git(money, ["reset", "--hard", "--quiet"]);
  git(money, ["mv", "total.js", "sum.js"]);
  expect(await impact({})).toContain("test/sum.test.js | line 1 imports total.js, which is gone");
});

test("in Go, only the files of a package that are used count, and a deleted sibling is missed by name", async () => {
  expect(rowsOf({ project: "gopher", relative_path: "db/open.go" })).toEqual(["gopher main.go importer 1"]);
  expect(await impact({ project: "gopher", relative_path: "db/close.go" })).toContain("Nothing was seen to use it");
  rmSync(join(root, "gopher/help.go"));
  expect(await impact({ project: "gopher" })).toContain("main.go | line 7 names helper, which was removed");
});

test("a package's manifest affects the projects that require it", async () => {
  expect(await impact({ relative_path: "package.json" })).toContain(
    "# shop: project\npackage.json | requires money ^1",
  );
});

test("bad requests say what to change", async () => {
  const failure = (args) => server.error("impact", { project: "money", ...args });
  expect(await failure({ symbol: "total" })).toContain("is ambiguous; use one of: old/total.js:total, total.js:total");
  expect(await impact({ symbol: "total.js:total" })).toContain("sum.test.js");
  expect(await failure({ symbol: "nothing" })).toContain("Symbol not found");
  expect(await failure({ symbol: "vat", revision: "HEAD" })).toContain("at most one of");
  expect(await failure({ revision: "--output=x" })).toMatch(/revision/i);
  expect(await failure({ relative_path: ".env" })).toContain("secret-pattern");
});

test("the command takes the project that you stand in", () => {
  writeFiles(money, { "tax.js": TAX.replace("0.1", "0.15") });
  const { code, stdout } = lens(["impact", "--root", root], { cwd: money, ...options });
  expect([code, stdout.split("\n")[0]]).toEqual([0, "money\tcustoms.js\tcaller\t1\tline 3 in clear: return duty(1);"]);
});

test("a file is reached from another language that imports it by its whole name", () => {
  const mixed = makeWorkspace({
    app: { "core.rs": "pub fn add() {}\n", "a.js": 'import { add } from "./core.rs";\n', "b.js": "export {};\n" },
  });
  const { rows, fields } = call(mixed, "impact", { project: "app", relative_path: "core.rs" });
  expect(rows.map((row) => row[fields.indexOf("file")])).toEqual(["a.js"]);
});
