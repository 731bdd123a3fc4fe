import { expect, test } from "bun:test";
import * as astGrep from "@ast-grep/wasm/wasm_bg.js";
import * as fc from "fast-check";
import { languageById } from "../../src/languages/index.ts";
import { load } from "../../src/syntax/parser.ts";
import { finderOf } from "../../src/syntax/phrases.ts";
import { matchShape } from "../../src/syntax/shapes.ts";
import { search } from "../../src/tools/search.ts";
import { openSystem } from "../endpoints/support.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const files = `
=== a.go
package a
// defer x.Close()
func f() {
	defer größe.Close()
	if err != nil {
		return 1,
			err
	}
}
=== b.py
log("${TOKEN}")
`;
const find = (system, syntax, query) => system.run(search, { project: "app", format: "text", syntax, query });

test("a hit is the line where a match starts, and comments hold none", async () => {
  await using system = openSystem({ app: files });
  expect((await find(system, "go", "defer $A.Close()")).rows).toEqual([["app", "a.go", 4, "f", "defer größe.Close()"]]);
  expect((await find(system, "Go", "if err != nil { return $$$A }")).rows.map(([, , line]) => line)).toEqual([5]);
});

test("a token is neither shown nor matched", async () => {
  await using system = openSystem({ app: files });
  const { rows } = await find(system, "py", "log($A)");
  expect([rows.length, JSON.stringify(rows).includes(TOKEN)]).toEqual([1, false]);
  expect((await find(system, "python", `log("${TOKEN}")`)).rows).toEqual([]);
});

test("a bad pattern or language is an error, never an empty answer", async () => {
  await using system = openSystem({ app: files });
  await expect(find(system, "go", "foo(")).rejects.toThrow(/does not parse as go.*\$\$\$REST/);
  await expect(find(system, "python", "a; b\nc")).rejects.toThrow(/does not parse/);
  await expect(find(system, "goo", "a")).rejects.toThrow(/Unknown syntax "goo"/);
});

test.each([
  ["py", "a.py", "os.remove($A)", "(os  # why\n  # not\n  .remove(p))\n"],
  ["ts", "a.ts", "JSON.parse($A)", "JSON /* raw text */.parse(text);\n"],
  ["java", "A.java", "public class A {}", "public @Deprecated final class A {}\n"],
  ["ts", "a.ts", "f($A, 0)", "f(a, // none\n  0,\n);\n"],
  ["ts", "a.ts", "f($$$A, last)", "f(last);\n"],
  ["rb", "a.rb", "$A ||= {}", "a ||= { }\n"],
  ["rb", "a.rb", 'puts("a")', "puts('a')\n"],
  ["rb", "a.rb", "puts %($A)", "puts 'a'\n"],
  ["bash", "a.sh", "set $A errtrace", "set -o errtrace\n"],
  ["js", "a.js", 'log("one\\ntwo", two)', 'log("one\\ntwo", two);\n'],
  ["php", "a.php", "foo($A)", "<?php function g() { foo(2); }\n"],
  ["php", "a.php", "$this->save($$$A)", "<?php $that->load(); $this->save(1, 2);\n"],
  ["php", "a.php", "return $A;", "<?php return 2;\n"],
  ["lua", "a.lua", "os.exit($A)", "os -- leave now\n  .exit(1)\n"],
])("no filter on a pattern's tokens hides its match: %s, %s, %s", async (syntax, name, query, text) => {
  await using system = openSystem({ app: `\n=== ${name}\n${text}` });
  expect((await find(system, syntax, query)).rows.map(([, file, line]) => [file, line])).toEqual([[name, 1]]);
});

test.each(["\n", "\r\n"])("a backslash that ends a line in %j hides no match, and moves no later one", async (end) => {
  const lines = ['s = "😀 \\', '"', "y = a \\", "  and b", "z = c or \\", "  d and e", "f and g", ""];
  for (const padding of ["", `# ${"-".repeat(4000)}`])
    for (const pattern of ["$A and $B", `$A \\${end} and $B`])
      expect((await matchShape({ language: "python", pattern }, lines.join(end) + padding)).lines).toEqual([3, 6, 7]);
});

test("a phrase is found only where its tokens may stand together", async () => {
  const { phrases } = await matchShape({ language: "python", pattern: "$A.get($K, None)" }, "");
  expect(phrases.runs).toEqual([
    [".", "get"],
    [",", "None", ")"],
  ]);
  const text = "f(a, None, b); f(None); f(a, None,)";
  expect([...finderOf(phrases.runs[1], phrases.keywords)(text)]).toEqual([text.lastIndexOf(", None")]);
});

test("a phrase is followed through a long comment, and not into a string", async () => {
  const { phrases } = await matchShape({ language: "rust", pattern: "f($A, 0)" }, "");
  const comment = "        // and, in that case, more\n".repeat(300);
  const text = `f(a, "0"); f(a,\n${comment}1); f(b,\n${comment}0);`;
  const [first] = finderOf(phrases.runs[1], phrases.keywords)(text);
  expect(first).toBe(text.indexOf("b,") + 1);
});

test("for patterns cut from real code, phrases lose no match", async () => {
  const [language, text] = ["typescript", await Bun.file(`${import.meta.dir}/../../src/base/job.ts`).text()];
  const { parser } = await load(languageById(language).grammar);
  const within = (node) => node.namedChildren.flatMap((child) => [child, ...within(child)]);
  const nodes = within(parser.parse(text).rootNode).filter((node) => node.namedChildCount > 0 && node.text.length < 70);
  let matched = 0;
  for (const [node, nth, variable] of await fc.sample(
    fc.tuple(fc.constantFrom(...nodes), fc.nat(), fc.constantFrom("$A", "$$$A")),
    { seed: 21, numRuns: 60 },
  )) {
    const hole = within(node)[nth % within(node).length];
    const pattern = text.slice(node.startIndex, hole.startIndex) + variable + text.slice(hole.endIndex, node.endIndex);
    if ((await matchShape({ language, pattern }, "")).rejection) continue;
    const all = astGrep.parse(language, text).root().findAll(pattern);
    const lines = [...new Set(all.map((match) => match.range().start.line + 1))];
    expect([pattern, (await matchShape({ language, pattern }, text)).lines]).toEqual([pattern, lines]);
    matched += Math.sign(lines.length);
  }
  expect(matched).toBeGreaterThan(15);
});
