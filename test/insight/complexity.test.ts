import { expect, test } from "bun:test";
import { measureComplexity } from "../../src/syntax/complexity.ts";

const measure = async (path, text) =>
  Object.fromEntries(
    (await measureComplexity(path, text, { deadlineMs: 20_000 })).map((each) => [each.name, each.complexity]),
  );

// Each has an if with an `and`, an else-if, a loop, and a choice of two cases and a default: 7.
test.each([
  [
    "a.sh",
    "f() {\n if a && b; then :; elif c; then :; else :; fi\n for x in y; do :; done\n case $x in a) ;; b) ;; *) ;; esac\n}\n",
  ],
  [
    "a.c",
    "int f() { if (a && b) {} else if (c) {} else {} for (;;) {} switch (x) { case 1: case 2: break; default: break; } }",
  ],
  [
    "a.cpp",
    "void f(T&& t) { if (a and b) {} else if (c) {} for (auto&& x : y) {} switch (x) { case 1: case 2: default: break; } }",
  ],
  [
    "a.cs",
    "int f() { if (a && b) {} else if (c) {} foreach (var x in y) {} return x switch { 1 => 1, 2 => 2, _ => 3 }; }",
  ],
  [
    "a.dart",
    "void f() { if (a && b) {} else if (c) {} while (x) {} switch (x) { case 1: g(); case 2: g(); default: g(); } }",
  ],
  [
    "a.ex",
    "def f do\n if a and b, do: 1\n unless c, do: 1\n for x <- y, do: fn z -> z end\n case x do\n # c\n 1 -> 1\n 2 -> 2\n _ -> 3\n end\nend\n",
  ],
  [
    "a.go",
    "package p\nfunc f() { if a && b {} else if c {}; for {}; switch x { case 1, 3: g(); case 2: g(); default: g() } }",
  ],
  [
    "a.hs",
    "f x\n  | a && b = 1\n  | c = if d then 1 else 2\n  | otherwise = case x of\n      1 -> 1\n      2 -> 2\n      _ -> 3\n",
  ],
  [
    "a.java",
    "void f() { if (a && b) {} else if (c) {} for (int x : y) {} switch (x) { case 1 -> g(); case 2 -> g(); default -> g(); } }",
  ],
  ["a.js", "function f() { if (a && b) {} else if (c) {} for (x of y) {} switch (x) { case 1: case 2: default: } }"],
  [
    "a.tsx",
    "const f = (x?: T) => { if (a ?? b) {} else if (c) {} while (x) {} switch (x) { case 1: case 2: default: } }",
  ],
  [
    "a.vue",
    "<script>\nfunction f() { if (a && b) {} else if (c) {} for (x of y) {} return x ? 1 : y ? 2 : 3 }\n</script>",
  ],
  [
    "a.kt",
    "fun f() {\n if (a && b) {} else if (c) {}\n for (x in y) {}\n when (x) {\n 1 -> g()\n 2 -> g()\n else -> g()\n }\n}\n",
  ],
  ["a.lua", "function f() if a and b then elseif c then else end for x in y do end repeat until x while y do end end"],
  [
    "a.php",
    "<?php function f() { if ($a && $b) {} elseif ($c) {} foreach ($y as $x) {} return match ($x) { 1 => 1, 2 => 2, default => 3 }; }",
  ],
  [
    "a.py",
    "def f():\n if a and b: pass\n elif c: pass\n [x for x in y]\n match x:\n  case 1: pass\n  case None: pass\n  case _: pass\n",
  ],
  [
    "a.rb",
    "def f\n if a && b then 1 elsif c then 2 end\n g while x\n case x\n when 1 then 1\n when 2 then 2\n else 3\n end\nend\n",
  ],
  [
    "a.rs",
    "fn f(x: &&u8) { if a && b {} else if c {} for x in y { g(|| 1); } match x { 1 => 1, 2 => 2, e => match e {} } }",
  ],
  [
    "a.scala",
    "def f = {\n if (a && b) 1 else if (c) 2\n while (x) {}\n x match {\n case 1 => 1\n case 2 => 2\n case _ => 3\n }\n}\n",
  ],
  [
    "a.swift",
    "func f() {\n if a && b {} else if c {}\n for x in y {}\n switch x {\n case 1: g()\n case 2: g()\n default: g()\n }\n}\n",
  ],
  ["a.zig", "fn f() void { if (a and b) {} else if (c) {} while (x) {} switch (x) { 1 => {}, 2 => {}, else => {} } }"],
])("%s", async (path, text) => {
  expect(await measure(path, text)).toEqual({ f: 7 });
});

test("a named inner function counts alone, and a nameless one with whatever holds it", async () => {
  const text = `function outer() {
  list.map((x) => x || 0);
  function inner() {
    if (a) return "if && while";
  }
}
app.get("/", () => {
  try { a ? 1 : 2 } catch {}
});`;
  expect(await measure("a.js", text)).toEqual({ outer: 2, "outer.inner": 2, "(anonymous)": 3 });
});
