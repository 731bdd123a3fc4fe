import { expect, test } from "bun:test";
import { deps } from "../../src/tools/deps.ts";
import { insight } from "../../src/tools/insight.ts";
import { openSystem } from "../endpoints/support.ts";

async function sectionsOf(sketch) {
  await using system = openSystem({ app: sketch });
  const { sections } = await system.run(insight, { project: "app", topic: "unused" });
  return sections.map(({ rows }) => rows.map(([, , , name]) => name));
}

test("what only unused code calls is unused, and what only tests call is listed apart", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
type store struct{}
func (s store) String() string { return "" }
func (s store) drop() {}
func main() { used(store{}) }
func used(s store) {}
func dead() { deeper() }
func deeper() { dead() }
func tested() {}
=== main_test.go
package main
func TestA(t *testing.T) { tested() }
`;
  expect(await sectionsOf(sketch)).toEqual([["store.drop", "dead", "deeper"], ["tested"], []]);
});

test("hooks, overrides and names in strings or config are left out", async () => {
  const sketch = `
=== app.py
import threading
@app.route("/")
def home(): helper()
def helper(): pass
class Job(threading.Thread):
    def run(self): pass
def by_name(): pass
def by_config(): pass
def gone(): pass
getattr(module, "by_name")
=== jobs.yml
task: app.by_config
`;
  expect(await sectionsOf(sketch)).toEqual([["gone"], [], []]);
});

test("a library's surface is what its entry exports", async () => {
  const sketch = `
=== package.json
{"name": "lib", "main": "index.ts"}
=== index.ts
export { offered } from "./parts";
=== parts.ts
export function offered() { inner(); }
function inner() {}
export function forgotten() {}
type Keys<T> = keyof T;
export type Picked<T> = { [K in Keys<T>]: T[K] };
`;
  expect(await sectionsOf(sketch)).toEqual([["forgotten", "Picked"], [], ["offered"]]);
});

test("controllers and classes used from XAML are no orphans", async () => {
  await using system = openSystem({
    app: `
=== App.csproj
<Project Sdk="Microsoft.NET.Sdk.Web"></Project>
=== HomeController.cs
namespace App; public class HomeController {}
=== Dial.cs
namespace App; public class Dial {}
=== Lost.cs
namespace App; public class Lost {}
=== View.xaml
<Page x:Class="App.View" xmlns:my="clr-namespace:App"><my:Dial /></Page>
`,
  });
  expect((await system.run(deps, { project: "app", view: "orphans" })).rows.map(([, file]) => file)).toEqual([
    "Lost.cs",
  ]);
});
