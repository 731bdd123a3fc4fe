import { afterAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { notesIn } from "../notes/support.ts";
import { commitAll, git, makeRepo } from "../support/git.ts";
import { call } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { bySection, insightOn } from "./support.ts";

const root = scratchDir();
const { ask, close } = insightOn(root);
afterAll(close);
const project = (name, files) => makeRepo(join(root, name), files);

describe("overview", () => {
  test("of a workspace of packages leaves out its site, examples and tests", async () => {
    const manifest = (fields) => JSON.stringify(fields);
    const shop = project("shop", {
      "README.md":
        "# Shop\n[![ci](a.svg)](b) [![npm](c.svg)](d)\n\n> [!NOTE]\n> Version 2 is out, with many changes.\n\n**Shop** is a [cart](x) for small stores. For example:\n",
      "package.json": manifest({
        private: true,
        workspaces: ["packages/*"],
        scripts: { build: "x", test: "x" },
        devDependencies: { vitest: "1" },
      }),
      "pnpm-lock.yaml": "",
      "packages/api/package.json": manifest({
        name: "api",
        description: "The server",
        main: "dist/index.js",
        dependencies: { express: "5" },
      }),
      "packages/api/src/index.ts": "export const a = 1;\nexport const b = 2;\n",
      "packages/cli/package.json": manifest({ name: "cli", bin: "run.js" }),
      "packages/cli/run.js": "start();\n// ..\n",
      "website/package.json": manifest({ name: "site", dependencies: { react: "19" } }),
      "website/page.jsx": "x".repeat(900),
      "examples/main.go": "package main\nfunc main() {}\n",
      "AGENTS.md": "# Rules\n",
    });
    expect(await ask(shop, "overview")).toMatchObject({
      purpose: [["Shop is a cart for small stores.", "README.md"]],
      languages: [
        ["TypeScript", 1, 72],
        ["JavaScript", 1, 28],
      ],
      frameworks: [["Express"], ["Vitest"]],
      "entry points": [
        ["packages/api/src/index.ts", "library"],
        ["packages/cli/run.js", "program"],
      ],
      commands: [
        ["build", "pnpm run build", "package.json"],
        ["test", "pnpm test", "package.json"],
      ],
      modules: [
        ["packages/api/", 1, "The server"],
        ["packages/cli/", 1, null],
      ],
      "recent commits": [[expect.any(String), "First commit"]],
      guides: [["AGENTS.md"]],
    });
    expect((await ask(shop, "overview", { relative_path: "packages/api" })).purpose).toEqual([
      ["The server", "packages/api/package.json"],
    ]);
  });

  test.each([
    [
      "go",
      { "go.mod": "module x\n", "cmd/x/main.go": "package main\nfunc main() {}\n", Makefile: "test:\n\tgo test\n" },
      "cmd/x/main.go",
      ["go test ./...", "make test"],
    ],
    [
      "rust",
      {
        "Cargo.toml": '[package]\nname="x"\n[workspace]\n',
        "src/main.rs": "fn main() {}\n",
        "build.rs": "fn main() {}\n",
      },
      "src/main.rs",
      ["cargo test --workspace"],
    ],
    [
      "python",
      { "pyproject.toml": '[project]\nname="my-x"\n[tool.pytest]\n', "uv.lock": "", "src/my_x/__init__.py": "" },
      "src/my_x/__init__.py",
      ["uv run pytest"],
    ],
    [
      "swift",
      {
        "Package.swift": "",
        Gemfile: "",
        Rakefile: "",
        "test/a.rb": "",
        "Sources/App.swift": "@main\nstruct A {}\n".repeat(9),
      },
      "Sources/App.swift",
      ["swift test"],
    ],
    [
      "c",
      { "CMakeLists.txt": "enable_testing()", "include/a.h": "int a();\n", "src/a.c": "int a() {}\n" },
      "include/",
      ["ctest --test-dir build"],
    ],
    [
      "nested",
      { "a $(b)/go.mod": "module x\n", "a $(b)/m.go": "package main\nfunc main() {}\n" },
      "a $(b)/m.go",
      ["cd 'a $(b)' && go test ./..."],
    ],
  ])("finds where a %s project starts and how it is tested", async (name, files, entry, tests) => {
    const answer = await ask(project(name, files), "overview");
    expect(answer["entry points"].map(([file]) => file)).toEqual([entry]);
    expect(answer.commands.filter(([task]) => task === "test").map(([, command]) => command)).toEqual(tests);
  });

  test("of an empty repository is empty, and a wrong path is an error", async () => {
    const empty = writeFiles(join(root, "empty"), { "x/": "" });
    git(empty, ["init", "--quiet"]);
    expect(await ask(empty, "overview")).toEqual({ partial: undefined });
    await expect(ask(empty, "todos", { relative_path: "nope" })).rejects.toThrow("not found");
    await expect(ask(empty, "todos", { relative_path: "../shop" })).rejects.toThrow("escapes");
  });

  test("stays under 800 tokens, lists the notes, and builds no index", () => {
    const long = (n) => `Zq${n}xWvK_${"überlang-ßtraße-".repeat(5)}${n}`;
    const files = Array.from({ length: 30 }, (_, n) => [
      [`${long(n)}/package.json`, JSON.stringify({ name: `p${n}`, description: long(n).repeat(9), bin: "x.js" })],
      [`${long(n)}/x.js`, "a();"],
    ]);
    const notes = notesIn({
      app: { ...Object.fromEntries(files.flat()), "README.md": "設計と実装の説明。".repeat(200) },
    });
    notes.save({ name: "Build", content: "x" });
    const cache = scratchDir();
    const data = call(
      notes.root,
      "insight",
      { project: "app" },
      { env: { ...notes.env, PROJECT_LENS_CACHE_DIR: cache } },
    );
    expect(countTokens(JSON.stringify(data))).toBeLessThan(800);
    expect(bySection(data)).toMatchObject({
      notes: [["memory", "Build"]],
      partial: [expect.stringContaining("modules +")],
    });
    expect([...new Bun.Glob("**/*.{db,sqlite}").scanSync(cache)]).toEqual([]);
  });
});

const PYTHON = {
  "pyproject.toml": "[tool.ruff]\n# [tool.black]\n",
  "src/tax_rate.py": "def get_rate(a):\n  if a and b:\n    return 1  # FIXME(ada): round it\n",
  "src/tax_zone.py": "def get_zone(a):\n  for x in a:\n    ctx.TODO()\n  return 'a TODO list'\n",
  "src/tax_year.py": "def get_year():\n  # TODO: leap years\n  pass\n",
  ...Object.fromEntries(
    ["a", "b", "c"].map((name) => [`tests/test_${name}.py`, "def test_it():\n  assert 1 or 2 or 3 or 4\n"]),
  ),
  "vendor/lib.py": "# TODO: theirs\n",
};

describe("on a project with history", () => {
  const tax = project("tax", PYTHON);
  for (const n of [1, 2, 3]) {
    writeFiles(tax, { "src/tax_zone.py": `${PYTHON["src/tax_zone.py"]}# ${n}\n`, ".env": `${n}` });
    commitAll(tax, `fix(zone): change ${n}`);
  }

  test("conventions come with their evidence", async () => {
    expect((await ask(tax, "conventions")).conventions).toEqual([
      ["layout", "source files in src/", "3 of 3 files"],
      ["layout", "test files in tests/", "3 of 3 files"],
      ["naming of files", "snake_case", "3 of 3 files, such as tax_rate.py"],
      ["naming of functions", "snake_case", "3 of 3 functions, such as get_rate"],
      ["indentation", "2 spaces", "3 of 3 sampled files, such as src/tax_rate.py"],
      ["test framework", "pytest", "tests/test_a.py"],
      ["test file names", "test_*.py", "3 of 3 files so named, such as tests/test_a.py"],
      ["place of tests", "in folders of their own", "3 of 3 test files, such as tests/test_a.py"],
      ["linter", "Ruff", "pyproject.toml"],
      ["commit style", "Conventional Commits", '3 of 4 recent commits, such as "fix(zone): change 3"'],
    ]);
  });

  test("complexity ranks functions, and hot spots by how often they change", async () => {
    const answer = await ask(tax, "complexity", { limit: 2 });
    expect(answer.functions).toEqual([
      ["src/tax_rate.py", 1, "get_rate", 3, 3],
      ["src/tax_zone.py", 1, "get_zone", 2, 4],
    ]);
    expect(answer["hot spots"]).toEqual([
      ["src/tax_zone.py", 1, 4, 4],
      ["src/tax_rate.py", 2, 1, 2],
    ]);
    expect(answer.partial).toEqual([expect.stringContaining("first 2 of 3 functions")]);
    expect((await ask(tax, "complexity", { relative_path: "tests/test_a.py" })).functions[0][3]).toBe(4);
  });

  test("todos are those in the project's own comments", async () => {
    expect((await ask(tax, "todos")).todos).toEqual([
      ["src/tax_rate.py", 3, "FIXME", "(ada): round it"],
      ["src/tax_year.py", 2, "TODO", "leap years"],
    ]);
  });

  test("activity counts commits, authors and files, and names no secret one", async () => {
    const { authors, files } = await ask(tax, "activity", { since: "7d" });
    expect([authors, files[0], files.flat().includes(".env")]).toEqual([[["Ada", 4]], ["src/tax_zone.py", 4], false]);
    expect((await ask(tax, "activity", { since: "2999-01-01" })).commits).toEqual([]);
    expect((await ask(tax, "activity", { relative_path: "tests" })).commits).toHaveLength(1);
  });
});

test("guidance points to the documents that apply", async () => {
  const guided = project("guided", {
    "a/AGENTS.md": "# A\n",
    "a/b/x.py": "",
    "c/AGENTS.md": "",
    ".github/CONTRIBUTING.md": "# Setup\n## Tests\n",
  });
  const answer = await ask(guided, "guidance", { relative_path: "a/b" });
  expect(answer["project documents"]).toEqual([
    ["a/AGENTS.md", "A"],
    [".github/CONTRIBUTING.md", "Setup; Tests"],
  ]);
  expect(answer.advice[0][0]).toContain("outrank");
});

test("the command line adds each commit to memory once, and the conventions", () => {
  const { root, run, read } = notesIn({ app: PYTHON });
  expect([run(["digest", "-p", "app"]).code, run(["digest", "-p", "app"]).code]).toEqual([0, 1]);
  commitAll(join(root, "app"), "Second");
  run(["digest", "-p", "app"]);
  expect(read({ name: "Recent commits" }).content).toMatch(
    /^- \S+ \w{10} First commit \(Ada; pyproject.*\n- .* Second \(Ada; no files\)$/,
  );
  run(["conventions", "-p", "app"]);
  expect(read({ name: "Detected conventions" }).content).toContain("- linter: Ruff (pyproject.toml)");
});
