// C, C++, Ruby and PHP, and calls from one language into another.
import { afterAll, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

test("C: either branch of an #if is the function", () =>
  check(`
=== a.c
#ifdef FAST
int §grow(int n) { return n; }
#else
int grow(int n) { return n + 0; }
#endif
int run(void) { return «grow»(2); }
`));

test("Ruby: a method that is mixed in, and a class that is reopened", async () => {
  await check(`
=== helpers.rb
module Helpers
  def §halt(code) end
end
=== app.rb
get("/") { ‹halt› 404 }
`);
  await check(
    `
=== a.rb
class §Base
end
=== patch.rb
class Base
end
=== app.rb
class «App» < Base
end
`,
    { direction: "subtypes", relative_path: undefined, line: undefined },
  );
});

test("C: scopes and includes", () =>
  check(`
=== a.c
int §grow(int n) { return n; }
int twice(int n) { return «grow»(n); }
int apply(int (*grow)(int)) { return grow(1); }
=== a.h
int grow(int n);
=== b.c
#include "a.h"
/* grow(1) */
int run(void) { return «grow»(2); }
`));

test("C++: methods defined outside their class", () =>
  check(`
=== pool.h
class Pool { public: void drain_all(); void reset(); };
=== pool.cc
#include "pool.h"
void Pool::§drain_all() {}
void Pool::reset() { «drain_all»(); }
void run(Pool* pool) { pool->«drain_all»(); }
`));

test("Ruby", () =>
  check(`
=== pool.rb
class Pool
  def §close(force)
  end
  def reset
    «close» true
    self.«close»(true)
  end
end
class Door
  def close(force); end
  def slam; close(true); end
end
thing.¿close?(true)
pool = Pool.new
pool.«close»(true)
`));

test("PHP", () =>
  check(`
=== Pool.php
<?php
class Pool {
  static function §open() {}
  function reset() { self::«open»(); }
  function again() { $this->«open»(); }
}
Pool::«open»();
$door->¿open?();
`));

test("Java tells Kotlin's overloads apart", () =>
  check(`
=== Out.kt
package shop
class Out {
  fun §put(n: Int) {}
  fun put(text: String) {}
}
=== Use.java
package shop;
class Use { void run(Out out) { out.put("text");
  out.«put»(1); } }
`));

test("Kotlin", () =>
  check(`
=== a.kt
package shop
fun §levy(n: Int) = n
=== b.kt
package shop
fun total() = «levy»(1)
fun other(levy: (Int) -> Int) = levy(1)
`));
