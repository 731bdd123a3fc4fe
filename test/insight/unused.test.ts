import { expect, test } from "bun:test";
import { deps } from "../../src/tools/deps.ts";
import { openSystem } from "../endpoints/support.ts";
import { sectionsOf } from "./unused-support.ts";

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
getattr(module, "by_name"), Job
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
export { offered, Shapes } from "./parts";
=== parts.ts
export function offered() { inner(); }
function inner() {}
export namespace Shapes { export type Round = 1; }
export namespace JSX { export type ElementType = string; }
export function forgotten() {}
type Keys<T> = keyof T;
export type Picked<T> = { [K in Keys<T>]: T[K] };
`;
  expect(await sectionsOf(sketch)).toEqual([["forgotten", "Keys", "Picked"], [], ["offered", "Shapes.Round"]]);
});

test("a module that nothing imports does not run, and exporting a name is no use of it", async () => {
  const sketch = `
=== package.json
{"name": "app", "dependencies": {"dates": "1"}}
=== src/main.tsx
import { addDays } from "dates";
import { Card } from "./ui/card";
import { Star } from "./icons";
render(<Card><Star /></Card>, addDays(), "Badge");
=== src/ui/card.tsx
const Card = () => null;
const CardFooter = () => null;
CardFooter.displayName = "CardFooter";
export { Card, CardFooter };
export function addDays() {}
=== src/ui/badge.tsx
import { variants } from "./variants";
const Badge = forwardRef(() => variants());
export default Badge;
=== src/ui/variants.ts
export function variants() {}
=== src/icons/index.ts
export { default as Star } from "./star";
export { default as Moon } from "./moon";
=== src/icons/star.tsx
export default function SvgStar() {}
=== src/icons/moon.tsx
export default function SvgMoon() {}
`;
  expect((await sectionsOf(sketch))[0].sort()).toEqual(["Badge", "CardFooter", "SvgMoon", "addDays", "variants"]);
});

test("a module may be loaded by its place, its path, a pattern or as a whole", async () => {
  const sketch = `
=== package.json
{"name": "app"}
=== src/main.ts
import * as schema from "./lib/schema";
import * as some from "./lib/some";
import Renamed from "./lib/plain";
connect(schema, some.one, Renamed, import("./lib/lazy"), import.meta.glob("./lib/steps/*.ts"));
new Worker(new URL("./lib/job.ts"));
(function start() {})();
class Painter { run(op) { this[op](); } fill() {} }
new Painter().run();
=== src/lib/schema.ts
export const users = 1;
=== src/lib/some.ts
export const one = 1;
export const two = 2;
=== src/lib/plain.ts
export default function plain() {}
=== src/lib/lazy.ts
export function loader() {}
=== src/lib/job.ts
export default function job() {}
=== src/lib/steps/first.ts
export function step() {}
=== src/app/shop/loading.tsx
export default function Spinner() {}
=== src/handlers/alone.ts
export default function handle() {}
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["two"]);
});

test("a Python package that installs a command is an application, unless it ships types", async () => {
  const sketch = `
=== pyproject.toml
[project]
name = "tool"
[project.scripts]
tool = "tool.cli:main"
=== README.md
Plugins may call documented().
=== packaging/hook-tool.py
def hook(api): pass
=== tool/__init__.py
=== tool/cli.py
first, second = 1, 2
def main(): Open().close(label=first)
def documented(): pass
def label(): pass
class Open:
    def close(self): pass
class Never:
    def close(self): pass
`;
  expect(await sectionsOf(sketch)).toEqual([["label", "Never"], [], ["documented"]]);
  expect((await sectionsOf(`${sketch}=== tool/py.typed\n`))[0]).toEqual([]);
});

test("what Python may find by a computed name, in a plug-in or as a subclass is left out", async () => {
  const sketch = `
=== main.py
import importlib
from shell import Shell, Table, Base
Shell().run(), Table().run(), Base.__subclasses__(), importlib.import_module(name)
=== shell.py
class Shell:
    def run(self): getattr(self, "do_" + self.verb)()
    def do_quit(self): pass
    def gone(self): pass
class Table:
    def run(self): getattr(self, self.verb)()
    def anything(self): pass
class Base: pass
class Found(Base): pass
=== extras/weather.py
def forecast(): pass
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Shell.gone"]);
});

test("a Go program's packages are its own, unless it leaves one for others", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
import "a/pkg/util"
func main() { util.Used(util.Second) }
=== pkg/util/util.go
package util
const (
	First = iota
	Second
	Third
)
func Used(int) {}
func Spare() {}
=== client/client.go
package client
func New() {}
`;
  expect(await sectionsOf(sketch)).toEqual([["Third", "Spare"], [], ["New"]]);
});

const goModule = (command) => `
=== go.mod
module example.com/notes/v2
=== cmd/${command}/main.go
package main
import "example.com/notes/v2"
func main() { notes.Run() }
=== notes.go
package notes
import "example.com/notes/v2/store"
func Run() { store.Open() }
func Spare() {}
=== store/store.go
package store
func Open() {}
func Compact() {}
=== internal/x/x.go
package x
`;

test.each([
  ["is named after its command", goModule("notes"), ["Spare", "Compact"]],
  ["has a command of another name", goModule("notesfmt"), []],
  ["links to its reference", `${goModule("notes")}=== README.md\nhttps://pkg.go.dev/example.com/notes/v2\n`, []],
  ["shows Go in its README", `${goModule("notes")}=== README.md\n\`\`\`go\nnotes.Run()\n\`\`\`\n`, []],
  ["calls itself a library", `${goModule("notes")}=== README.md\nNotes is a small Go\nlibrary.\n`, []],
  ["only uses a library", `${goModule("notes")}=== README.md\nIt is a tool for your library.\n`, ["Spare", "Compact"]],
  ["names a package as a library", goModule("notes").replaceAll("store", "noteslib"), ["Spare"]],
  ["has an example", `${goModule("notes")}=== a_test.go\npackage notes\nfunc ExampleRun() {}\n`, []],
  [
    "shows a patch of its own imports",
    `${goModule("notes")}=== docs/a.md\n\`\`\`diff\n \t"example.com/notes/v2/store"\n\`\`\`\n`,
    ["Spare", "Compact"],
  ],
  ["shows one package's import", `${goModule("notes")}=== docs/a.md\nimport "example.com/notes/v2/store"\n`, ["Spare"]],
])("what is unused in a Go module that %s", async (_, sketch, names) => {
  expect((await sectionsOf(sketch))[0]).toEqual(names);
});

test("a Go module of services is an application, unless a package is there for others alone", async () => {
  const sketch = `
=== go.mod
module shop
=== cmd/api/main.go
package main
import "shop/cart"
func main() { cart.Add() }
=== cart/cart.go
package cart
func Add() {}
func Spare() {}
//export callback
func callback() {}
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Spare"]);
  expect((await sectionsOf(`${sketch}=== sdk/sdk.go\npackage sdk\n`))[0]).toEqual([]);
});

test("a program in a Go module of its own does not own the library that it imports", async () => {
  const sketch = `
=== go.mod
module example.com/kit
=== auth/auth.go
package auth
func Login() {}
func Logout() {}
=== tool/go.mod
module example.com/kit/tool
require example.com/kit v1.0.0
replace example.com/kit => ../
=== tool/main.go
package main
import "example.com/kit/auth"
func main() { auth.Login() }
`;
  expect(await sectionsOf(sketch)).toEqual([[], [], ["Logout"]]);
});

test("an offered Go package offers those that its declarations name, and not all that it imports", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
import "a/client"
func main() { client.Dial(nil) }
=== client/README.md
\`\`\`go
client.Dial(nil)
\`\`\`
=== client/client.go
package client
import ("a/options"; "a/util")
func Dial(with *options.Set) {
	util.Retry()
}
=== options/options.go
package options
type Set struct{}
func Default() {}
=== util/util.go
package util
func Retry() {}
func Spare() {}
`;
  expect(await sectionsOf(sketch)).toEqual([["Spare"], [], ["Default"]]);
});

const distribution = (setup, docs = "") => `
=== setup.py
setup(name=NAME, ${setup})
=== run.py
import tool.cli
tool.cli.main()
=== tool/__init__.py
=== tool/cli.py
def main(): pass
def spare(): pass
=== tool/api.py
class Plugin:
    def helper(self): pass
${docs}
`;
const COMMAND = '\n  scripts=["run.py"],';
const EVERYTHING = ["Plugin", "spare"];
const SHOWN = "from tool.api import Plugin";

test.each([
  ["installs no command", distribution(""), []],
  ["installs a file as a command", distribution(COMMAND), EVERYTHING],
  ["is imported in its README", distribution(COMMAND, `=== README.md\n${SHOWN}`), []],
  ["is imported whole in its docs", distribution(COMMAND, "=== docs/a.md\n>>> import tool"), []],
  ["calls itself a library", distribution(COMMAND, "=== README.md\nThis library reads packets."), []],
  ["has docs for plug-ins", distribution(COMMAND, `=== docs/a.md\n${SHOWN}`), ["spare"]],
  [
    "is for end users",
    distribution(`${COMMAND} classifiers=["Intended Audience :: End Users/Desktop"]`, `=== README.md\n${SHOWN}`),
    ["spare"],
  ],
  [
    "says it is a library",
    distribution(`${COMMAND} classifiers=["Topic :: Software Development :: Libraries"]`, `=== docs/a.md\n${SHOWN}`),
    [],
  ],
])("what is unused in a Python package that %s", async (_, sketch, names) => {
  expect((await sectionsOf(sketch))[0]).toEqual(names);
});

test("a look-up in Python that computes no method's name hides none", async () => {
  const sketch = `
=== main.py
import commands
from things import Lazy, Actions, Manager
Lazy().items(), Lazy().flags(), dir(Actions), Manager(), load(commands)
=== commands.py
def quit(): pass
=== things.py
class Lazy:
    FIELD = "children"
    def __getattr__(self, attr): return getattr(self, attr)
    def items(self): return getattr(self, self.FIELD), self.__dict__, vars(self)
    def children(self): pass
    def flags(self): return [key for key in ("hidden", "locked") if getattr(self, key)]
    def hidden(self): pass
    def gone(self): pass
class Actions:
    def move(self): pass
class Manager(Actions):
    def tidy(self): pass
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Lazy.gone", "Manager.tidy"]);
});

test("a mixin may override a library's methods, but a plain base calls only its own", async () => {
  const sketch = `
=== main.py
import smtplib, threading
class Quiet:
    def _print_debug(self): pass
class Mail(Quiet, smtplib.SMTP): pass
class Table(dict):
    def setdefault(self): pass
    def spare(self): pass
class Job(threading.Thread):
    def run(self): pass
    def idle(self): pass
Table(), Job()
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Table.spare", "Job.idle"]);
});

test("Python settings are judged only where no framework or tool reads them", async () => {
  const sketch = `
=== main.py
from site.settings import PORT
print(PORT)
=== site/__init__.py
=== site/settings.py
PORT = 1
DEBUG = True
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["DEBUG"]);
  expect((await sectionsOf(`${sketch}=== scrapy.cfg\ndefault = site.settings\n`))[0]).toEqual([]);
  expect((await sectionsOf(`${sketch}=== web.py\napp.config.from_object(name)\n`))[0]).toEqual([]);
});

test("a Python application for end users stays one when it ships types", async () => {
  const typed = (...audiences) =>
    distribution(
      `${COMMAND} classifiers=${JSON.stringify(audiences.map((who) => `Intended Audience :: ${who}`))}`,
      "=== tool/py.typed",
    );
  expect((await sectionsOf(typed("End Users/Desktop")))[0]).toEqual(EVERYTHING);
  expect((await sectionsOf(typed("End Users/Desktop", "Developers")))[0]).toEqual([]);
});

test("a word in a sentence and the key of some data name nothing, but code in a string does", async () => {
  const sketch = `
=== main.py
CODE = """
result = compiled()
"""
def compiled(): pass
def cyan(): pass
def second(): pass
def documented(): pass
class Row:
    """Like documented()."""
    def date(self): pass
    def title(self): pass
    def _repr_html_(self): pass
data = {"date": 1, "title": 2}
print(CODE, data, Row(), "dark cyan", "first second".split()[0])
`;
  const [split, plain] = [sketch, sketch.replace(', "first second".split()[0]', ', data["date"]')];
  expect((await sectionsOf(split))[0]).toEqual(["documented"]);
  expect((await sectionsOf(plain))[0]).toEqual(["cyan", "second", "documented", "Row.date"]);
});

test("a module of a package that is imported by a computed name is a plug-in, though it is also imported", async () => {
  const sketch = `
=== main.py
from commands.login import token
from util import used
getattr(importlib.import_module(f"commands.{name}"), name)(token, used)
=== commands/login.py
def token(): pass
def run(): pass
=== util.py
def used(): pass
def spare(): pass
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["spare"]);
});

test("a private name may be put together from a public one", async () => {
  const sketch = `
=== main.py
class Shell:
    def run(self): getattr(self, f"_{self.verb}")()
    def _quit(self): pass
    def gone(self): pass
Shell().run()
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Shell.gone"]);
});

test("an object that is only logged or indexed is not handed to a library", async () => {
  const sketch = `
=== main.py
import logging, requests
class Logged:
    def spare(self): pass
class Indexed:
    def __getitem__(self, key): pass
    def idle(self): pass
table = Indexed()
logging.info("%s", Logged()), requests.head(table["url"])
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Logged.spare", "Indexed.idle"]);
});

test("a Go call of one type's method uses no other's, and nothing is loaded by its place", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
import ("a/migrations"; "fmt")
type saver interface{ save() }
type disk struct{}
func (d disk) save() {}
func (d disk) flush() {}
type cloud struct{}
func (c cloud) save() {}
func (c cloud) flush() {}
func (c cloud) Apply(step *migrations.Step) {}
var _ saver = cloud{}
func main() { disk{}.flush(); disk{}.save(); fmt.Println(cloud{}, migrations.Step{}) }
=== _template.go
package main
func pattern() {}
=== migrations/steps.go
package migrations
type Step struct{}
func Latest() {}
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["cloud.flush", "cloud.Apply", "Latest"]);
});

test("a Go function is meant only in its package, or after that package's name", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
import (
	"a/internal/log"
	"other/client"
)
func main() { log.Info("Warn"); client.New().Get() }
=== more.go
package main
import trace "a/internal/log"
func init() { trace.Trace(); loaded.Lookup("Describe") }
=== clock/main.go
package main
func Describe() {}
func main() {}
=== Makefile
FLAGS = -X $(LOG).Version=1 # Error
=== internal/log/log.go
package log
var Version string
func Info(string) {}
func Trace() {}
func Warn() {}
func Get() {}
func Error() {}
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Warn", "Get", "Error"]);
});

test("an export that only a config file names is used", async () => {
  const sketch = `
=== pyproject.toml
[project]
name = "kit"
[project.entry-points.formats]
csv = "kit:Reader"
=== kit/__init__.py
__all__ = ["Reader", "Writer"]
class Reader: pass
class Writer: pass
`;
  expect(await sectionsOf(sketch)).toEqual([[], [], ["Writer"]]);
});

test("a library may call the methods of what it is handed, but asks for none that takes our own types", async () => {
  const sketch = `
=== watch.py
from zeroconf import Browser
class Listener:
    def add_service(self): pass
class Kept:
    def spare(self): pass
class Remote:
    def status(self): pass
Browser(listener=Listener()), print(Kept()), [].append(Kept())
def serve(server): server.register_instance(Remote())
serve(None)
=== go.mod
module a
=== main.go
package main
import "net/rpc"
type User struct{}
type Client struct{}
func (c Client) Close() error { return nil }
func (c Client) Me() (*User, error) { return nil, nil }
type Service struct{}
func (s Service) Find(id int, reply *User) error { return nil }
func main() { c := Client{}; _ = c; rpc.Register(Service{}) }
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Client.Me", "Kept.spare"]);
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

test("Next.js loads a proxy by its place", async () => {
  const sketch = `
=== package.json
{"name": "site", "private": true, "dependencies": {"next": "16"}}
=== proxy.ts
export function proxy() {}
export const config = {};
function spare() {}
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["spare"]);
});
