// Replies that hold what their reader would otherwise ask for next.
import { afterAll, expect, test } from "bun:test";
import { connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const root = makeWorkspace({
  shop: {
    "api.py":
      'from flask import Flask\nfrom store import save\napp = Flask(__name__)\n@app.post("/orders")\ndef create():\n    return save()\n',
    "store.py": "def save():\n    pass\n",
    "credentials_store.py": "def login():\n    pass\n",
    "web/client.js": 'export function placeOrder() {\n  return fetch("/orders", { method: "POST" });\n}\n',
    "web/page.js": 'import { placeOrder } from "./client.js";\nfunction submit() {\n  placeOrder();\n}\n',
    "web/a/clamp.js": "export function clamp(n) {\n  return n & 7;\n}\n",
    "web/b/clamp.js": "export function clamp(n) {\n  return n & 7;\n}\n",
  },
  crate: {
    "Cargo.toml": '[package]\nname = "fmt"\n',
    "src/lib.rs":
      "pub fn render() {}\nfn run() {\n    render();\n}\n#[cfg(test)]\nmod checks {\n    fn helper() {\n        super::render();\n    }\n}\n",
    "README.md": "# Usage\n\nFirst this.\n\nThen call render.\n",
  },
  blog: {
    "models.py": "class Post:\n    def retract(self): ...\nclass Note:\n    def retract(self): ...\n",
    "task.py": "def sweep(item):\n    item.retract()\n",
    "sink.h": "namespace logs {\nclass Sink {\n public:\n  bool accepts();\n};\n}\n",
    "sink-inl.h":
      '#include "sink.h"\nbool logs::Sink::accepts() { return true; }\nvoid use(logs::Sink sink) { sink.accepts(); }\n',
  },
  tool: {
    "go.mod": "module x.io/tool\n\nrequire x.io/dep v1.2.0\n",
    "errors.go": 'package tool\n\nimport "errors"\n\nvar ErrFull = errors.New("the queue has no room for more jobs")\n',
    "queue.go":
      'package tool\n\nimport "x.io/dep"\n\nfunc Push(n int) error {\n\tif n > dep.Capacity() {\n\t\treturn ErrFull\n\t}\n\treturn nil\n}\n',
  },
});
const server = await connect(root);
afterAll(server.close);

test("an endpoint is found by its caller's name, and shows a step past each end", async () => {
  expect(await server.text("endpoints", { project: "shop", query: "placeOrder" })).toBe(
    [
      "# POST /orders (shop)",
      "server api.py:4 create",
      "  calls store.py:1 save",
      "client web/client.js:2 placeOrder",
      "  called by web/page.js:3 submit",
    ].join("\n"),
  );
});

test("a message in a variable comes with the condition that returns it", async () => {
  const text = await server.text("query", { project: "tool", query: "the queue has no room for more jobs" });
  expect(text).toMatch(/errors\.go:5-5 .*queue\.go:5-9 Push.*if n > dep\.Capacity\(\)/s);
});

test("a few namesakes are all read, and equal bodies are shown once", async () => {
  const text = await server.text("read_file", { project: "shop", symbols: ["clamp"] });
  expect(text.match(/^# .*/gm)).toEqual(["# shop web/a/clamp.js:1-3 clamp", "# shop web/b/clamp.js:1-3 clamp"]);
  expect(await server.text("find_symbol", { project: "shop", name: "clamp", body: true })).toEndWith(
    "}\nweb/b/clamp.js:1-3 clamp, the same as web/a/clamp.js:1",
  );
});

test("a Rust module of tests is one whatever its name", async () => {
  const text = await server.text("trace", { project: "crate", symbol: "render", tests: false });
  expect(text).toBe("crate src/lib.rs\n 3 run: render();\npartial: Left out 1 line in tests.");
});

test("beside code, a hit in prose has no body", async () => {
  const text = await server.text("search", { project: "crate", query: "render", format: "text", body: true });
  expect(text).toContain("Then call render.");
  expect(text).not.toContain("First this.");
});

test("with no sure row, the guesses are shown", async () => {
  expect(await server.text("trace", { project: "blog", symbol: "Post.retract" })).toBe(
    "[unresolved: 1 line by name only]\nblog task.py\n 2 sweep [name]: item.retract()",
  );
});

test("a C++ method that another header defines is the one that its class declares", async () => {
  expect(await server.text("trace", { project: "blog", symbol: "Sink::accepts" })).toStartWith(
    "blog sink-inl.h\n 3 use:",
  );
});

test("a missing definition names the setting that may hide it", async () => {
  expect(await server.error("read_file", { project: "shop", symbol: "login" })).toContain("1 file with a secret name");
  expect(await server.text("find_symbol", { project: "tool", name: "Capacity" })).toContain("package_sources");
});

test("two names for one definition are read once", async () => {
  const text = await server.text("read_file", { project: "shop", symbols: ["save", "store.save"] });
  expect(text.match(/def save/g)).toHaveLength(1);
  expect(text).toEndWith("store.save, as above");
});
