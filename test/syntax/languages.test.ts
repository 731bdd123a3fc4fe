import { describe, expect, test } from "bun:test";
import { LANGUAGES, languageOf } from "../../src/languages/index.ts";
import { factsOf, fixtures, render } from "./outline.ts";

describe("fixtures", () => {
  for (const { title, path, source, expected } of fixtures) {
    test(title, async () => {
      const facts = await factsOf(path, source);
      expect(render(facts)).toBe(expected);
      expect(facts.hasErrors).toBe(false);
    });
  }

  test("every language has one", () => {
    const covered = new Set(fixtures.map(({ expected }) => expected.match(/^language (\w+)/)[1]));
    expect([...covered].sort()).toEqual(LANGUAGES.map(({ id }) => id).sort());
  });
});

test.each([
  ["src/App.TSX", undefined, "tsx"],
  ["types/index.d.ts", undefined, "typescript"],
  ["sub/Rakefile", undefined, "ruby"],
  ["bin/tool", "#!/usr/bin/env -S PYTHONUTF8=1 python3.12 -u\nimport os", "python"],
  ["bin/tool", "#! /bin/sh -e", "bash"],
  ["v1.2/tool", "#!/usr/bin/node", "javascript"],
  ["bin/tool", "#!/usr/bin/awk", undefined],
  ["a.module", "<?php\n", "php"],
  ["a.module", "[unit]", undefined],
  ["plot.m", "x = 1;", undefined],
  ["bin/tool", "python", undefined],
  ["notes.txt", "#!/bin/sh", undefined],
  [".go", undefined, undefined],
])("the language of %s starting %j is %s", (path, firstLine, id) => {
  expect(languageOf(path, firstLine)?.id).toBe(id);
});

test("no two languages claim one extension", () => {
  const extensions = LANGUAGES.flatMap((language) => language.extensions);
  expect(new Set(extensions).size).toBe(extensions.length);
});

test("a file in no known language has no facts", async () => {
  expect(await factsOf("data.bin", "def f(): pass")).toEqual({
    language: "text",
    definitions: [],
    imports: [],
    hasErrors: false,
  });
});

test("a header that only mentions C++ in a comment is C", async () => {
  const facts = await factsOf("a.h", "/* Like std::vector.\nclass Foo {\n*/\nint class(int new);\n");
  expect(render(facts)).toBe("language c\n1,4-4 +function class | int class(int new)");
});

test("Qt's signals and slots parse whole", async () => {
  const sections = ["Q_OBJECT\nsignals", "public slots", "Q_SIGNALS", "private Q_SLOTS"];
  const body = sections.map((section, n) => `${section}:\n  void on${n}();\n`).join("");
  const { definitions, hasErrors } = await factsOf("a.hpp", `class Dial {\n${body}  int signals : 3;\n};\n`);
  expect(definitions.map(({ shortName }) => shortName)).toEqual(["Dial", "on0", "on1", "on2", "on3", "signals"]);
  expect(hasErrors).toBe(false);
});

test.each([
  ["a.ts", "export const { auth, handlers: routes } = setUp();\nconst { local } = auth;\n", ["auth", "routes"]],
  ["a.js", "export const [first, second] = pair();\n", ["first", "second"]],
  ["a.ts", "class A {\n  static accessor b = 1;\n  static override accessor #c;\n}\n", ["A", "A.b", "A.#c"]],
  ["a.tsx", "abstract class A { abstract override accessor b: B; static declare c: C }\n", ["A", "A.b", "A.c"]],
  ["a.ts", "class A { static accessor = 1; abstract override (): void }\n", ["A", "A.accessor", "A.override"]],
  ["a.js", "class A {\n  static accessor b;\n  accessor c = 1;\n  @d() accessor é;\n}\n", ["A", "A.b", "A.c", "A.é"]],
  ["a.js", "class A { accessor = 1 }\naccessor in b;\nexport { accessor as c };\n", ["A", "A.accessor"]],
  ["a.kt", "class A {\n  companion object { const val B = 1 }\n  context(Log) fun c() {}\n}\n", ["A", "A.B", "A.c"]],
])("%s with %j parses whole", async (path, source, names) => {
  const { definitions, hasErrors } = await factsOf(path, source);
  expect([definitions.map(({ name }) => name), hasErrors]).toEqual([names, false]);
});

test("only LF ends a line, and wide characters shift nothing", async () => {
  const { definitions } = await factsOf("a.js", `const s = "😀\u2028";\f/* \r */\nfunction 用户(é) {}\n`);
  expect(definitions.at(-1)).toMatchObject({ name: "用户", line: 2, signature: "function 用户(é)" });
});

test("a character that straddles two of the parser's chunks is read whole", async () => {
  for (let padding = 1005; padding < 1025; padding++) {
    const { definitions, hasErrors } = await factsOf("a.py", `#${"-".repeat(padding)}\ndef a𠮷𠮷(): pass\n`);
    expect([definitions[0].name, hasErrors]).toEqual(["a𠮷𠮷", false]);
  }
});

test("signatures and names are bounded", async () => {
  const wide = await factsOf("a.py", `def f(${"argument, ".repeat(500)}): pass\n`);
  expect(wide.definitions[0].signature).toHaveLength(200);
  const deep = await factsOf("a.js", "function outer() {".repeat(300) + "}".repeat(300));
  expect(deep.definitions).toHaveLength(300);
  expect(deep.definitions.at(-1).name.length).toBeLessThan(100);
});

test.each([
  ["a.go", "// package b\npackage a\n", { package: "a" }],
  ["A.java", "class A {}\n", { package: "" }],
  ["a.kt", '@file:JvmName("x")\npackage a.`in`.c\n', { package: "a.in.c" }],
  ["a.scala", "package a.b\npackage c\npackage object d {}\n", { package: "a.b.c" }],
  ["a.cs", "global using A.B;\nglobal using static C;\nglobal using D = E;\nusing F;\n", { globalImports: ["A.B"] }],
  ["a.py", "package = 1\n", undefined],
])("the header of %s", async (path, source, header) => {
  expect((await factsOf(path, source)).header).toEqual(header);
});

test.each([
  [
    "a.py",
    "from . import a, b as c\nfrom x.y import (\n  z,  # w\n)\nimport os\n",
    [[".a", ".b"], ["x.y.z"], undefined],
  ],
  ["a.php", "<?php\nuse A\\{B, C\\D as E};\nuse F\\G;\n", [["A\\B", "A\\C\\D"], undefined]],
])("the imports of %s list their members in full", async (path, source, expected) => {
  expect((await factsOf(path, source)).imports.map(({ members }) => members)).toEqual(expected);
});
