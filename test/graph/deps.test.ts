import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { TIME_RAN_OUT } from "../../src/files/scan.ts";
import { tangles } from "../../src/graph/deps/cycles.ts";
import { dependencies } from "../../src/graph/deps/dependencies.ts";
import { call, connect, lens } from "../support/lens.ts";
import { writeFiles } from "../support/scratch.ts";
import { openProjects, writeProjects } from "./in-process.ts";
import { GAME } from "./unity-project.ts";

const PROJECTS = {
  web: {
    "package.json": { name: "web", main: "dist/main.js", dependencies: { money: "^2.0", react: "19" } },
    "src/main.ts":
      'import "./setup";\nimport React from "react";\nconst cart = await import("./cart");\nimport "./gone";',
    "src/setup.ts": "",
    "src/cart.ts": 'import { price } from "./price";',
    "src/price.ts": 'import "./cart";\nexport { tax } from "money";',
    "src/dead.ts": 'import "./setup";',
    "src/cart.test.ts": 'import "./cart";',
  },
  money: {
    "package.json": { name: "money", version: "2.1.0", devDependencies: { 'odd"<name>': "1" } },
    "index.js": 'require("./tax");',
    "tax.js": "",
  },
  odd: { "package.json": { name: 'odd"<name>' } },
  stranger: { "main.js": 'require("money");\nrequire("./tax");', "tax.js": "" },
};

const root = writeProjects(PROJECTS);
const rowsIn = (root, args) => call(root, "deps", args).rows.map((row) => row.join(" "));
const filesIn = (root, args) => call(root, "deps", args).rows.map(([, file]) => file);

test("imports lists files, then what is external, and reports a path that leads nowhere", () => {
  expect(call(root, "deps", { project: "web", relative_path: "src/main.ts", depth: 3 })).toEqual({
    fields: ["project", "file", "depth", "via"],
    rows: [
      ["web", "src/cart.ts", 1, "src/main.ts:3"],
      ["web", "src/setup.ts", 1, "src/main.ts:1"],
      ["web", "src/price.ts", 2, "src/cart.ts:1"],
      ["money", "index.js", 3, "web:src/price.ts:2"],
    ],
    total: 4,
    truncated: false,
    external: ["react"],
    partial: ["web:src/main.ts imports ./gone, which is no visible file."],
  });
});

test("importers cross into the projects that require this one, and no others", () => {
  expect(rowsIn(root, { project: "money", relative_path: "tax.js", view: "importers", depth: 2 })).toEqual([
    "money index.js 1 line 1 imports tax.js",
    "web src/price.ts 2 line 2 imports money:index.js",
  ]);
});

test("path is a shortest chain, and says when only the reverse exists", () => {
  const chain = ["src/main.ts", "src/cart.ts", "src/price.ts", "index.js", "tax.js"];
  for (const to of ["tax.js", "money:tax.js"])
    expect(filesIn(root, { project: "web", relative_path: "src/main.ts", to })).toEqual(chain);
  const reverse = call(root, "deps", { project: "web", relative_path: "src/cart.ts", to: "src/main.ts" });
  expect([reverse.rows, reverse.partial]).toEqual([[], [expect.stringContaining("other way")]]);
});

test("cluster puts the most closely tied neighbour first", () => {
  expect(filesIn(root, { relative_path: "src/cart.ts", view: "cluster" })).toEqual([
    "src/price.ts",
    "src/cart.test.ts",
    "src/main.ts",
  ]);
});

test("entry points, orphans and cycles", () => {
  expect(rowsIn(root, { project: "web", view: "entry_points" })).toEqual([
    "web src/main.ts 0 declared in package.json",
  ]);
  expect(rowsIn(root, { view: "orphans" })).toEqual(["web src/dead.ts 0 nothing imports it"]);
  expect(rowsIn(root, { view: "cycles" })).toEqual([
    "web src/cart.ts 2 cycle 1: line 1 imports src/price.ts",
    "web src/price.ts 1 cycle 1: line 1 imports src/cart.ts",
  ]);
});

test("projects gives the versions asked for; a dependency's own dev-dependencies do not pass on", () => {
  const requiresMoney = "web package.json 1 requires money ^2.0 (checked out at 2.1.0)";
  expect(rowsIn(root, {})).toEqual(['money package.json 1 requires odd"<name> 1 (dev, in odd)', requiresMoney]);
  expect(rowsIn(root, { project: "web", depth: 5 })).toEqual([requiresMoney]);
  expect(rowsIn(root, { project: "stranger" })).toEqual([]);
});

test("the command draws Mermaid and DOT, with names escaped", () => {
  const drawn = (format) => lens(["deps", "--root", root, "--format", format]);
  expect(drawn("mermaid").stdout).toBe(
    'graph LR\n  n0["money"]\n  n1["odd"]\n  n2["web"]\n  n0 -.->|"odd#34;#60;name#62; 1"| n1\n  n2 -->|"^2.0"| n0\n',
  );
  expect(drawn("dot").stdout).toContain(
    '  n0 -> n1 [label="odd\\"<name> 1", style=dashed];\n  n2 -> n0 [label="^2.0"];\n}',
  );
  expect(drawn("svg")).toMatchObject({ code: 2, stderr: expect.stringContaining("mermaid or dot") });
  expect(lens(["deps", "money", "--view", "cycles", "--root", root]).code).toBe(1);
});

test("bad requests say what to change", async () => {
  await using server = await connect(root);
  const cases = [
    [{ project: "web", view: "importers" }, 'needs "relative_path"'],
    [{ project: "web", relative_path: "src/main.ts", view: "path" }, 'needs "to"'],
    [{ project: "web", relative_path: "cart.ts" }, "Did you mean src/cart.ts?"],
    [{ relative_path: "tax.js" }, "is ambiguous; it is in money, stranger"],
    [{ project: "web", relative_path: "../money/tax.js" }, "escapes the project root"],
    [{ project: "web", relative_path: ".env" }, "secret-pattern"],
  ];
  for (const [args, message] of cases) expect(await server.error("deps", args)).toContain(message);
});

test("the first call after an edit is right", async () => {
  const own = writeProjects(PROJECTS);
  await using server = await connect(own);
  const importers = () => server.text("deps", { project: "money", relative_path: "index.js", view: "importers" });
  expect(await importers()).toBe("# web\nsrc/price.ts | line 2 imports it");
  writeFiles(own, { "web/src/price.ts": "", "stranger/package.json": '{"dependencies":{"money":"2"}}' });
  expect(await importers()).toBe("# stranger\nmain.js | line 1 imports it");
});

describe("links that an import's first name does not show", () => {
  const others = writeProjects({
    python: { "app/__init__.py": "", "app/a.py": "from . import (\n  b as c,  # why (not)\n  NAME)", "app/b.py": "" },
    rust: {
      "Cargo.toml": '[package]\nname = "r"\nedition = "2021"',
      "src/lib.rs": 'mod a; mod b; mod c; mod d;\n#[path = "os/unix.rs"] mod sys;',
      "src/a.rs":
        "use crate::{b::{self, X}, c::*};\n// use crate::sys;\nfn f() { crate::d::g() }\nmod tests { use super::*; }",
      ...Object.fromEntries(["b", "c", "d", "os/unix"].map((name) => [`src/${name}.rs`, ""])),
    },
    go: {
      "go.mod": "module m",
      "main.go": 'package main\nimport "m/db"\nfunc main() { db.Open(); help() } // unused()\nfunc f(unused int) {}',
      "help.go": "package main\nfunc help() {}",
      "unused.go": "package main\nfunc unused() {}",
      "db/open.go": "package db\nfunc Open() {}",
      "db/close.go": "package db\nfunc Close() {}",
    },
    java: {
      "a/A.java": 'package a;\nimport b.*;\nclass A { Near n; Used u; String s = "Far"; }',
      "a/Near.java": "package a; class Near {}",
      "a/Far.java": "package a; class Far {}",
      "b/Used.java": "package b; public class Used {}",
      "b/Unused.java": "package b; public class Unused {}",
    },
    csharp: {
      "A.cs": "using Ext;\n[Audit] class A { void F() { 1.Twice(); } }",
      "Audit.cs": "namespace Other { class X {} }\nclass AuditAttribute {}",
      "Numbers.cs": "namespace Ext; static class Numbers { public static int Twice(this int n) => n; }",
      "Texts.cs": "namespace Ext; static class Texts {}",
    },
    rails: {
      "app/jobs/sync.rb": "Admin::HTTPClient::TIMEOUT # not User\n",
      "app/services/admin/http_client.rb": "",
      "app/models/user.rb": "",
    },
    elixir: { "a.ex": "defmodule A do\n  def f, do: Shop.Cart.new()\nend", "cart.ex": "defmodule Shop.Cart do\nend" },
    game: GAME,
  });
  test.each([
    ["python", "app/a.py", ["app/__init__.py", "app/b.py"]],
    ["rust", "src/a.rs", ["src/b.rs", "src/c.rs", "src/d.rs"]],
    ["rust", "src/lib.rs", ["src/a.rs", "src/b.rs", "src/c.rs", "src/d.rs", "src/os/unix.rs"]],
    ["go", "main.go", ["db/close.go", "db/open.go", "help.go"]],
    ["java", "a/A.java", ["a/Near.java", "b/Used.java"]],
    ["csharp", "A.cs", ["Audit.cs", "Numbers.cs"]],
    ["rails", "app/jobs/sync.rb", ["app/services/admin/http_client.rb"]],
    ["elixir", "a.ex", ["cart.ex"]],
    ["game", "Assets/Main.unity", ["Assets/Hero.prefab", "Assets/Rules.asset"]],
  ])("%s %s", (project, relative_path, expected) => {
    expect(filesIn(others, { project, relative_path })).toEqual(expected);
  });

  test("a script that only a prefab uses is no orphan", () => {
    expect(filesIn(others, { project: "game", view: "orphans" })).toEqual([]);
    expect(filesIn(others, { project: "go", view: "orphans" })).toEqual(["unused.go"]);
  });
});

test("an orphan's row says where it is named, and a script is no orphan", () => {
  const app = writeProjects({
    app: {
      "main.py": "import settings\n",
      "settings.py": 'PLUGINS = ["ext.audit.Audit"]\n',
      "ext/audit.py": "",
      "ext/dead.py": "",
      "scripts/seed.py": "",
      "README.md": "ext/dead.py\n",
    },
  });
  expect(rowsIn(app, { view: "orphans" })).toEqual([
    "app ext/audit.py 0 no links either way; but settings.py:1 names it",
    "app ext/dead.py 0 no links either way",
  ]);
});

test("a wide fan-out is cut, and its pages join up", () => {
  const files = Array.from({ length: 300 }, (_, index) => [`users/u${index}.js`, 'import "../hub.js";']);
  const wide = writeProjects({ wide: { "hub.js": "", ...Object.fromEntries(files) } });
  const args = { project: "wide", relative_path: "hub.js", view: "importers" };
  const options = { config: { limits: { index_wait_ms: 15_000 } } };
  const first = call(wide, "deps", args, options);
  const rest = call(wide, "deps", { ...args, cursor: first.next_cursor, limit: 500 }, options);
  expect([first.truncated, first.total, new Set([...first.rows, ...rest.rows].map(String)).size]).toEqual([
    true,
    300,
    300,
  ]);
});

test("wherever time runs out, no imported file is called an orphan or an entry point, and the next call is whole", async () => {
  const chain = Array.from({ length: 6 }, (_, n) => [`m${n + 1}.js`, `import "./m${n}.js";`]);
  const files = { "m0.js": "", "main.js": 'import "./m6.js";', ...Object.fromEntries(chain) };
  await using own = openProjects({ app: files }, { limits: { index_wait_ms: 15_000 } });
  const listed = async (job, view) =>
    (await dependencies(job, own.workspace, { project: "app", view, depth: 1 })).rows.map(({ file }) => file.path);
  let cutShort = 0;
  for (let looks = 0; looks < 40; looks++) {
    // An edit makes each round read the imports anew.
    for (const [path, text] of Object.entries({ ...files, "dead.js": "" }))
      writeFiles(own.root, { [`app/${path}`]: `${text}\n// ${looks}` });
    await own.modules("app");
    let left = looks;
    const job = Object.defineProperty(own.workspace.newJob(), "overdue", { get: () => left-- <= 0 });
    const [view, whole] = looks % 2 ? ["orphans", ["dead.js"]] : ["entry_points", ["main.js"]];
    const found = await listed(job, view);
    // The search for files that name an orphan comes last, when the list is whole already.
    const wasCut = job.partial.some((sentence) => !sentence.endsWith(TIME_RAN_OUT));
    if (wasCut) cutShort++;
    expect(found).toEqual(wasCut ? [] : whole);
    expect(await listed(own.workspace.newJob(), view)).toEqual(whole);
  }
  expect(cutShort).toBeWithin(10, 40);
}, 30_000);

test("tangles are the sets of nodes that reach each other, at any length", async () => {
  const property = fc.asyncProperty(
    fc.array(fc.record({ from: fc.nat(7), to: fc.nat(7) }), { maxLength: 14 }),
    (links) => {
      const reach = (start) => {
        const seen = new Set([start]);
        for (const node of seen) for (const { from, to } of links) if (from === node) seen.add(to);
        return seen;
      };
      const groups = [...Array(8).keys()].map((node) =>
        [...reach(node)].filter((other) => reach(other).has(node)).sort(),
      );
      const expected = new Set(groups.filter((group) => group.length > 1).map(String));
      expect(
        tangles(links)
          .map((group) => String(group.sort()))
          .sort(),
      ).toEqual([...expected].sort());
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 300 });
  const ring = Array.from({ length: 50_000 }, (_, from) => ({ from, to: (from + 1) % 50_000 }));
  expect(tangles(ring).map((group) => group.length)).toEqual([50_000]);
});
