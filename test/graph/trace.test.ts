import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { call, connect, lens } from "../support/lens.ts";
import { TOKENS } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";
import { writeProjects } from "./in-process.ts";
import { openTracer, placesOf } from "./trace-support.ts";
import { GAME } from "./unity-project.ts";

const SHOP = {
  "pool.ts": "export class Pool {\n  close() {}\n}\nexport class Door {\n  close() {}\n}\nexport function idle() {}\n",
  "use.ts": `import { Pool } from "./pool";
export function stop(pool: Pool, loose: any) {
  pool.close(); // ${TOKENS.aws}
  loose.close();
}
stop(new Pool(), fetch("/"));
`,
};

describe("on the executable", () => {
  const root = writeProjects({ shop: SHOP });

  test("the data has the binding shape, and tokens are masked", () => {
    expect(call(root, "trace", { symbol: "Pool.close", depth: 2 })).toEqual({
      fields: ["project", "file", "line", "symbol", "text", "confidence", "depth"],
      rows: [
        ["shop", "use.ts", 3, "stop", "pool.close(); // [REDACTED]", "exact", 1],
        ["shop", "use.ts", 6, null, 'stop(new Pool(), fetch("/"));', "exact", 2],
      ],
      total: 2,
      truncated: false,
      unresolved: 1,
    });
  });

  test("MCP's text groups rows by file, marks guesses and pages", async () => {
    await using server = await connect(root);
    const args = { symbol: "close", project: "shop", line: "2" };
    expect(await server.text("trace", args)).toBe(
      "shop use.ts\n 3 stop: pool.close(); // [REDACTED]\n[unresolved: 1 more line by name only]\nshop use.ts\n 4 stop [name]: loose.close();",
    );
    const first = await server.text("trace", { ...args, guesses: true, limit: 1 });
    const [, cursor] = /cursor "(.*)"/.exec(first);
    expect(await server.text("trace", { ...args, guesses: true, cursor })).toBe(
      "shop use.ts\n 4 stop [name]: loose.close();",
    );
    expect(await server.error("trace", { symbol: "stop", relative_path: root })).toContain("must be relative");
    expect(await server.error("trace", { ...args, depth: 6 })).toContain("depth");
    expect(await server.error("trace", { ...args, relative_path: "../x" })).toContain("escapes the project root");
  });

  test("the command prints as grep does, and exits 1 on nothing", () => {
    const found = lens(["trace", "stop", "--root", root]);
    expect([found.code, found.stdout]).toEqual([0, `${root}/shop/use.ts:6:stop(new Pool(), fetch("/"));\n`]);
    const none = lens(["trace", "idle", "--root", root]);
    expect([none.code, none.stdout]).toEqual([1, ""]);
    expect(none.stderr).toContain("does not make it unused");
  });
});

describe("picking the symbol", () => {
  test("a symbol may be written with its file, its parameters, a Go receiver or a Go package", async () => {
    const repo =
      "package git\ntype Repo struct{}\nfunc (r *Repo) Head() {}\nfunc Open(r *Repo) {\n\tr.Head()\n\tOpen(r)\n}\n";
    await using tracer = openTracer({ shop: SHOP, vcs: { "go.mod": "module m\n", "repo.go": repo } });
    const places = async (symbol) => placesOf(await tracer.trace({ symbol }));
    for (const symbol of ["pool.ts:Pool.close", "Pool.close(force)", "Pool<T>::close"])
      expect(await places(symbol)).toEqual(["use.ts:3 exact"]);
    expect(await places("(*Repo).Head")).toEqual(["repo.go:5 exact"]);
    expect(await places("git.Open")).toEqual(["repo.go:6 exact"]);
    expect(await places("os.Open")).toEqual([]);
  });

  test("the direction says which kind of definition is meant, and versions for each platform are one", async () => {
    await using tracer = openTracer({
      app: {
        "go.mod": "module m\n",
        "a.go":
          "package a\ntype Render interface{ Draw() }\ntype Page struct{ Open int }\nfunc (Page) Render() {}\nfunc (Page) Draw() { Open() }\n",
        "open_unix.go": "package a\nfunc Open() {}\n",
        "open_windows.go": "package a\nfunc Open() {}\n",
        "a_test.go": "package a\nfunc TestOpen() { Open() }\n",
        "z.go": "package a\nfunc last() { Open() }\n",
      },
    });
    expect(placesOf(await tracer.trace({ symbol: "Render", direction: "implementors" }))).toEqual(["a.go:3 likely"]);
    // Source comes before tests.
    expect(placesOf(await tracer.trace({ symbol: "Open" }))).toEqual([
      "a.go:5 exact",
      "z.go:2 exact",
      "a_test.go:2 exact",
    ]);
  });

  test("an ambiguous name gives its candidates", async () => {
    await using tracer = openTracer({ shop: SHOP });
    const { rows, candidates, partial } = await tracer.trace({ symbol: "close" });
    expect(rows).toEqual([]);
    expect(candidates).toEqual([
      ["shop", "pool.ts", 2, "method", "Pool.close"],
      ["shop", "pool.ts", 5, "method", "Door.close"],
    ]);
    expect(partial[0]).toContain("is ambiguous");
  });

  test("overloads are one symbol until a line picks one, and a class beats its constructor", async () => {
    const source = "class A {\n A() {}\n void f(int n) {}\n void f() {\n  f(1);\n  new A().f();\n }\n}\n";
    await using tracer = openTracer({ app: { "A.java": source } });
    expect(placesOf(await tracer.trace({ symbol: "f" }))).toEqual(["A.java:5 exact", "A.java:6 exact"]);
    expect(placesOf(await tracer.trace({ symbol: "f", line: 3 }))).toEqual(["A.java:5 exact"]);
    expect(placesOf(await tracer.trace({ symbol: "A" }))).toEqual(["A.java:6 exact"]);
  });

  test("an empty answer says why, and what to try", async () => {
    await using tracer = openTracer({ shop: { ...SHOP, "limits.ts": "export const MOST = 1;\n" } });
    const advice = async (args) => (await tracer.trace(args)).partial.join(" ");
    expect(await advice({ symbol: "Door.close" })).toMatch(/"references".*1 line matches by name only/);
    expect(await advice({ symbol: "MOST" })).toContain('Nothing calls this constant. Direction "references"');
    expect(await advice({ symbol: "Pol" })).toContain("Closest: Pool (pool.ts:1)");
    expect(await advice({ symbol: "stop", relative_path: "pool.ts" })).toContain("Closest: stop (use.ts:2)");
    expect(placesOf(await tracer.trace({ symbol: "fetch", guesses: true }))).toEqual(["use.ts:6 name"]);
  });
});

describe("across projects", () => {
  const python = (name, ...requires) => `[project]\nname = "${name}"\ndependencies = ${JSON.stringify(requires)}\n`;
  const USE = "from boxes import Box\nBox().pack()\n";
  const projects = {
    boxes: { "pyproject.toml": python("boxes"), "src/boxes/__init__.py": "class Box:\n    def pack(self): ...\n" },
    web: { "pyproject.toml": python("web", "boxes>=1"), "web.py": `${USE}class Crate(Box): ...\n` },
    app: { "pyproject.toml": python("app", "web"), "app.py": "import web\ndef ship():\n    web.Crate().pack()\n" },
    stranger: { "pyproject.toml": python("stranger"), "main.py": USE },
  };
  const projectsOf = ({ rows }) => rows.map(([project, file, line]) => `${project} ${file}:${line}`);

  test("dependents are followed, and no project that merely has the same names", async () => {
    await using tracer = openTracer(projects);
    const callers = await tracer.trace({ symbol: "Box.pack", guesses: true });
    expect(projectsOf(callers)).toEqual(["app app.py:3", "web web.py:2"]);
    expect(projectsOf(await tracer.trace({ symbol: "Box", direction: "subtypes" }))).toEqual(["web web.py:3"]);
    expect(projectsOf(await tracer.trace({ symbol: "ship", direction: "callees" }))).toContain(
      "boxes src/boxes/__init__.py:2",
    );
  });

  test("a dependency that is added, and a project that is removed, count at once", async () => {
    await using tracer = openTracer(projects);
    await tracer.trace({ symbol: "Box.pack" });
    writeFiles(tracer.root, { "stranger/pyproject.toml": python("stranger", "boxes") });
    rmSync(join(tracer.root, "app"), { recursive: true });
    expect(projectsOf(await tracer.trace({ symbol: "Box.pack" }))).toEqual(["stranger main.py:2", "web web.py:2"]);
  });
});

test("the next call is right after an edit to the callee alone, or to an export", async () => {
  const files = { "a.ts": "export function run() {}\n", "b.ts": "export function run() {}\n", "index.ts": "" };
  await using tracer = openTracer({ app: { ...files, "use.ts": 'import { run } from "./index";\nrun();\n' } });
  const after = async (edits) => {
    writeFiles(join(tracer.root, "app"), edits);
    return placesOf(await tracer.trace({ symbol: "run", relative_path: "a.ts" }));
  };
  expect(await after({})).toEqual([]);
  expect(await after({ "index.ts": 'export * from "./a";\n' })).toEqual(["use.ts:2 exact"]);
  expect(await after({ "a.ts": "/** Moved down. */\nexport function run() {}\n" })).toEqual(["use.ts:2 exact"]);
  expect(await after({ "index.ts": 'export * from "./b";\n' })).toEqual([]);
});

test("a config that does not parse is named, since calls through its aliases are lost", async () => {
  await using tracer = openTracer({
    app: {
      "tsconfig.json": '{"compilerOptions":{"paths":{"x/*":["./lib/*"]}',
      "lib/a.ts": "export function run() {}\nrun();\n",
      "use.ts": 'import { run } from "x/a";\nrun();\n',
    },
  });
  const data = await tracer.trace({ symbol: "run" });
  expect(placesOf(data)).toEqual(["lib/a.ts:2 exact"]);
  expect(data.partial).toEqual([expect.stringContaining("tsconfig.json could not be parsed")]);
});

test("calls that run at once are each told of a file that could not be read", async () => {
  const source = (name) => `export function ${name}() {}\n${name}();\n`;
  const minified = `import{a}from"./a";import{b}from"./b";${"a(b());".repeat(400)}\n`;
  await using tracer = openTracer({
    app: { "a.ts": source("a"), "b.ts": source("b"), "c.ts": source("c"), "made.ts": minified },
  });
  // Past the tick in which a stamp is not trusted, so that the program is kept and then shared.
  await Bun.sleep(60);
  await tracer.trace({ symbol: "c", project: "app" });
  const replies = await Promise.all(["a", "b"].map((symbol) => tracer.trace({ symbol, project: "app" })));
  for (const { partial } of replies)
    expect(partial).toEqual([expect.stringMatching(/made.ts was skipped|not analysed/)]);
});

describe("limits", () => {
  test("a wide fan-out stops at trace_rows and says so", async () => {
    const callers = Array.from({ length: 30 }, (_, n) => `def f${n}(): hub()\ndef g${n}(): f${n}()\n`).join("");
    await using tracer = openTracer({ app: { "a.py": `def hub(): ...\n${callers}` } }, { trace_rows: 35 });
    const { total, partial } = await tracer.trace({ symbol: "hub", depth: 5 });
    expect([total, partial]).toEqual([35, [expect.stringContaining("stopped inside depth 2")]]);
  });

  test("absurd nesting and long chains of inference end, and are never exact by luck", async () => {
    const chain = Array.from({ length: 3000 }, (_, n) => `const v${n + 1} = v${n};\n`).join("");
    const nested = `${"[\n".repeat(2000)}new Pool().close()${"]\n".repeat(2000)}`;
    const source = `class Pool { close() {} }\nconst v0 = new Pool();\nv0.close();\n${chain}v3000.close();\n${nested}`;
    await using tracer = openTracer({ app: { "a.js": source } });
    const data = await tracer.trace({ symbol: "close" });
    expect([placesOf(data), data.unresolved]).toEqual([["a.js:3 exact"], 1]);
    expect(data.partial).toEqual([expect.stringContaining("a use may be missing: a.js:5005.")]);
  });

  test("a file with a syntax error is reported only for the lines whose use of the name was not read", async () => {
    await using tracer = openTracer({ app: { "a.py": "def levy(): ...\nlevy()\n\ndef broken(:\n" } });
    const data = await tracer.trace({ symbol: "levy" });
    expect([placesOf(data), data.partial]).toEqual([["a.py:2 exact"], undefined]);
  });

  test("half-typed code in any language gives an answer", async () => {
    const sketches = ["typed", "other", "dynamic"].map((name) =>
      readFileSync(join(import.meta.dir, `trace-${name}.test.ts`), "utf8"),
    );
    const sources = [...sketches.join("").matchAll(/^=== \S+\.(\w+)\n([^`]*?)(?=^===|^`)/gm)];
    await using tracer = openTracer({ app: {} });
    const cut = fc.tuple(fc.constantFrom(...sources), fc.nat(), fc.nat(40));
    const property = fc.asyncProperty(cut, async ([[, extension, marked], at, length]) => {
      const text = marked.replace(/[§«»‹›¿]/g, "");
      const start = at % (text.length + 1);
      writeFiles(join(tracer.root, "app"), { [`a.${extension}`]: text.slice(0, start) + text.slice(start + length) });
      const { partial = [] } = await tracer.trace({
        symbol: "Pool",
        relative_path: `a.${extension}`,
        direction: "callees",
      });
      await tracer.trace({ symbol: /\w+(?=»)/.exec(marked)?.[0] ?? "run", relative_path: `a.${extension}` });
      expect(partial.join()).not.toContain("not analysed");
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
  }, 30_000);
});

test("a compiler's index is used until the file changes", async () => {
  const folder = join(import.meta.dir, "../fixtures/scip");
  const { "index.scip": index, ...sources } = Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]),
  );
  await using tracer = openTracer({ shop: sources });
  const callers = () => tracer.trace({ symbol: "get", relative_path: "stores.ts", line: 2, guesses: true });
  const resolved = ["direct.ts:3 exact", "use.ts:6 name", "use.ts:9 name"];
  expect(placesOf(await callers())).toEqual(resolved);
  writeFiles(join(tracer.root, "shop"), { "index.scip": index });
  expect(placesOf(await callers())).toEqual(["direct.ts:3 exact", "use.ts:6 exact", "use.ts:9 name"]);
  const callees = await tracer.trace({ symbol: "read", direction: "callees" });
  expect(placesOf(callees)).toEqual(["stores.ts:2 exact", "stores.ts:8 exact", "stores.ts:13 exact"]);
  writeFiles(join(tracer.root, "shop"), { "use.ts": `${sources["use.ts"]}// more\n` });
  expect(placesOf(await callers())).toEqual(resolved);
});

test("Unity: a script's callers are its assets, and theirs in turn", async () => {
  await using tracer = openTracer({ game: GAME });
  const { rows } = await tracer.trace({ symbol: "Player", depth: 2 });
  expect(rows.map(([, file, line, symbol, , , depth]) => [file, line, symbol, depth])).toEqual([
    ["Assets/Hero.prefab", 3, "Hero.prefab", 1],
    ["Assets/Main.unity", 3, "Main.unity", 2],
  ]);
  expect(rows[0][4]).toStartWith("2 references, lines 3, 5");
  expect(placesOf(await tracer.trace({ symbol: "Jump" }))).toEqual(["Assets/Hero.prefab:7 exact"]);
  const used = await tracer.trace({ symbol: "Main.unity", direction: "callees", depth: 2 });
  expect(used.rows.map((row) => row[3])).toEqual(["Hero.prefab", "Rules.asset", "Player"]);
  expect((await tracer.trace({ symbol: "Core", project: "game" })).total).toBe(2);
});
