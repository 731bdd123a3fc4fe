import { afterAll, describe, test } from "bun:test";
import { sketchChecker } from "./trace-support.ts";

const check = sketchChecker(afterAll);

const SHOP = `
=== Shop.cs
class Line { public void §Print() {} public string Name; }
class Order { public void Print() {} public List<Line> Lines; public int Id; }`;

describe("LINQ", () => {
  test("range variables hold the elements of their sources", () =>
    check(`${SHOP}
class Use {
  void Run(Order[] orders, List<Line> lines, ArrayList any) {
    var all = from order in orders
      from line in order.Lines
      let same = line
      where order.Print()
      where same.«Print»()
      join other in lines on line.Name equals other.«Print»() into matches
      where matches.First().«Print»()
      select line;
    foreach (var each in all) each.«Print»();
    var typed = from Line line in any select line.«Print»();
    var groups = from line in lines group line by orders[0] into set
      where set.Key.Print()
      select set.First().«Print»();
  }
}
`));

  test("groups and pairs keep their types", () =>
    check(`${SHOP}
class Use {
  void Run(List<Line> lines, Order order, Dictionary<Order, Line> map) {
    foreach (var set in lines.GroupBy(line => order)) {
      set.Key.Print();
      foreach (var line in set) line.«Print»();
    }
    lines.ToDictionary(line => line.Name)["a"].«Print»();
    map.Where(pair => pair.Value.«Print»());
    map.Select(pair => pair.Value).First().«Print»();
    map.First().Key.Print();
    lines.Max(line => line.«Print»());
  }
}
`));
});

describe("a callback picks an overload", () => {
  test("by what the delegate that it calls returns", () =>
    check(`
=== Run.cs
class Use {
  void §Run(Action<int> work) {}
  void Run(Func<int, Task> work) {}
  void All(Action plain, Func<Task> later) {
    «Run»(_ => plain());
    «Run»(_ => plain.Invoke());
    Run(_ => later());
    Run(_ => Task.CompletedTask);
  }
}
`));

  test("by whether its task has a result", () =>
    check(`
=== Run.cs
class Use {
  void §Run(Func<Task> work) {}
  void Run<T>(Func<Task<T>> work) {}
  void All(Func<Task> plain, Func<Task<int>> counted) {
    «Run»(plain);
    «Run»(() => plain());
    Run(counted);
    Run(() => counted());
  }
}
`));

  test("by the members that it uses, and by the types of its parameters", () =>
    check(`
=== Run.cs
class Reader { public int Read() => 0; }
class Writer { public int Write() => 0; }
class Reading { public Reader Row; }
class Writing { public Writer Row; }
class Use {
  void §On(Func<Reading, int> work) {}
  void On(Func<Writing, int> work) {}
  int Reads(Reading args) => 0;
  int Writes(Writing args) => 0;
  void All() {
    «On»(args => args.Row.Read());
    On(args => args.Row.Write());
    «On»((Reading args) => 1);
    On((Writing args) => 1);
    «On»(Reads);
    On(Writes);
  }
}
`));
});

test("a lambda that is a mere value is no action, and any delegate is a Delegate", () =>
  check(`
=== Run.cs
delegate void Handler(ref int count);
class Use {
  void §Run(Action<Use> work) {}
  void Run(Func<Use, object> work) {}
  void Run(Delegate work) {}
  void All(Handler handler) {
    Run(use => use.Unknown);
    «Run»(use => { });
    Run(handler);
  }
}
`));
