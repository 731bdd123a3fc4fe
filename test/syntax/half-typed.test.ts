import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { languageOf } from "../../src/languages/index.ts";
import { factsOf, fixtures } from "./outline.ts";

const places = ({ definitions }) => definitions.map(({ name, line, end }) => `${name} ${line}-${end}`);

describe("an unfinished call costs no other definition", () => {
  // Those without a grammar have no errors, and in markup a call is only text. Mending goes by indentation, which a
  // Julia module lacks. A bracket left open in an `#if` hides its other branches.
  const isParsed = ({ title, path, source }) =>
    languageOf(path, source).grammar && !/^(?:angular|astro|jupyter|razor|xaml|julia|objc-platforms)$/.test(title);
  for (const { title, path, source } of fixtures.filter(isParsed)) {
    test(title, async () => {
      const { definitions } = await factsOf(path, source);
      const { start } = definitions.filter(({ parent }) => parent < 0).at(-2) ?? definitions[1] ?? definitions[0];
      const lines = source.split("\n");
      const withLine = (text) => lines.toSpliced(start - 1, 0, lines[start - 1].match(/^ */)[0] + text).join("\n");
      const broken = await factsOf(path, withLine("unfinished(a, ["));
      expect(broken.hasErrors).toBe(true);
      expect(places(broken)).toEqual(places(await factsOf(path, withLine(""))));
    });
  }
});

test.each([
  ["A.java", "class A {\n  void a() {\n    if (x) {\n  }\n  void b() {}\n}\n", ["A 1-6", "A.a 2-4", "A.b 5-5"]],
  ["A.cs", "class A\n{\n  void a() {}\n  void b()\n  {\n    Call(x, ", ["A 1-6", "A.a 3-3", "A.b 4-6"]],
  ["a.rb", "class A\n  def a\n    if x\n  end\n\n  def b\n  end\nend\n", ["A 1-8", "A.a 2-4", "A.b 6-7"]],
  ["a.ts", "class A {\n  a() {\n  }\n\nfunction b() {}\n", ["A 1-3", "A.a 2-3", "b 5-5"]],
  ["a.rs", "ffi! {\n    fn a() {\n    } ?= null()\n}\nffi! {\n    fn b() {\n    } ?= null()\n}\n", ["a 2-3", "b 6-7"]],
  ["A.vue", "<script>\nfunction a() {\n  b = c", ["A 1-1", "a 2-3"]],
  ["A.m", "@implementation A\n- (void)f {\n  x(a, [\n}\n- (void)g {\n}\n@end\n", ["A 1-7", "A.f 2-4", "A.g 5-6"]],
  ["a.go", "package a\nfunc a() {\n\tcall(x)\n\nfunc b() {}\n", ["a 2-3", "b 5-5"]],
  [
    "a.php",
    "<?php\nclass A {\n  function a() {\n    foo(\n  }\n  function b() {}\n}\n",
    ["A 2-7", "A.a 3-5", "A.b 6-6"],
  ],
])("a broken block in %s keeps its neighbours in place", async (path, source, expected) => {
  const facts = await factsOf(path, source);
  expect(places(facts)).toEqual(expected);
  expect(facts.hasErrors).toBe(true);
});

test("any piece cut out of a file leaves facts that are in order, in range and repeatable", async () => {
  const cut = fc.tuple(fc.constantFrom(...fixtures), fc.nat(1000), fc.nat(1000));
  const holds = fc.asyncProperty(cut, async ([{ path, source }, at, length]) => {
    const text = source.slice(0, at % source.length) + source.slice((at % source.length) + length);
    const facts = await factsOf(path, text);
    for (const [index, { name, start, line, end, parent, signature }] of facts.definitions.entries()) {
      const lines = [1, start, line, end, text.split("\n").length];
      expect(lines).toEqual(lines.toSorted((a, b) => a - b));
      expect(parent).toBeLessThan(index);
      expect(name).not.toBe("");
      expect(name + signature).not.toContain("\n");
    }
    expect(await factsOf(path, text)).toEqual(facts);
  });
  await fc.assert(holds, { seed: 7, numRuns: 400 });
});
