import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

describe("Kotlin", () => {
  test("overloads that differ in a library's types", () =>
    check(`
=== Log.kt
import java.io.File
import java.lang.reflect.Type
import java.nio.file.Path
import kotlin.reflect.KClass
class Log {
  fun §note(what: Type) {}
  fun note(what: KClass<*>) {}
  fun note(what: Path) {}
  fun note(what: Iterable<Int>) {}
}
fun use(log: Log, file: File, any: Any) {
  log.«note»(String::class.java)
  log.«note»(any.javaClass.genericSuperclass)
  log.note(String::class)
  log.note(file.toPath())
  log.note(1..3)
}
`));

  test("overloads that differ in type arguments, of a parameter or of the receiver", () =>
    check(`
=== Sum.kt
class Coin
class Note
fun List<Coin>.§total(extra: Set<Coin>) = 1
fun List<Note>.total(extra: Set<Coin>) = 2
fun List<Coin>.total(extra: Set<Note>) = 3
fun use(coins: List<Coin>, notes: List<Note>) {
  coins.«total»(setOf(Coin()))
  notes.total(setOf(Coin()))
  coins.total(setOf(Note()))
}
`));

  test("an array passed whole, and the fewest defaults", () =>
    check(`
=== Menu.kt
fun §menu(title: String = "", vararg items: String) {}
fun menu(title: String = "", items: List<String>) {}
fun menu(title: String = "", width: Int = 0, vararg sizes: Int) {}
fun use(names: Array<String>) {
  «menu»("a", *names)
  «menu»(items = arrayOf("a"))
  menu(items = listOf("a"))
  «menu»("a")
}
`));

  test("an override has the defaults of its base", () =>
    check(`
=== Shape.kt
open class Shape { open fun scale(x: Int = 1, y: Int = 1) {} }
class Box : Shape() { override fun §scale(x: Int, y: Int) {} }
fun use(box: Box) = box.«scale»(y = 2)
`));

  test("a receiver's method of other types hides none further out", () =>
    check(`
=== Page.kt
class Pen { fun draw(text: String) {} }
fun withPen(block: Pen.() -> Unit) {}
class Page {
  fun §draw(pen: Pen) {}
  fun show() = withPen {
    «draw»(this)
    draw("a")
  }
}
`));

  test("calls with type arguments that the grammar takes for comparisons", () =>
    check(`
=== Box.kt
class Box { fun <T> §load(key: Any): Int = 0 }
fun use(box: Box, key: String, known: Int?) {
  val a = box.«load»<Box>(key)
  val b = box.«load»<Box> { 1 }
  val c = known ?: box.«load»<Box>(key)
  val d = 1 + box.«load»<List<Box>>(key)
}
`));

  test("a call of an expected function reaches the actual one", () =>
    check(`
=== src/commonMain/Clock.kt
package time
expect fun Long.stamp(): String
fun show() = 5L.«stamp»()
=== src/jvmMain/Clock.jvm.kt
package time
actual fun Long.§stamp(): String = ""
`));
});

describe("C#", () => {
  test("types of one name differ in their number of type parameters", () =>
    check(`
=== Store.cs
namespace Shop;
public interface IStore<T> : IStore { void Put(T item); }
public interface IStore { void §Clear(); }
public class Cache { public void Clear() {} }
public class Cache<T> : IStore<T> {}
class Use {
  void Run(IStore<int> typed, IStore plain, Cache cache) {
    typed.«Clear»();
    plain.«Clear»();
    cache.Clear();
  }
}
`));

  test("nullable values, and what a lambda returns", () =>
    check(`
=== Rules.cs
public class Person { public int Age; public int? Floor; }
public class Rule<T, V> {}
public static class Rules {
  public static Rule<Person, V> For<V>(Expression<Func<Person, V>> pick) => null;
  public static void §Below<T, V>(this Rule<T, V?> rule, Func<T, V> limit) where V : struct {}
  public static void Below<T, V>(this Rule<T, V?> rule, Func<T, V?> limit) where V : struct {}
  public static void Below<T, V>(this Rule<T, V> rule, Func<T, V> limit) where V : IComparable {}
  static void Use() {
    For(p => p.Floor).«Below»(p => p.Age);
    For(p => p.Floor).Below(p => p.Floor);
    For(p => p.Age).Below(p => p.Age);
  }
}
`));

  test("an extension is called when no method takes the types", () =>
    check(`
=== Job.cs
public class Options {}
public class Job { public void Run(CancellationToken token) {} }
public static class Jobs {
  public static void §Run(this Job job, Action<Options> configure) {}
  static void Use(Job job) {
    job.«Run»(options => {});
    job.Run(CancellationToken.None);
  }
}
`));

  test("an extension with a long signature, in the nearest namespace", () =>
    check(`
=== Inner.cs
namespace Shop.Core;
public static class Inner {
  public static ${"Very".repeat(80)}Long §Pack(this Crate crate) => null;
}
=== Outer.cs
namespace Shop;
public class Crate {}
public static class Outer {
  public static int Pack(this Crate crate) => 0;
}
=== Use.cs
namespace Shop.Core;
class Use { void Run(Crate crate) => crate.«Pack»(); }
`));

  test("extensions in several files do not override each other, and a bare lambda is no object", () =>
    check(`
=== A.cs
public class Box<T> { public void Tag(object key) {} }
public static class A { public static void Tag(this Box<int> box, Func<int, int> key) {} }
=== B.cs
public static class B {
  public static void §Tag(this Box<string> box, Func<int, int> key) {}
  static void Use(Box<string> words, Box<int> numbers) {
    words.«Tag»(n => n);
    numbers.Tag(n => n);
  }
}
`));

  test("a type parameter wins over a variable list, unless that is passed whole", () =>
    check(`
=== Log.cs
public class Log {
  public void §Write(string text, params object[] values) {}
  public void Write<T>(string text, T value) {}
  void Use(object[] all) {
    «Write»("a", all);
    «Write»("a", 1, 2);
    Write("a", 1);
    Write(value: all, text: "a");
  }
}
`));

  test("out variables, library results, and private overloads", () =>
    check(`
=== Shelf.cs
public class Shelf {
  public void §Add(IEnumerable<string> names) {}
  void Add(List<string> names) {}
  public void Add(MemberInfo member) {}
}
=== Use.cs
class Use {
  void Run(Dictionary<string, Shelf> all, List<string> names) {
    if (all.TryGetValue("a", out var shelf)) shelf.«Add»(names);
    shelf.Add(typeof(Use).GetProperty("a"));
  }
}
`));
});

describe("C++", () => {
  test("a va_list picks its overload over an ellipsis", () =>
    check(`
=== say.hpp
void Say(const char* text, ...);
void Say(const char* text, va_list rest);
=== say.cc
#include "say.hpp"
void §Say(const char* text, va_list rest) {}
void Say(const char* text, ...) {
  va_list rest;
  «Say»(text, rest);
  Say("%d", 1);
}
`));

  test("a test's body sees the members of its fixture", () =>
    check(`
=== lamp_test.cc
struct Lamp { void §Dim() {} };
struct Fan { void Dim() {} };
struct LampTest { Lamp item_; };
struct FanTest { Fan item_; };
TEST_F(LampTest, Dims) { item_.«Dim»(); }
TEST_F(FanTest, Dims) { item_.Dim(); }
`));
});
