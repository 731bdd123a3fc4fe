import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

describe("TypeScript", () => {
  test("conditional types, and a class given to a factory", () =>
    check(`
=== a.ts
class Query { §where() {} }
class Other { where() {} }
type From<T> = T extends Array<infer Other> ? Query : T extends string ? Query : never;
declare function from<T>(table: T): From<T>;
declare function make<T>(type: new () => T): T;
from("a").«where»();
make(Query).«where»();
make(Other).where();
`));

  test("imports, aliases, barrels and namespaces", () =>
    check(`
=== tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }
=== src/store.ts
export function §save(x: number) {}
=== src/index.ts
export * from "./store.js";
export { save as persist } from "./store";
export * as store from "./store";
=== src/other.ts
export function save() {}
save();
=== src/use.ts
import { save as keep, persist, store } from "@/index";
import * as all from "./index";
import { save } from "./other";
«keep»(1);
«persist»(2);
store.«save»(3);
all.«save»(4);
const { save: taken } = all;
«taken»(5);
const merged = { ...all };
merged.«save»(6);
save(); // keep(7)
function shadow(keep: () => void) { keep(); }
async function late() { (await import("./store")).«save»(8); }
`));

  test("a default export under any name, and as an element", () =>
    check(`
=== button.tsx
export default function §Button() { return <button />; }
=== ui.ts
export { default as Knob } from "./button";
=== page.tsx
import Pressable from "./button";
import { Knob } from "./ui";
const a = <«Pressable» />;
const b = <«Knob»>
</Knob>;
`));

  test("receivers by their declared, constructed and returned types", () =>
    check(`
=== pool.ts
export class Pool {
  §close(): this { return this; }
  reset() { this.«close»(); }
  static open() { return new Pool(); }
}
export class Door { close() {} }
export class Big extends Pool { stop() { super.«close»(); } }
export class Box<T> { constructor(public item: T) {} each(visit: (item: T) => void) {} }
=== use.ts
import { Big, Box, Door, Pool } from "./pool";
async function load(): Promise<Pool | undefined> { return undefined; }
class Service {
  pools = new Map<string, Pool>();
  constructor(private pool: Pool, private door: Door) {}
  async run(list: Pool[], { first }: { first: Pool }, loose: any, socket: WebSocket, either: Pool | Door) {
    this.pool.«close»();
    this.door.close();
    Pool.open().«close»();
    new Big()
      .«close»()
      .stop();
    (await load())?.«close»();
    for (const pool of list) pool.«close»();
    list.forEach((pool) => pool.«close»());
    this.pools.get("a")!.«close»();
    new Box(new Pool()).each((pool) => pool.«close»());
    new Box(new Door()).item.close();
    first.«close»();
    (loose as Pool).«close»();
    if (loose instanceof Pool) loose.«close»();
    either.‹close›();
    loose.¿close?();
    socket.close();
  }
}
`));

  test("a call through an interface is likely for its only implementation, and a guess among several", async () => {
    const shared = "interface Store { put(): void }\nfunction use(store: Store) { store.";
    const disk = "class Disk implements Store { §put() {} }";
    await check(`=== a.ts\n${shared}‹put›(); }\n${disk}\n`);
    await check(`=== a.ts\n${shared}¿put?(); }\n${disk}\nclass Net implements Store { put() {} }\n`);
  });

  test("a constructor, by new, super and an heir", () =>
    check(`
=== a.ts
export class Base {
  §constructor(n: number) {}
}
export class Heir extends Base {}
class Own extends Base { constructor() { «super»(1); } }
new «Base»(1);
new Own();
=== b.ts
import { Heir } from "./a";
new «Heir»(2);
`));

  test("cyclic barrels and types end", () =>
    check(`
=== a.ts
export * from "./b";
export function §run() {}
export class A extends A {}
=== b.ts
export * from "./a";
export type T = T;
=== c.ts
import { A, missing, run, type T } from "./b";
«run»();
missing();
const x = x.next();
function f(t: T, a: A) { t.¿run?(); }
`));
});

describe("JavaScript", () => {
  test("CommonJS", () =>
    check(`
=== util.js
function §merge(a) {}
module.exports = { merge, blend: merge };
=== use.js
const util = require("./util");
const { blend } = require("./util");
util.«merge»();
«blend»();
require("./util").«merge»();
util.«merge».call(null);
require("lodash").merge();
`));

  test("calls in a computed specifier, key or target", () =>
    check(`
=== a.js
function §where() {}
require(«where»());
import("./b", { with: «where»() });
const { [«where»()]: value } = {};
for («where»().item of []) {}
exports[«where»()] = 1;
`));

  test("a module that is a function", () =>
    check(`
=== app.js
module.exports = function §create() {};
=== use.js
const make = require("./app");
«make»();
`));

  test("prototypes", () =>
    check(`
=== view.js
function View() { this.«render»(); }
View.prototype.§render = function () {};
View.prototype.show = function () { this.«render»(); };
function Other() {}
Other.prototype.render = function () {};
new Other().render();
module.exports = View;
=== use.js
const View = require("./view");
new View().«render»();
`));
});

describe("Python", () => {
  test("an unmarked alias, a named tuple, and a script that imports its own module", () =>
    check(`
=== a.py
from typing import NamedTuple, Optional
class Cart:
    def §close(self): pass
MaybeCart = Optional["Cart"]
class Pair(NamedTuple):
    count: int
    cart: Cart
if __name__ == "__main__":
    from a import Cart
=== b.py
from a import Cart, MaybeCart, Pair
def run(maybe: MaybeCart, pair: Pair):
    Cart().«close»()
    maybe.«close»()
    count, cart = pair
    cart.«close»()
    count.close()
`));

  test("a descriptor gives what its __get__ returns", () =>
    check(`
=== a.py
from typing import Generic, TypeVar
T = TypeVar("T")
class Late(Generic[T]):
    def __get__(self, instance, owner) -> T: ...
class Cart:
    def §close(self): pass
class Shop:
    cart: Late[Cart] = Late()
Shop().cart.«close»()
`));

  test("a base method with overload signatures is not abstract", () =>
    check(`
=== a.py
from typing import overload
class Base:
    @overload
    def reply(self) -> int: ...
    def reply(self): return 1
class Heir(Base):
    def §reply(self): return 2
Base().¿reply?()
`));

  test("a class given to a factory", () =>
    check(`
=== a.py
from typing import Callable, Protocol, TypeVar, overload
T = TypeVar("T")
class Cart:
    def §close(self): pass
class Door:
    def close(self): pass
def build(make: Callable[..., T]) -> T: return make()
build(Cart).«close»()
build(Door).close()
class Maker(Protocol[T]): ...
@overload
def load(make: Maker[T]) -> T: ...
@overload
def load(make: Callable[..., T]) -> T: ...
def load(make): return make()
load(Cart).‹close›()
`));

  test("imports, packages and shadowing", () =>
    check(`
=== src/shop/__init__.py
from .tax import levy as levy
from . import tax
=== src/shop/tax.py
def §levy(x): ...
=== tests/test_tax.py
import shop.tax
import shop.tax as t
from shop import levy as charge
from shop.tax import *
shop.tax.«levy»(1)
t.«levy»(1)
shop.«levy»(1)
«charge»(1)
@«levy»
def decorated(): ...
def shadow(levy):
    levy()
`));

  test("receivers", () =>
    check(`
=== pool.py
import typing as t
T = t.TypeVar("T")
class Pool:
    def §close(self): ...
    def __enter__(self) -> t.Self: ...
    def reset(self): self.«close»()
    @classmethod
    def open(cls): return cls()
class Door:
    def close(self): ...
class Big(Pool):
    def stop(self): super().«close»()
class Box(t.Generic[T]):
    def take(self) -> T: ...
class Service:
    def __init__(self, pool: "Pool", door: Door):
        self.pool = pool
        self.door = door
    @property
    def spare(self) -> t.Optional[Pool]: ...
    async def load(self) -> Pool | None: ...
    async def run(self, pools: dict[str, Pool], box: Box[Pool], loose, text: t.IO):
        self.pool.«close»()
        self.door.close()
        self.spare.«close»()
        Big.open().«close»()
        (await self.load()).«close»()
        with Pool() as entered:
            entered.«close»()
        for name, pool in pools.items():
            pool.«close»()
        [each.«close»() for each in pools.values()]
        box.take().«close»()
        if isinstance(loose, Pool):
            loose.«close»()
        loose.¿close?()
        text.close()
        thing = Door()
        thing.close()
        if loose:
            thing = Pool()
        thing.‹close›()
`));

  test("an unknown receiver is likely only for the one method of an uncommon name", () =>
    check(`
=== a.py
class Cart:
    def §apply_coupon(self, code): ...
def run(cart):
    cart.‹apply_coupon›("x")
    cart.¿apply_coupon?("too", "many")
`));

  test("pytest fixtures", () =>
    check(`
=== shop.py
class Client:
    def §get(self): ...
=== tests/conftest.py
import pytest
from shop import Client
@pytest.fixture(scope="session")
def client():
    yield Client()
=== tests/api/test_get.py
def test_get(client, other):
    client.‹get›()
    other.¿get?()
`));

  test("a class is mentioned in super(), Literal and TypeVar", () =>
    check(
      `
=== a.py
from typing import Literal, TypeVar
class §Color:
    def __init__(self):
        super(«Color», self).__init__()
def paint(color: Literal[«Color».RED]): ...
T = TypeVar("T", «Color», str)
`,
      { direction: "references" },
    ));

  test("reading a property calls it", () =>
    check(`
=== a.py
class Cart:
    @property
    def §total(self): ...
print(Cart().«total»)
`));
});
