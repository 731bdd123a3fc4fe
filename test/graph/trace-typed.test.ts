import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

describe("Go", () => {
  test("packages and their aliases", () =>
    check(`
=== go.mod
module example.com/shop
=== store/store.go
package store
func §Save() {}
=== store/cache.go
package store
func flush() { «Save»() }
=== other/other.go
package other
func Save() { Save() }
=== main.go
package main
import (
  db "example.com/shop/store"
  "example.com/shop/other"
)
func main() {
  db.«Save»()
  other.Save()
}
`));

  test("methods through fields, embedding, results and containers", () =>
    check(`
=== go.mod
module example.com/shop
=== pool.go
package shop
type Pool struct{}
type Pools []*Pool
type Door struct{}
type Big struct{ *Pool; door Door }
func open() (*Pool, error) { return nil, nil }
func (d Door) Close() {}
=== close.go
package shop
import "os"
func (p *Pool) §Close() {}
func run(big Big, pools Pools, byName map[string]*Pool, loose any, file *os.File) {
  big.«Close»()
  big.door.Close()
  pool, _ := open()
  pool.«Close»()
  for _, each := range pools { each.«Close»() }
  byName["a"].«Close»()
  (&Pool{}).«Close»()
  if found, ok := loose.(*Pool); ok { found.«Close»() }
  switch v := loose.(type) {
  case *Pool: v.«Close»()
  case Door: v.Close()
  }
  { pool := big.door; pool.Close() }
  file.Close()
}
`));
});

describe("Java", () => {
  test("a box is passed as an object before it is unboxed", () =>
    check(`
=== Bag.java
class Bag {
  void remove(int at) {}
  void §remove(Object item) {}
  void run(Integer boxed, int plain) {
    «remove»(boxed);
    remove(plain);
  }
}
`));

  test("a private overload is not inherited, and a generic one is not overridden by a narrower", () =>
    check(`
=== Base.java
class Base { private void put(int n) {} }
=== Out.java
class Out extends Base {
  void put(Out other) {}
  <T extends Appendable> void §put(T to) {}
}
=== Sub.java
class Sub extends Out {
  void put(Out other) {}
  void run(StringBuilder text) { «put»(text); }
  void mine() { put(this); }
}
`));

  test("overloads, by the number and the types of arguments", () =>
    check(`
=== src/shop/Out.java
package shop;
public class Out {
  public Out §put(Item item) { return this; }
  public Out put(String text) { return this; }
  public Out put(Object any) { return this; }
  public Out put(Item item, int times) { return «put»(item); }
}
=== src/shop/Item.java
package shop;
public class Item { public static class Gift extends Item {} }
=== src/app/Main.java
package app;
import java.util.*;
import shop.Item;
import shop.Out;
class Main extends Out {
  void run(Out out, List<Item> items, Map<String, Item> byName) {
    out.«put»(new Item());
    out.«put»(new Item.Gift());
    out.put("text");
    out.put(new Object());
    out.put(new Item(), 2);
    var chained = out.put("a");
    chained.«put»(items.get(0));
    items.forEach(item -> «put»(item));
    new Runnable() { public void run() { «put»(byName.get("a")); } };
    out.¿put?(Library.pick(items));
    byName.put("a", null);
  }
}
`));

  test("static imports and method references", () =>
    check(`
=== a/Util.java
package a;
public class Util { public static int §twice(int n) { return n; } }
=== b/Use.java
package b;
import static a.Util.twice;
class Use {
  int twice = «twice»(1);
  int full = a.Util.«twice»(2);
  Runnable later = a.Util::«twice»;
}
`));

  test("a constant is mentioned in an annotation's default", () =>
    check("=== A.java\nclass A { static final int §MOST = 1; }\n@interface Size { int value() default A.«MOST»; }\n", {
      direction: "references",
    }));

  test("constructors", () =>
    check(`
=== Cart.java
class Cart {
  §Cart(int size) {}
  Cart() { «this»(1); }
  static class Big extends Cart { Big() { «super»(2); } }
  Cart a = new «Cart»(3);
  Cart b = new Cart();
}
`));
});

describe("C#", () => {
  test("a bare new() that is returned", () =>
    check(`
=== A.cs
class Cart {
  public §Cart(int n) {}
  static Cart Make() {
    return «new»(1);
  }
  static Cart Short() => «new»(2);
  static Door Other() => new(2);
}
class Door { public Door(int n) {} }
`));

  test("namespaces, partial classes, properties and inference", () =>
    check(`
=== Pool.cs
namespace Shop.Data;
public partial class Pool { public void §Close(bool force = false) {} }
public class Door { public void Close() {} }
=== Pool.More.cs
namespace Shop.Data { partial class Pool { void Reset() => «Close»(); } }
=== Usings.cs
global using Shop.Data;
=== Use.cs
using System.Linq;
namespace App {
  class Big : Pool {
    Pool Spare { get; } = new();
    Task<Pool> LoadAsync() => null;
    async Task Run(List<Pool> pools, Door door, object loose, Stream stream) {
      this.«Close»();
      base.«Close»(true);
      Spare?.«Close»();
      var loaded = await LoadAsync();
      loaded.«Close»();
      foreach (var pool in pools) pool.«Close»();
      pools.ForEach(each => each.«Close»());
      if (loose is Pool found) found.«Close»();
      door.Close();
      stream.Close();
    }
  }
}
`));

  test("a primary constructor calls that of its base", () =>
    check(`
=== A.cs
class Cart {
  public §Cart(int n) {}
  public Cart(string name) : «this»(1) {}
}
class Big(int n) : «Cart»(n) {}
class Named(string name) : Cart(name) {}
`));

  test("a constant is mentioned in a base's arguments, an enum, an attribute and a default", () =>
    check(
      `
=== A.cs
class Limits { public const int §Most = 1; }
record Big(int N) : Cart(Limits.«Most»);
record Small(int N = Limits.«Most»);
enum Size { Large = Limits.«Most» }
class Use {
  void A(int n = Limits.«Most») {}
  void B([Range(Limits.«Most»)] int n) {}
}
`,
      { direction: "references" },
    ));

  test("extension methods", () =>
    check(`
=== A.cs
namespace Shop;
public interface IPool {}
public class Pool : IPool {}
public class Door {}
public static class Extensions {
  public static void §Drain(this IPool pool, int n) {}
  public static void Drain(this Door door, int n) {}
  static void Run(Pool pool, Door door) {
    pool.«Drain»(1);
    door.Drain(1);
    Extensions.«Drain»(pool, 1);
  }
}
`));
});

describe("Rust", () => {
  test("generic variants, conversions, errors and a type's own iterator", () =>
    check(`
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs
pub struct Cart;
impl Cart { pub fn §close(&self) {} }
pub struct Door;
impl Door { pub fn close(&self) {} }
enum Outcome<T> { Done(T), Nothing }
impl<T> Outcome<T> { fn close(&self) {} }
struct Carts;
impl Iterator for Carts { type Item = Cart; fn next(&mut self) -> Option<Cart> { None } }
fn run(outcome: Outcome<Cart>, tried: Result<Door, Cart>, doors: Vec<Door>, mut slot: Option<Cart>, all: Carts) {
    if let Outcome::Done(cart) = outcome { cart.«close»(); }
    Outcome::Nothing.close();
    "a".parse::<Cart>().unwrap().«close»();
    tried.map_err(|cart| cart.«close»());
    tried.map(|door| door.close());
    slot.get_or_insert(Cart).«close»();
    for cart in doors.iter().filter_map(|_| slot) { cart.«close»(); }
    for cart in all.take_while(|_| true) { cart.‹close›(); }
}
`));

  const CARGO = '=== Cargo.toml\n[package]\nname = "my-shop"';

  test("modules, use and macro arguments", () =>
    check(`
${CARGO}
=== src/lib.rs
mod store;
pub use store::save as persist;
fn save() { save(); store::«save»(); }
=== src/store.rs
pub fn §save() -> bool { true }
mod tests {
  use super::*;
  fn a() { «save»(); }
  fn b() { assert!(super::«save»(), "save()"); }
  fn c() { crate::store::«save»(); }
}
=== tests/it.rs
use my_shop::{self as shop, persist};
fn a() { «persist»(); }
fn b() { shop::«persist»(); }
`));

  test("methods through wrappers, patterns and Deref", () =>
    check(`
${CARGO}
=== src/lib.rs
mod close;
use std::sync::{Arc, Mutex};
#[derive(Clone, Default)]
pub struct Pool;
struct Door;
struct Guard(Pool);
enum Slot { Full(Pool), Named { door: Door } }
impl Door { fn close(&self) {} }
impl std::ops::Deref for Guard { type Target = Pool; fn deref(&self) -> &Pool { &self.0 } }
fn run(shared: Arc<Mutex<Pool>>, maybe: Option<Pool>, all: Vec<Pool>, guard: Guard, slot: Slot) -> Result<(), ()> {
  Pool::open()?.«close»();
  Pool::«close»(&Pool);
  Pool::default().clone().«close»();
  shared.lock().unwrap().«close»();
  if let Some(pool) = maybe { pool.«close»(); }
  all.iter().for_each(|pool| pool.«close»());
  guard.«close»();
  match slot {
    Slot::Full(pool) => pool.«close»(),
    Slot::Named { door } => door.close(),
  }
  let guard = Door;
  guard.close();
  assert_eq!(all[0].«close»(), ());
}
=== src/close.rs
impl crate::Pool {
  pub fn open() -> Result<Self, ()> { Ok(Self) }
  pub fn §close(&self) {}
  fn reset(&self) { self.«close»() }
}
`));

  test("a trait's method, on a bound and on a type that inherits it", () =>
    check(`
${CARGO}
=== src/lib.rs
trait Greet { fn §hello(&self) {} }
struct A;
struct B;
impl Greet for A {}
impl B { fn hello(&self) {} }
fn run<T>(t: T, d: &dyn Greet, a: A, b: B) where T: Greet {
  t.«hello»();
  d.«hello»();
  a.«hello»();
  b.hello();
}
`));

  test("a discriminant", () => check("=== lib.rs\nconst fn §first() -> isize { 1 }\nenum Kind { A = «first»() }\n"));

  test("macros", () =>
    check(`
${CARGO}
=== src/lib.rs
mod other;
macro_rules! §shout { () => {} }
fn shout() { «shout»!(); }
fn quiet() { shout(); }
=== src/other.rs
fn run() { ‹shout›!(); }
`));
});

test("Go: a loop over an iterator", () =>
  check(`
=== a.go
package a
import "iter"
type Job struct{}
func (j *Job) §Run() {}
type Other struct{}
func (o *Other) Run() {}
func byName() iter.Seq2[Other, *Job] { return nil }
func all() iter.Seq[*Job] { return nil }
func use() {
	for other, job := range byName() {
		job.«Run»()
		other.Run()
	}
	for job := range all() {
		job.«Run»()
	}
}
`));

test("C#: a type whose namespace a build file imports, in parts or beside a namesake", () =>
  Promise.all(
    [
      ["namespace Tools; partial class Pool {}", "‹Get›"],
      ["namespace Others; class Pool { public void Get() {} }", "¿Get?"],
    ].map(([second, call]) =>
      check(`
=== Pool.cs
namespace Tools;
partial class Pool { public void §Get() {} }
=== Second.cs
${second}
=== Use.cs
namespace App;
class Use { Pool pool; void Run() { pool.${call}(); } }
`),
    ),
  ));
