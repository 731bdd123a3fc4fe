import { expect, test } from "bun:test";
import { sectionsOf } from "./unused-support.ts";

const program = (code: string, files = ""): string => `
=== go.mod
module example.com/a
=== main.go
package main
import "lib"
type Disk struct{ size int }
func (d *Disk) Close() error { return nil }
func open() (*Disk, error) {
	return &Disk{size: 1}, nil
}
${code}
${files}
`;
const withBox = (field: string, body: string, files = ""): string =>
  program(`type Box struct {\n\t${field}\n}\nfunc main() {\n\tkept, _ := open()\n\tvar box Box\n\t${body}\n}`, files);
const unusedIn = async (sketch: string): Promise<string[] | undefined> => (await sectionsOf(sketch))[0];

test.each([
  ["a library is given a struct that hides it", withBox("disk *Disk", "lib.Use(box)")],
  ["it is assigned with an error", withBox("disk *Disk", "box.disk, err = open()")],
  ["it is added to a list of its type", withBox("all []*Disk", "one, _ := open()\n\tbox.all = append(box.all, one)")],
  ["a field has the name", withBox("Close bool", "lib.Use(box.Close)")],
  ["a library has a function of the name", withBox("", "lib.Close()")],
  ["a library's type has a method of the name", withBox("file lib.File", "box.file.Close()")],
  ["a function has the name", withBox("", "Close()", "=== close.go\npackage main\nvar Close, _ = lib.Pair()")],
  ["a sentence has the name", withBox("", 'lib.Say("Close the door")')],
  ["a label starts with the name", withBox("", 'lib.Say("Close-up")')],
  ["a page has the word", withBox("", "", "=== web/help.html\n<p>Close the door</p>")],
  ["a vendored package has the name", withBox("", "", "=== vendor/lib/lib.go\npackage lib\nfunc f() { x.Close() }")],
])("a Go method is unused though %s", async (_, sketch) => {
  expect(await unusedIn(sketch)).toEqual(["Disk.Close"]);
});

test.each([
  ["in an exported field of what a library is given", withBox("Held *Disk", "lib.Use(box)")],
  ["embedded in what a library is given", withBox("*Disk // held", "lib.Use(box)")],
  ["taken out of an unexported field", withBox("disk *Disk", "lib.Use(box.disk)")],
  ["assigned to an interface with an error", withBox("disk lib.Closer", "box.disk, err = open()")],
  ["added to a list of interfaces", withBox("all []lib.Closer", "one, _ := open()\n\tbox.all = append(box.all, one)")],
  ["asked for it in a template", withBox("", "", "=== web/page.html\n{{ .Disk.Close }}")],
  ["asked for it by name", withBox("", 'lib.MethodByName("Close")')],
])("a Go method is used when its value is %s", async (_, sketch) => {
  expect(await unusedIn(sketch)).toEqual([]);
});

test("a type that is declared for each platform escapes on all of them", async () => {
  const twin = (system: string): string => `
=== internal/disk/disk_${system}.go
package disk
type Disk struct{}
func (d *Disk) Close() error { return nil }
func Open() *Disk {
	return &Disk{}
}`;
  const sketch = `
=== go.mod
module a
=== main.go
package main
import ("a/internal/disk"; "lib")
func main() { lib.Use(disk.Open()) }${twin("linux")}${twin("windows")}
`;
  expect(await unusedIn(sketch)).toEqual([]);
});

test("a package is known by the name that it declares, whatever its path suggests", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
import "a/internal/ui/v1"
func main() {
	var view v1.View
	view.Draw()
}
=== internal/ui/v1/view.go
package v1
type View struct{}
func (v View) Draw() {}
func (v View) Hide() {}
`;
  expect(await unusedIn(sketch)).toEqual(["View.Hide"]);
});

test.each([
  ["the module", "", [["Spare"], [], []]],
  ["a package", "/store", [[], [], ["Spare"]]],
])("a link to the reference of %s", async (_, rest, sections) => {
  const sketch = `
=== go.mod
module example.com/a
=== README.md
[Reference](https://pkg.go.dev/example.com/a${rest})
=== cmd/a/main.go
package main
import "example.com/a/store"
func main() { store.Open() }
=== store/store.go
package store
func Open() {}
func Spare() {}
`;
  expect(await sectionsOf(sketch)).toEqual(sections);
});

test("a constant is used as a map's key, and a function by the route that its comment documents", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
const (
	Home = "home"
	Away = "away"
)
func main() {
	print(Keys{Groups: map[string]Keys{
		Home: {},
	}})
}
// @Router /v1/users [post]
// @Success 201
func alias() {}
=== internal/old/old.go
package old
func alias() {}
`;
  expect(await unusedIn(sketch)).toEqual(["alias", "Away"]);
});

test("a test's type is unused with its methods, or used with all of them", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
func main() {}
func forStale() {}
func forSuite() {}
=== main_test.go
package main
type stale struct{}
func (s stale) Read() { forStale() }
type Suite struct{}
func (s *Suite) SetupTest() { forSuite() }
func TestAll(t *testing.T) { suite.Run(t, new(Suite)) }
`;
  expect(await sectionsOf(sketch)).toEqual([["forStale", "stale"], ["forSuite"], []]);
});

test("code among a test's data is judged only if a test imports it", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
func main() {}
=== main_test.go
package main
import "a/internal/testdata/fakes"
func TestAll(t *testing.T) { fakes.New() }
=== internal/testdata/fakes/fakes.go
package fakes
type TestDisk struct{}
func New() {}
=== internal/testdata/input/input.go
package input
func Sample() {}
`;
  expect(await unusedIn(sketch)).toEqual(["TestDisk"]);
});

test("no framework finds a Go type by the end of its name", async () => {
  const sketch = "=== go.mod\nmodule a\n=== main.go\npackage main\ntype OldController struct{}\nfunc main() {}\n";
  expect(await unusedIn(sketch)).toEqual(["OldController"]);
});

test("a library may call the methods of the fields of an anonymous struct that it is given", async () => {
  const fields =
    "var root struct {\n\tAll []Disk\n\tFlag Flag\n}\ntype Flag bool\nfunc (f Flag) BeforeApply(d *Disk) {}";
  expect(await unusedIn(program(`${fields}\nfunc main() { open(); lib.Parse(&root) }`))).toEqual([]);
  expect(await unusedIn(program(`${fields}\nfunc main() { open(); root.All = nil }`))).toContain("Flag.BeforeApply");
});

test("an unexported method of a test's type is used by a call or through an interface", async () => {
  const sketch = `
=== go.mod
module a
=== main.go
package main
type source interface{ read() }
func load(s source) { s.read() }
func main() { load(nil) }
=== main_test.go
package main
type fake struct{}
func (f fake) read() {}
func (f fake) reset() {}
func (f fake) spare() {}
func TestAll(t *testing.T) { f := fake{}; f.reset(); load(f) }
`;
  expect(await unusedIn(sketch)).toEqual(["fake.spare"]);
});

test("go-swagger reads the declarations that its comments mark", async () => {
  const sketch = `
=== go.mod
module example.com/app
=== main.go
package main

// swagger:parameters search
type searchParams struct{ Page page }

type page int

// Plain text.
// swagger:response TextResponse
// More words.
type textResponse string

type spare string

func main() {}
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["spare"]);
});

test("an application's alias of another package's type is for its importers", async () => {
  const sketch = `
=== go.mod
module example.com/app
=== main.go
package main

import "example.com/app/api"

func main() { api.Serve() }
=== api/api.go
package api

import "net/mail"

type Message = mail.Message

type Spare = string

func Serve() {}
`;
  expect(await sectionsOf(sketch)).toEqual([["Spare"], [], ["Message"]]);
});
