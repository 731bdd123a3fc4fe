import { expect, test } from "bun:test";
import { outlineOf } from "../../src/languages/outlines/index.ts";
import { findSymbol } from "../../src/tools/find-symbol.ts";
import { readFile } from "../../src/tools/read-file.ts";
import { openSystem } from "../endpoints/support.ts";
import { writeProjects } from "../graph/in-process.ts";
import { connect } from "../support/lens.ts";

test.each([
  [
    "ci.yml",
    "jobs:\n  test:\n    run: |\n      not: a key\n  lint: {}\n",
    ["jobs 1-5", "jobs.test 2-4", "jobs.test.run 3-4", "jobs.lint 5-5"],
  ],
  ["a.json", '{\n  "a": {\n    "b": 1\n  },\n  "c": 2\n}\n', ["a 2-4", "a.b 3-3", "c 5-5"]],
  ["a.toml", "[tool.x]\nkey = 1\n\n[[bin]]\n", ["tool.x 1-2", "tool.x.key 2-2", "bin 4-4"]],
  ["a.css", "/* a { */\n@media print {\n  .b { top: 0 }\n}\n", ["@media print 2-4", "@media print..b 3-3"]],
  ["Makefile", "CC := cc\n.PHONY: all\nall: a\n\techo a: b\n", ["CC 1-2", "all 3-4"]],
  ["Dockerfile", "FROM node AS build\nARG PORT\nFROM nginx\n", ["build 1-2", "build.PORT 2-2", "nginx 3-3"]],
])("the outline of %s", (path, text, expected) => {
  expect(outlineOf(path, text).definitions.map(({ name, line, end }) => `${name} ${line}-${end}`)).toEqual(expected);
});

test("a key can be read by name, and is no symbol", async () => {
  await using system = openSystem({ app: "=== a.yml\ndeploy:\n  to: prod\nother: 1\n" });
  expect(
    JSON.stringify(await system.run(readFile, { project: "app", relative_path: "a.yml", symbol: "deploy" })),
  ).toMatch(/to: prod(?!.*other)/);
  expect((await system.run(findSymbol, { project: "app", name: "deploy" })).rows).toEqual([]);
});

test("generated definitions are found, after those that were written", async () => {
  await using system = openSystem({ app: "=== a.py\n# @generated\nclass Wire: pass\n=== z.py\nclass Wire: pass\n" });
  expect((await system.run(findSymbol, { project: "app", name: "Wire" })).rows.map(([, file]) => file)).toEqual([
    "z.py",
    "a.py",
  ]);
});

test("the config gives a glob a language", async () => {
  await using client = await connect(writeProjects({ app: { "views/a.tpl": "<?php function greet() {}\n" } }), {
    config: { languages: { "*.tpl": "php" } },
  });
  expect(await client.text("find_symbol", { name: "greet" })).toContain("views/a.tpl");
});
