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

describe("what .NET gives", () => {
  test("may be what it was given", () =>
    check(`
=== Use.cs
class Job { public void §Go() { } }
class Other { public void Go() { } }
class Use {
  async Task All(Job[] jobs, Job job, TaskCompletionSource<Job> source, Mock<Job> mock) {
    (await Task.Run(() => job)).«Go»();
    (await source.Task).«Go»();
    source.Task.ContinueWith(done => done.Result.«Go»());
    Interlocked.Exchange(ref job, null).«Go»();
    Array.Find(jobs, each => true).«Go»();
    Tuple.Create(job, 1).Item1.«Go»();
    jobs.Aggregate((a, b) => a).«Go»();
    jobs.Zip(jobs, (a, b) => a).First().«Go»();
    jobs.ToImmutableArray()[0].«Go»();
    foreach (var each in typeof(Use).GetCustomAttributes<Job>()) each.«Go»();
    mock.Setup(each => each.«Go»());
    mock.Object.«Go»();
  }
}
`));

  test("picks an overload", () =>
    check(`
=== Put.cs
class Put {
  void §Write(int number) { }
  void Write(string text) { }
  void Write(double number) { }
  void Use(BinaryReader reader, FileInfo file) {
    «Write»(reader.ReadInt32());
    «Write»(sizeof(long));
    Write(reader.ReadString());
    Write(file.FullName);
    Write(Math.Sqrt(2));
  }
}
`));
});

describe("C#'s expressions", () => {
  test("have the types of nullable values, shifts, negations and long literals", () =>
    check(`
=== Put.cs
class Put {
  void §Write(int number) { }
  void Write(long number) { }
  void Write(bool flag) { }
  void Use(int? count, long shift) {
    «Write»(count.Value);
    «Write»(1 << shift);
    Write(count.HasValue);
    Write(!Outside.Flag);
    Write(5_000_000_000);
  }
}
`));

  test("an async lambda that returns nothing is no task of a value", () =>
    check(`
=== Run.cs
class Runner {
  void Run(Func<Task> work) { }
  void §Run(Func<Task<int>> work) { }
  void Use() {
    Run(async () => { await Task.Delay(1); });
    «Run»(async () => { return 1; });
  }
}
`));

  test("an alias keeps its type arguments", () =>
    check(`
=== Box.cs
using Jobs = App.Box<App.Job>;
namespace App;
class Job { public void §Go() { } }
class Other { public void Go() { } }
class Box<T> { public T Item; public static T Make() => default; }
class Use {
  void All(Jobs jobs) {
    jobs.Item.«Go»();
    new Jobs().Item.«Go»();
    Jobs.Make().«Go»();
  }
}
`));
});
