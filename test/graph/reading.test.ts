import { afterAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const root = makeWorkspace({
  app: {
    ".gitignore": "node_modules\n.venv\n",
    "package.json": JSON.stringify({ name: "app", dependencies: { "p-limit": "^5" } }),
    "requirements.txt": "Fancy-Lib\n",
    "go.mod": "module x.io/app\n\nrequire x.io/Dep v1.2.0\n",
    "run.js": 'import pLimit from "p-limit";\npLimit(2);\n',
    "flow.py": [
      "from flask import Flask",
      "class App(Flask):",
      "    pass",
      "@route('/x')",
      "def start():",
      "    middle()",
      "    detour()",
      "def detour():",
      "    middle()",
      "def middle():",
      "    finish()",
      "def finish():",
      "    pass",
      "",
    ].join("\n"),
    "tests/test_flow.py": "from flow import finish\ndef test_it():\n    finish()\n",
    "page.html": "<p>{{ detour() }}</p>\n",
  },
});
writeFiles(join(root, "app"), {
  "node_modules/p-limit/package.json": JSON.stringify({ name: "p-limit", version: "5.0.0", main: "index.js" }),
  "node_modules/p-limit/index.js":
    "export default function pLimit(n) {\n  return validateConcurrency(n);\n}\nfunction validateConcurrency() {}\n",
  "node_modules/p-limit/.env": "KEY=1\n",
  ".venv/pyvenv.cfg": "home = /usr\n",
  ".venv/lib/python3.12/site-packages/fancy_lib/__init__.py": "def fancy():\n    pass\n",
  ".venv/lib/python3.12/site-packages/other/__init__.py": "def fancy():\n    pass\n",
  ".venv/lib/python3.12/site-packages/Fancy_Lib-2.1.dist-info/METADATA": "Name: Fancy-Lib\nVersion: 2.1\n",
  ".venv/lib/python3.12/site-packages/Fancy_Lib-2.1.dist-info/RECORD": "fancy_lib/__init__.py,,\n",
});
const server = await connect(root);
afterAll(server.close);
const linesOf = (args) => call(root, "trace", args).rows.map(([, file, line]) => `${file}:${line}`);

describe("read_file", () => {
  test("numbers lines, and takes a range after the path or an absolute path alone", async () => {
    const read = (args) => server.text("read_file", args);
    expect(await read({ project: "app", relative_path: "flow.py:2-3", line_numbers: true })).toMatch(
      /^2\tclass App\(Flask\):\n3\t {4}pass\n?$/,
    );
    expect(await read({ relative_path: join(root, "app/page.html") })).toBe("<p>{{ detour() }}</p>\n");
    expect(await server.error("read_file", { relative_path: join(scratchDir({ x: "y" }), "x") })).toContain(
      "inside no project",
    );
  });

  test("finds symbols without a path", async () => {
    expect(await server.text("read_file", { symbol: "middle" })).toContain("def middle():\n    finish()");
    const text = await server.text("read_file", { symbols: ["start", "finish", "absent"] });
    expect(text).toMatch(/flow\.py:4-7 start\n@route.*flow\.py:12-13 finish\n.*absent/s);
  });
});

describe("trace", () => {
  test("leaves out tests when asked", () => {
    expect(linesOf({ symbol: "finish" })).toEqual(["flow.py:11", "tests/test_flow.py:3"]);
    expect(linesOf({ symbol: "finish", tests: false })).toEqual(["flow.py:11"]);
  });

  test("gives the shortest chain between two symbols", () => {
    expect(linesOf({ symbol: "start", to: "finish" })).toEqual(["flow.py:6", "flow.py:11"]);
  });

  test("finds the subtypes and uses of a type from outside", () => {
    expect(linesOf({ symbol: "Flask", direction: "subtypes" })).toEqual(["flow.py:2"]);
    expect(linesOf({ symbol: "Flask", direction: "references" })).toContain("flow.py:2");
  });

  test("references with guesses has every whole-word line", () => {
    expect(linesOf({ symbol: "detour", direction: "references", guesses: true })).toContainValues([
      "flow.py:7",
      "page.html:1",
    ]);
  });

  test("outline shows decorators", async () => {
    expect(await server.text("outline", { project: "app", relative_path: "flow.py" })).toContain("@route('/x')");
  });
});

describe("a dependency's source", () => {
  test("is listed, read and searched by its address, through the gate", async () => {
    const listed = await server.text("deps", { project: "app", view: "packages" });
    expect(listed).toMatch(/app::p-limit.*5\.0\.0/);
    expect(listed).toMatch(/app::fancy.lib.*2\.1/i);
    expect(await server.text("read_file", { project: "app::p-limit", symbol: "pLimit" })).toContain(
      "validateConcurrency(n)",
    );
    expect((await server.json("list_files", { project: "app::fancy-lib" })).files).toEqual(["__init__.py"]);
    expect(linesOf({ project: "app::p-limit", symbol: "validateConcurrency" })).toEqual(["index.js:2"]);
    expect(await server.error("read_file", { project: "app::p-limit", relative_path: ".env" })).toContain("secret");
    expect(await server.error("list_files", { project: "app::../.." })).toContain("..");
  });

  test("gives its version after rows, and neither in JSON nor in a file's raw text", async () => {
    const args = { project: "app::p-limit", query: "pLimit" };
    expect(await server.text("search", { ...args, format: "text" })).toEndWith("\n[p-limit@5.0.0]");
    expect(await server.text("search", { ...args, format: "json" })).not.toContain("5.0.0");
    expect(await server.text("read_file", { project: args.project, relative_path: "index.js" })).not.toContain("5.0.0");
  });

  test("is named by an empty find_symbol, and is never written", async () => {
    expect(await server.text("find_symbol", { name: "validateConcurrency", project: "app" })).toContain("app::p-limit");
    await using writer = await connect(root, { config: { allow_writes: true } });
    const args = { project: "app::p-limit", relative_path: "x.js", content: "" };
    expect(await writer.error("write_file", args)).toContain("read-only");
  });

  test("in Go's module cache needs package_sources, and an open mode", async () => {
    const env = { GOMODCACHE: scratchDir({ "x.io/!dep@v1.2.0/dep.go": "package dep\nfunc Put() {}\n" }) };
    const args = { project: "app::x.io/Dep" };
    expect(() => call(root, "list_files", args, { env })).toThrow("package_sources");
    expect(call(root, "list_files", args, { env, config: { package_sources: true } }).files).toEqual(["dep.go"]);
    const open = { env, config: { package_sources: true } };
    expect(call(root, "find_symbol", { project: "app", name: "Dep.Put" }, open).partial.join()).toContain("dep.go:2");
    expect(call(root, "find_project", { query: "Dep" }, open).partial.join()).toContain("app::x.io/Dep");
    expect(call(root, "find_project", { query: "Dep" }, { env }).partial).toBeUndefined();
    const config = { package_sources: true, access: "aliases", aliases: { app: join(root, "app") } };
    expect(() => call(root, "list_files", args, { env, config })).toThrow();
  });
});
