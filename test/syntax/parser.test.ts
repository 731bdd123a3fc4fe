import { expect, spyOn, test } from "bun:test";
import { Parser, Tree } from "web-tree-sitter";
import { languageOf } from "../../src/languages/index.ts";
import { extractFacts } from "../../src/syntax/extract.ts";
import { ParseTimeoutError, withTree } from "../../src/syntax/parser.ts";
import { factsOf } from "./outline.ts";

const options = { deadlineMs: 30_000 };
const sourceOf = (path, text) => ({ language: languageOf(path), text });

test("a parse past its deadline is cancelled, and the next file is not affected", async () => {
  const long = extractFacts("long.js", "function a() { return [1, 2]; }\n".repeat(5000), { deadlineMs: 0 });
  await expect(long).rejects.toBeInstanceOf(ParseTimeoutError);
  const { definitions, hasErrors } = await factsOf("next.js", "class Next {}\n");
  expect([definitions.map(({ name }) => name), hasErrors]).toEqual([["Next"], false]);
});

test("every tree is freed, also those made while mending and when the caller throws", async () => {
  const [parse, free] = [spyOn(Parser.prototype, "parse"), spyOn(Tree.prototype, "delete")];
  try {
    const failing = withTree(sourceOf("a.js", "function a() {\n  call(x, {\n}\nfunction b() {}\n"), options, () => {
      throw new Error("from the caller");
    });
    await expect(failing).rejects.toThrow("from the caller");
    const made = parse.mock.results.filter(({ value }) => value !== null);
    expect(made.length).toBeGreaterThan(2);
    expect(free).toHaveBeenCalledTimes(made.length);
  } finally {
    parse.mockRestore();
    free.mockRestore();
  }
});

test("a caller's own query sees the prepared tree, at the file's offsets", async () => {
  const text = "cfg_rt! {\n    fn outer() { inner(); }\n}\n";
  const offsets = await withTree(sourceOf("a.rs", text), options, ({ matches }) =>
    matches("(call_expression) @call").map(({ captures }) => captures[0].node.startIndex),
  );
  expect(offsets).toEqual([text.indexOf("inner")]);
});

test("files parsed at the same time do not mix", async () => {
  const files = ["a.py", "b.rb", "c.py", "d.rb"].map((path, at) =>
    factsOf(path, path.endsWith("py") ? `def f${at}(): pass` : `def f${at}; end`),
  );
  expect((await Promise.all(files)).map(({ definitions }) => definitions[0].name)).toEqual(["f0", "f1", "f2", "f3"]);
});

test("a Swift file left inside a raw string does not affect the next", async () => {
  await factsOf("a.swift", 'let a = ##"open \\##(value');
  expect((await factsOf("b.swift", "func f() { log(#function) }\n")).hasErrors).toBe(false);
});
