import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { commitAll } from "../support/git.ts";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";

describe("api", () => {
  function changes(before, after, others = {}) {
    const root = makeWorkspace({ lib: before, ...others });
    for (const path of Object.keys(before)) if (after[path] === null) rmSync(join(root, "lib", path));
    writeFiles(join(root, "lib"), Object.fromEntries(Object.entries(after).filter(([, text]) => text !== null)));
    const uncommitted = call(root, "git", { project: "lib", action: "api" });
    commitAll(join(root, "lib"));
    expect(call(root, "git", { project: "lib", action: "api", revision: "HEAD^..HEAD" })).toEqual(uncommitted);
    return { ...uncommitted, names: uncommitted.rows.map(([change, , , name]) => `${change} ${name}`) };
  }

  test("a default export that defines nothing is missed when it goes, and not while it stays", () => {
    const make = "export const make = () => 1;\n";
    const { names } = changes(
      { "a.ts": `${make}export default make as Maker;\n`, "b.ts": `${make}export default make;\n` },
      { "a.ts": make, "b.ts": `${make}export default wrap(make);\n` },
    );
    expect(names).toEqual(["removed default"]);
  });

  test("the text tells a removed overload from a removed name", async () => {
    const type = (members) => ({ "A.java": `public class A {\n  public void put() {}\n${members}}\n` });
    const root = makeWorkspace({ lib: type("  public void put(int n) {}\n  public void take() {}\n") });
    writeFiles(join(root, "lib"), type(""));
    await using server = await connect(root);
    expect(await server.text("git", { project: "lib", action: "api" })).toBe(
      "A.java\n- A.put, only the overload public void put(int n)\n- A.take",
    );
  });

  test("Go: moves, bodies, names of parameters and what is internal are no change; users elsewhere are named", () => {
    const { names, used_by } = changes(
      {
        "go.mod": "module example.com/lib\n",
        "a.go": "package lib\nfunc Moved(a, b int) (err error) { return nil }\nfunc Gone() {}\nfunc Wider(a int) {}\n",
        "internal/x/x.go": "package x\nfunc Inner() {}\n",
      },
      {
        "a.go":
          "package lib\nfunc Wider(a int, b string) {}\ntype Fresh struct{ A int }\ntype own int\nfunc (own) Hidden() {}\n",
        "b.go": "package lib\nfunc Moved(x int, y int) error { panic(1) }\n",
        "a_test.go": "package lib\nfunc TestIt() {}\n",
        "internal/x/x.go": null,
      },
      {
        app: {
          "go.mod": "module app\nrequire example.com/lib v1.0.0\n",
          "m.go": 'package main\nimport "example.com/lib"\nfunc main() {\nlib.Gone()\nlib.Wider(1)\n}\n',
        },
      },
    );
    expect(names).toEqual(["removed Gone", "changed Wider", "added Fresh"]);
    expect(used_by.rows).toEqual([
      ["Gone", "app", "m.go", 4],
      ["Wider", "app", "m.go", 5],
    ]);
  });

  test("Python: what is imported back or inherited stays, and a long signature is compared whole", () => {
    const long = (last) =>
      `def long(\n${Array.from({ length: 30 }, (_, n) => `    parameter_${n}: int,\n`).join("")}    ${last},\n):\n    pass\n`;
    const { names } = changes(
      { "p/a.py": `def moved(): pass\nclass A:\n    def up(self): pass\n${long("x")}` },
      {
        "p/a.py": `from .b import Base, moved\nclass A(Base):\n    def _own(self): pass\n${long("y")}`,
        "p/b.py": "def moved(): pass\nclass Base:\n    def up(self): pass\n",
      },
    );
    expect(names).toEqual(["changed A", "changed long", "added Base"]);
  });

  const go = (code) => `package lib\n${code}\n`;

  test("Go: an alias means its target, also when an unchanged file declares it or a renamed type leaves it behind", () => {
    const { names } = changes(
      {
        "alias.go": go("type Word = string\ntype Hook = func(w Word) error"),
        "a.go": go(
          "func Say(w []string, f func(string) error) {}\nfunc Sum(b []byte) {}\ntype Old struct{ N int }\nfunc (o *Old) Use(p Old) {}",
        ),
      },
      {
        "a.go": go(
          "func Say(w []Word, f Hook) {}\nfunc Sum(b []uint8) {}\ntype Old = New\ntype New struct{ N int }\nfunc (o *New) Use(p New) {}",
        ),
      },
    );
    expect(names).toEqual(["added New"]);
  });

  test("Go: the members of an unexported type count when the package hands it out", () => {
    const { names } = changes(
      {
        "vars.go": go("var JSON = codec{}\ntype Server struct {\n\tbase\n}"),
        "a.go": go(
          "type codec struct{}\nfunc (codec) Bind() {}\ntype base struct{}\ntype own int\nfunc (own) Gone() {}\nvar A = Server{}\nvar B = codec{}",
        ),
      },
      {
        "a.go": go(
          "type codec struct{}\ntype base struct{ Port int }\ntype own int\nvar A Server = Server{}\nvar B any = codec{}",
        ),
      },
    );
    expect(names).toEqual(["removed codec.Bind", "changed B", "added Server.Port"]);
  });

  test("Go: a constant's place among iota is its value, and what is embedded still offers its members", () => {
    const { names } = changes(
      { "a.go": go("const (\n\tA = iota\n\tB\n)\ntype T struct{}\nfunc (t *T) Up() {}\ntype Base struct{}") },
      {
        "a.go": go(
          "const (\n\tA = iota\n\t// New.\n\tFresh\n\tB\n)\ntype T struct {\n\tBase\n}\ntype Base struct{}\nfunc (b *Base) Up() {}",
        ),
      },
    );
    expect(names).toEqual(["changed B", "added Fresh", "added T.Base", "added Base.Up"]);
  });

  test("a declaration over several lines is compared whole, without its layout and comments", () => {
    const { names, rows } = changes(
      {
        "a.ts": 'export type Mode =\n  | "a"\n  | "b";\nexport type Same = [string, number];\n',
        "a.go": go("type Hook func(a int, b string) error\ntype Wide func(\n\ta int,\n)"),
        "a.py": 'LIMITS = {\n    "a": "#1",\n}\nsize: dict[str, int] = {}\n',
      },
      {
        "a.ts": 'export type Mode =\n  | "a"\n  | "c";\nexport type Same = [\n  string, // the name\n  number,\n];\n',
        "a.go": go("type Hook func(\n\tx int, // first\n\ty string,\n) error\ntype Wide func(\n\ta int64,\n)"),
        "a.py": 'LIMITS = {\n    "a": "#2",\n}\nsize: dict[\n    str, int\n] = {}\n',
      },
    );
    expect(names).toEqual(["changed Wide", "changed LIMITS", "changed Mode"]);
    expect(rows[2].slice(4)).toEqual(['export type Mode = | "a" | "b"', 'export type Mode = | "a" | "c"']);
  });

  test("Python: quotes around an annotation are no change, but those of a value are", () => {
    const { names } = changes(
      {
        "a.py":
          'def f(a: "A", b: list["B"] = 1) -> dict[str, "C"]: pass\ndef g(a="x"): pass\ndef h(a: Literal["x"]): pass\n',
      },
      { "a.py": "def f(a: A, b: list[B] = 1) -> dict[str, C]: pass\ndef g(a=x): pass\ndef h(a: Literal[x]): pass\n" },
    );
    expect(names).toEqual(["changed g", "changed h"]);
  });

  test("Python: an override is compared with what an unchanged base gave, and a module may become a package", () => {
    const head = "from .base import Base as Root\nclass A(Root):\n";
    const { names } = changes(
      {
        "p/base.py": "class Base:\n    def same(self): pass\n    def wider(self): pass\n    def back(self): pass\n",
        "p/a.py": `${head}    def back(self): pass\n`,
        "p/m.py": "def kept(): pass\n",
      },
      {
        "p/a.py": `${head}    def same(self): pass\n    def wider(self, x): pass\n`,
        "p/m.py": null,
        "p/m/__init__.py": "from .inner import kept\n",
        "p/m/inner.py": "def kept(): pass\n",
      },
    );
    expect(names).toEqual(["changed A.wider"]);
  });
});
