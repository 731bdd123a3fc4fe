import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

describe("candidates", () => {
  test("a generic method needs its type parameters to be inferred", () =>
    check(`
=== Row.cs
class Row {
  public string §Get(Func<Row, object> pick) => "";
  public T Get<T>(Func<Row, object> pick) => default;
  public string Get<A, B>(Func<A, B> pick) => "";
  void Use() {
    «Get»(row => 1);
    Get<int>(row => 1);
  }
}
`));

  test("a written type argument must meet its constraint", () =>
    check(`
=== Row.cs
class Row {}
static class Objects { public static T §Find<T>(this Row row) where T : class => null; }
static class Values { public static T? Find<T>(this Row row) where T : struct => null; }
class Use {
  void Run(Row row) {
    row.«Find»<string>();
    row.Find<int>();
  }
}
`));

  test("ref picks its overload, and a type parameter beats its bound", () =>
    check(`
=== Reader.cs
class Node {}
class Reader<T> where T : Node {
  void §Read(ref T node) {}
  void Read(T node) {}
  void Read(ref Node node) {}
  void Use(T node) {
    «Read»(ref node);
    Read(node);
  }
}
`));

  test("a namespace may be named from the one around it", () =>
    check(`
=== Lamp.cs
namespace App.Parts;
class Lamp { public void §Dim() {} }
=== Room.cs
namespace App.Rooms;
class Room { void Use(Parts.Lamp lamp) { lamp.«Dim»(); } }
`));

  test("an extension block names its receiver once", () =>
    check(`
=== Request.cs
class Request {}
class Use { void Run(Request request) { request.«Put»(1); } }
=== Extensions.cs
static class Extensions {
  extension(Request request) {
    public void §Put(int value) {}
    public void Put(string value) => request.«Put»(1);
  }
}
`));

  test("an extension of a list of other things does not hide the list's own method", () =>
    check(`
=== Result.cs
class Result { public void §Fail() {} }
class Other { public void Fail() {} }
static class Extensions { public static void Add(this List<Func<Other, int>> all, Action<Other> one) {} }
class Use { void Run(List<Action<Result>> checks) { checks.Add(result => result.«Fail»()); } }
`));

  test("an explicit implementation is no overload", () =>
    check(`
=== Bag.cs
class Bag : IBag {
  public void §Add(object item) {}
  void IBag.Add(string item) {}
  void Use() { «Add»("a"); }
}
`));

  test("overloads that differ in a type argument do not override each other", () =>
    check(`
=== Writer.cs
class Writer {
  public virtual void §Write(uint? value) {}
  public virtual void Write(uint value) {}
}
class Quiet : Writer {
  public override void Write(long? value) {}
  void Use(uint? maybe, bool flag) {
    «Write»(maybe);
    «Write»(flag ? null : 1u);
    Write(maybe.GetValueOrDefault());
  }
}
`));

  test("a generic collection prefers a generic parameter", () =>
    check(`
=== Writer.cs
class Writer {
  public void §Write(IEnumerable all) {}
  public void Write<T>(IEnumerable<T> all) {}
  void Use(List<int> list, int[] array, IEnumerable untyped) {
    Write(list);
    Write(array);
    «Write»(untyped);
  }
}
`));
});

describe("types", () => {
  test("the parts of a partial class are one type", () =>
    check(`
=== A.cs
namespace App;
partial class Context { void First(Page page) { page.«Render»(this); } }
=== B.cs
namespace App;
partial class Context { void Second(Page page) { page.«Render»(this); } }
=== Page.cs
namespace App;
class Page {
  public void §Render(Context context) {}
  public void Render(object model) { Render(new { model }); }
}
`));

  test("anonymous objects, loops over the project's collections, indexers and switches", () =>
    check(`
=== Lamp.cs
class Lamp { public void §Dim() {} }
class Fan { public void Dim() {} }
class Lamps : List<Lamp> {}
class Ring { public Walker GetEnumerator() => new(); public struct Walker { public Lamp Current => null; } }
class Use {
  void Run(Lamps lamps, Ring ring, Lamp lamp, Fan fan, int n) {
    var both = new { Light = lamp, fan };
    both.Light.«Dim»();
    both.fan.Dim();
    foreach (var each in lamps) each.«Dim»();
    foreach (var each in ring) each.«Dim»();
    lamps[0].«Dim»();
    (n switch { 1 => lamp, _ => throw new Exception() }).«Dim»();
  }
}
`));

  test("a declared operator gives its own result, and zero is any enum", () =>
    check(`
=== Day.cs
enum Unit { Days }
struct Span {}
struct Day {
  public static Span operator -(Day a, Day b) => default;
  static void §Show(Span span, Unit unit) {}
  static void Show(Day day, Unit unit) {}
  void Run(Day other) {
    «Show»(other - other, 0);
    Show(other, 0);
  }
}
`));

  test("numbers widen", () =>
    check(`
=== Put.cs
class Use {
  void §Put(int n) {}
  void Put(long n) {}
  void Put(char c) {}
  void Run(ushort small, long wide, string text) {
    «Put»(small);
    «Put»(text[0] + 1);
    Put(text[0]);
    Put(1 + wide);
  }
}
`));

  test("a declared conversion beats object", () =>
    check(`
=== Put.cs
class Token { public static implicit operator Token(string text) => null; }
class Use {
  void §Put(Token token) {}
  void Put(object any) {}
  void Run() {
    «Put»("a");
    Put(1);
  }
}
`));
});

describe("candidates", () => {
  test("a method that applies hides its base's, unless it is an override", () =>
    check(`
=== Put.cs
class Base {
  public void §Put(string text) {}
  public virtual void Put(object any) {}
}
class Hiding : Base { public new void Put(object any) {} }
class Overriding : Base { public override void Put(object any) {} }
class Use {
  void Run(Hiding hiding, Overriding overriding) {
    hiding.Put("a");
    overriding.«Put»("a");
  }
}
`));

  test("a protected method is none outside its line", () =>
    check(`
=== Put.cs
class Writer {
  public void §Put(object any) {}
  protected void Put(string text) {}
}
=== Use.cs
class Use { void Run(Writer writer) { writer.«Put»("a"); } }
=== Heir.cs
class Heir : Writer { void Run() { Put("a"); } }
`));

  test("a class's type arguments must be the very same", () =>
    check(`
=== Check.cs
class Option<T> {}
static class Checks {
  public static void Check(this Option<FileInfo> option) {}
  public static void §Check<T>(this Option<T> option) {}
  static void Run<T>(Option<T> open, Option<IEnumerable<FileInfo>> many, Option<FileInfo> one) {
    open.«Check»();
    many.«Check»();
    one.Check();
  }
}
`));

  test("a discard, a collection expression and a literal suit the type that is wanted", () =>
    check(`
=== Put.cs
class Bag : List<int> {}
class Use {
  void §Put<T>(T value, Bag bag, out Bag old) {}
  void Put<T>(object value, Bag bag, out Bag old) {}
  void Put<T>(T value, string bag, out Bag old) {}
  void Run() { «Put»<uint>(12, [], out _); }
}
`));
});

describe("names", () => {
  test("a static using inside a namespace needs no qualifier", () =>
    check(`
=== Helper.cs
namespace App;
static class Helper { public static void §Help() {} }
=== Use.cs
namespace App.Inner;
using static Helper;
class Use { void Run() { «Help»(); } }
`));

  test("types that a project file imports differ by their type arguments", () =>
    check(`
=== Result.cs
namespace Lib;
class Result { public void Show() {} }
class Result<T> { public void §Show() {} }
=== Use.cs
namespace App;
class Use { void Run(Result<int> typed) { typed.‹Show›(); } }
`));

  test("a nested enumerator yields the collection's type argument", () =>
    check(`
=== Bag.cs
class Bag<T> { public Walker GetEnumerator() => new(); public struct Walker { public T Current => default; } }
class Item { public void §Show() {} }
class Use { void Show(Bag<Item> bag) { foreach (var item in bag) item.«Show»(); } }
`));

  test("calls are read after a pragma and in an array's size", () =>
    check(`
=== Use.cs
class Use {
  int §Size() => 1;
  byte[] Make() => new byte[«Size»()];
  int Twice() =>
#pragma warning disable 1998
    this.«Size»();
}
`));
});

describe("values keep their types", () => {
  const ROOM = `
=== Room.cs
class Lamp { public void §On() {} }
class Fan { public void On() {} }
record Room(Fan Fan, Lamp Lamp);`;

  test("through tuples, deconstructions and patterns", () =>
    check(`${ROOM}
class Use {
  (Fan Fan, Lamp Light) Both() => default;
  void Run(Room room, object any) {
    Both().Fan.On();
    Both().Light.«On»();
    Both().Item2.«On»();
    { var (fan, lamp) = room; lamp.«On»(); }
    { (var fan, var lamp) = Both(); lamp.«On»(); }
    { if (room.Lamp is not { } lamp) return; lamp.«On»(); }
    { if (any is Room { Lamp: var lamp }) lamp.«On»(); }
    { if (room is { Fan: { } fan }) fan.On(); }
  }
}
`));

  test("through indexers, delegates and the bounds of type parameters", () =>
    check(`${ROOM}
delegate Lamp Maker();
class Shelf : IDisposable, IEnumerable<Lamp> {
  public Lamp this[int at] => null;
  public Fan this[string name] => null;
  public event EventHandler<Lamp> Added;
  void Run<T>(Shelf shelf, Maker maker, T all, Task<Lamp> task, Lamp[] lamps) where T : IEnumerable<Lamp> {
    this[0].«On»();
    shelf["a"].On();
    shelf.First().«On»();
    maker?.Invoke().«On»();
    Added += (_, lamp) => lamp.«On»();
    var made = new Action<Lamp>(lamp => lamp.«On»());
    var cast = (Action<Lamp>)(lamp => lamp.«On»());
    all.First().‹On›();
    task.GetAwaiter().GetResult().«On»();
    Array.ForEach(lamps, lamp => lamp.«On»());
    lamps.Aggregate(0, (sum, lamp) => lamp.«On»());
  }
}
`));
});

test("a class lacks what it implements explicitly, so an extension is called", () =>
  check(`
=== Node.cs
interface INode { void Mark(); }
class Node : INode, IDisposable { void INode.Mark() => this.«Mark»(); }
static class Marks {
  public static void §Mark(this Node node) {}
  static void Run(INode node) { node.Mark(); }
}
`));

test("a name may start with a namespace that holds only others", () =>
  check(`
=== Lamp.cs
namespace App.Parts.Lights;
class Lamp { public static void §On() {} }
=== Use.cs
namespace App;
class Use { void On() { Parts.Lights.Lamp.«On»(); } }
`));

test("this may be assigned and looped over, with a library's enumerator", () =>
  check(`
=== Bag.cs
class Item { public void §Show() {} }
class Bag {
  public List<Item>.Enumerator GetEnumerator() => default;
  Item first;
  void Show() {
    var bag = this;
    bag.first.«Show»();
    foreach (var item in this) item.«Show»();
  }
}
`));
