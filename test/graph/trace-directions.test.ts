import { afterAll, describe, expect, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

test("callees are the definitions called, and an unbound call is a guess where it is made", async () => {
  const { rows } = await check(
    `
=== a.py
from b import Cart, levy
def §total(loose):
    cart = Cart()
    print(levy(), cart.add(1), len(cart))
    loose.¿add?(2)
=== b.py
def «levy»(): unused()
def unused(): ...
class Cart:
    def «__init__»(self): ...
    def «add»(self, n): ...
`,
    { direction: "callees" },
  );
  expect(rows.map((row) => row[3])).toEqual(["levy", "Cart.__init__", "Cart.add", "total"]);
});

test("references are every resolved mention, then the word in any file", () =>
  check(
    `
=== a.ts
export const §LIMIT = 5;
export const twice = «LIMIT» * 2;
=== b.ts
import { «LIMIT» as most } from "./a";
console.log(«most»);
// ¿LIMIT? is small
function f(LIMITS: number) {}
=== c.ts
const ¿LIMIT? = 6;
console.log(¿LIMIT?);
=== notes.txt
Raise ¿LIMIT? later.
`,
    { direction: "references" },
  ));

test("depth follows the enclosing definitions, ends on cycles and keeps the weakest confidence", async () => {
  const sketch = `
=== a.py
def §first(): ‹third›()
class Job:
    def run_second(self): «first»()
def third(job): job.‹run_second›()
def fourth(): ‹third›(None)
`;
  const { rows } = await check(sketch, { depth: 5 });
  expect(rows.map(([, , , symbol, , , depth]) => [symbol, depth])).toEqual([
    ["Job.run_second", 1],
    ["third", 2],
    ["first", 3],
    ["fourth", 3],
  ]);
});

describe("hierarchies", () => {
  /** Marks the named types of one project. */
  const java = (start, ...found) =>
    `
=== A.java
interface Shape { double area(); }
interface Solid extends Shape {}
abstract class Base implements Shape, Runnable { public double area() { return 0; } }
class Square extends Base { public double area() { return 1; } double area(int scale) { return 2; } }
class Tile extends Square {}
class Cube implements Solid { public double area() { return 6; } }
`.replace(/(?<=interface |class )\w+/g, (name) =>
      name === start ? `§${name}` : found.includes(name) ? `«${name}»` : name,
    );

  test("bases", () => check(java("Tile", "Square", "Base"), { direction: "bases", depth: 3 }));
  test("interfaces", () => check(java("Tile", "Shape"), { direction: "interfaces" }));
  test("subtypes", () => check(java("Shape", "Solid", "Base"), { direction: "subtypes" }));
  test("implementors", () => check(java("Shape", "Base", "Cube"), { direction: "implementors" }));
  test("implementors, deeper", () =>
    check(java("Shape", "Base", "Cube", "Square", "Tile"), { direction: "implementors", depth: 3 }));

  test("a method's implementors override it", async () => {
    const sketch = java(undefined, "Base", "Square", "Cube").replace("double area();", "double §area();");
    const { rows } = await check(sketch, { direction: "implementors" });
    expect(rows.map((row) => row[3])).toEqual(["Base.area", "Square.area", "Cube.area"]);
  });

  test("a base from outside the workspace is named", async () => {
    const { partial } = await check(java("Base", "Shape"), { direction: "interfaces" });
    expect(partial.join()).toContain("Runnable");
  });

  test("Go types implement by their methods", async () => {
    const go = (contract, type) => `
=== a.go
package a
type ${contract} interface { Get(key string) int; Close() }
type ${type} struct{ closer }
type Half struct{}
type closer struct{}
func (closer) Close() {}
func (Disk) Get(key string) int { return 0 }
func (Half) Get(key int) int { return 0 }
func (Half) Close() {}
`;
    await check(go("§Store", "‹Disk›"), { direction: "implementors" });
    await check(go("‹Store›", "§Disk"), { direction: "interfaces" });
  });

  test("Rust types implement by impl", async () => {
    const rust = (trait, type, foreign) => `
=== lib.rs
trait ${trait} {}
struct ${type};
impl Store for Disk {}
impl Store for ${foreign} {}
`;
    await check(rust("§Store", "«Disk»", "«String»"), { direction: "implementors" });
    await check(rust("«Store»", "§Disk", "String"), { direction: "interfaces" });
  });

  test("a subclass by another name for its base", () =>
    check(
      `
=== a.py
class §Base: ...
=== b.py
from a import Base as Parent
class «Child»(Parent): ...
=== c.py
class Base: ...
class Stranger(Base): ...
`,
      { direction: "subtypes" },
    ));

  test("Kotlin, Ruby and C++ name their bases too", async () => {
    await check(
      "=== a.kt\nopen class §Base\nclass «Child»(val other: Other) : Base()\nclass Holder(val base: Base)\n",
      { direction: "subtypes" },
    );
    await check("=== a.rb\nclass §Base\nend\nclass «Child» < Base\nend\n", { direction: "subtypes" });
    await check("=== a.cc\nclass «Base» {};\nclass §Child : public Base {};\n", { direction: "bases" });
  });
});
