import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

describe("a library's type in C#", () => {
  test("is known though a property has its name", () =>
    check(`
=== Reader.cs
class Column { public Type Type { get; } public List<Cell> List { get; } }
class Cell { }
class Reader {
  public T Get<T>(T sample) => sample;
  public object §Get(Type type) => null;
  object Get(Cell cell) => null;
  void Use(Column column) {
    «Get»(typeof(Cell));
    «Get»(column.Type);
    foreach (var cell in column.List) Get(cell);
  }
}
`));

  test("is known though a namespace that is not imported has its name", () =>
    check(`
=== Site/ConstructorInfo.cs
namespace Site;
public class ConstructorInfo { }
=== App/Names.cs
using System.Reflection;
namespace App;
static class Names {
  static string Describe(this ConstructorInfo made) => made.GetParameters().Select(p => p.‹Describe›()).First();
  static string §Describe(this ParameterInfo parameter) => parameter.Name;
}
`));

  test("BigInteger takes any integer", () =>
    check(`
=== Sum.cs
class Sum {
  void §Add(BigInteger number) { }
  void Add(object any) { }
  void Use() {
    «Add»(1);
    Add("one");
  }
}
`));
});
