import { expect, test } from "bun:test";
import { sectionsOf } from "./unused-support.ts";

const withDisk = (code: string): string => `
=== go.mod
module a
=== main.go
package main
import "lib"
type Disk struct{ size int }
func (d *Disk) Sync() error { return nil }
func open() (*Disk, error) {
	return &Disk{size: 1}, nil
}
func main() {
	disk, _ := open()
	run(disk)
}
${code}
`;
const running = (body: string, rest = ""): string => withDisk(`func run(disk *Disk) {\n\t${body}\n}\n${rest}`);

test.each([
  ["selected from", running("lib.Use(disk.size)")],
  ["compared with nil", running("if disk != nil {}")],
  ["put in a field of its type", running("box := Box{held: disk}", "type Box struct{ held *Disk }")],
  ["assigned to a variable of its type", running("kept = disk", "var kept *Disk")],
])("no library calls a method of a Go value that is only %s", async (_, sketch) => {
  expect((await sectionsOf(sketch))[0]).toEqual(["Disk.Sync"]);
});

test.each([
  ["passed to a library", running("lib.Use(disk)")],
  ["passed as an interface", running("use(disk)", "func use(s lib.Syncer) {}")],
  ["passed as anything", running("use(1, disk)", "func use(all ...any) {}")],
  ["returned as an interface", running("as(disk)", "func as(d *Disk) lib.Syncer {\n\treturn d\n}")],
  [
    "returned inside a literal",
    running("as(disk)", "func as(d *Disk) (*Disk, lib.Box) {\n\treturn d, lib.Box{Out: d}\n}"),
  ],
  ["assigned to a library's variable", running("lib.Out = disk")],
  ["declared as an interface", running("var s lib.Syncer = disk")],
  ["put in a library's field", running("lib.Use(lib.Box{Out: disk})")],
  ["put in a field of its own name", running("lib.Use(Box{disk: disk})", "type Box struct{ disk lib.Syncer }")],
  ["put in a list of interfaces", running("lib.All = append(lib.All, disk)")],
  ["put in a map of interfaces", running('lib.All["a"] = disk')],
  ["sent on a channel", running("lib.Queue <- disk")],
  ["converted", running("lib.Syncer(disk)")],
  ["embedded in what escapes", running("lib.Use(Box{})", "type Box struct{ *Disk }")],
  ["made by a function that a library is given", running("lib.Provide(open)")],
  ["a type argument", running("lib.Make[Disk]()")],
])("a library may call the methods of a Go value that is %s", async (_, sketch) => {
  expect((await sectionsOf(sketch))[0]).toEqual([]);
});

test("an importer may call the methods of an internal Go type that it is given", async () => {
  const sketch = `
=== go.mod
module a
=== kit.go
package kit
import "a/internal/disk"
func Open() *disk.Disk {
	return &disk.Disk{}
}
=== internal/disk/disk.go
package disk
type Disk struct{}
func (d *Disk) Sync() error { return nil }
`;
  expect((await sectionsOf(sketch))[0]).toEqual([]);
});

test("a Go test's helper is unused if no test reaches it", async () => {
  const sketch = `
=== go.mod
module a
=== a_test.go
package a
func TestA(t *testing.T) { setUp() }
func ExampleA() {}
func setUp() {}
func TearDown() {}
func (s *suite) SetupTest() {}
=== testdata/input.go
package input
func sample() {}
`;
  expect(await sectionsOf(sketch)).toEqual([["TearDown"], [], []]);
});

test("a known toolkit calls only the methods that are named its way", async () => {
  const sketch = `
=== main.py
import tkinter as tk, urwid, other
from gi.repository import Gtk, Nautilus, GObject
from PyQt6.QtWidgets import QWidget
class Base(Gtk.Window): pass
class Window(Base):
    def __init__(self): self.builder.connect_signals(self), self.box.pack_start(self)
    def do_draw(self): pass
    def on_quit(self): pass
    def on_gone(self): pass
class Never(Gtk.Box): pass
class Menu(GObject.GObject, Nautilus.MenuProvider):
    def get_file_items(self): pass
class View(QWidget):
    def paintEvent(self): pass
    def on_ok_clicked(self): pass
    def load_rows(self): pass
class Shared(QWidget):
    def load_all(self): pass
class Footer(urwid.Pile):
    def keypress(self): pass
    def get_cursor_coords(self): pass
    def clear_status(self): pass
class Root(tk.Tk):
    def report_callback_exception(self): pass
    def show_help(self): pass
class Unknown(other.Pile):
    def clear_all(self): pass
Window(), View(), Footer(), Root(), other.publish(Shared())
=== window.ui
<signal name="destroy" handler="on_quit"/>
`;
  expect((await sectionsOf(sketch))[0]).toEqual([
    "Window.on_gone",
    "Never",
    "View.load_rows",
    "Footer.clear_status",
    "Root.show_help",
  ]);
});

test("an override is unused with what it overrides, even if that is abstract", async () => {
  const sketch = `
=== main.py
class Device:
    def cancel(self): pass
    @abstractmethod
    def eject(self): pass
class Player(Device):
    def cancel(self): pass
    def eject(self): pass
Player()
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Device.cancel", "Device.eject", "Player.cancel", "Player.eject"]);
});

test("a look-up finds no method if it never runs, or if it reads a field", async () => {
  const sketch = `
=== main.py
import plain, listed
class Idle:
    def dispatch(self, verb): getattr(self, verb)()
    def quit(self): pass
class Form:
    def fill(self, field): getattr(self, field).set_text("")
    @property
    def title(self): pass
    def spare(self): pass
Idle(), Form().fill(name)
for module in (plain, os): module.start()
for each in (listed, os): getattr(each, name)()
=== plain.py
def start(): pass
def stop(): pass
=== listed.py
def anything(): pass
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["Idle.dispatch", "Idle.quit", "Form.spare", "stop"]);
});

test("a constant with a long value does not count on from the one before it", async () => {
  const sketch = `
=== main.py
FIRST = 1
TYPES = [
    "a",
]
print(TYPES)
`;
  expect((await sectionsOf(sketch))[0]).toEqual(["FIRST"]);
});

test("a class inside a library's subclass may be its settings", async () => {
  const sketch = `
=== main.py
from django.db import models
class Sorted:
    class Meta:
        ordering = ["title"]
class Book(Sorted, models.Model):
    class Media:
        js = ["book.js"]
`;
  expect((await sectionsOf(sketch))[0]).toEqual([]);
});

const withCloser = (body: string, rest = ""): string => `
=== go.mod
module a
=== main.go
package main
import (
	"a/internal/other"
	"lib"
)
type Disk struct{ size int }
func (d *Disk) Close() error { return nil }
func main() {
	disk := &Disk{}
	other.Use(disk.size)
	${body}
}
${rest}
=== internal/other/other.go
package other
func Use(size int) {}
`;

test.each([
  ["on what a library returns", withCloser("reply, _ := lib.Get()\n\treply.Body.Close()")],
  [
    "on what a library's type returns",
    withCloser("client, _ := dial()\n\tclient.Data().Close()", "func dial() (*lib.Client, error) { return nil, nil }"),
  ],
  ["as a label in the front end", withCloser("", '=== ui/about.jsx\nrender(<b title="Close" />);')],
  ["after a package", withCloser("var kind lib.Close")],
  ["as a local variable", withCloser("Close := 1\n\tother.Use(Close)")],
  ["in a comment after code", withCloser("var all []string // Close them first")],
])("a Go method is not used by its name %s", async (_, sketch) => {
  expect((await sectionsOf(sketch))[0]).toEqual(["Disk.Close"]);
});

const BOX = "type Box struct{ held *Disk }";

test.each([
  ["as a method expression", withCloser("(*Disk).Close(disk)")],
  ["as a method value", withCloser("lib.Later(disk.Close)")],
  ["as a field's value", withCloser("lib.Run(lib.Hooks{Close: disk.Close})")],
  ["through an embedded type", withCloser("Box{}.Close()", "type Box struct{ *Disk }")],
  ["on a variable that hides a package", withCloser("lib := disk\n\tlib.Close()")],
  ["on what a generic library hands back", withCloser("lib.Must(disk).Close()")],
  ["on what a library's container holds", withCloser("kept.Load().Close()", "var kept lib.Pointer[Disk]")],
  ["on a private field of what a library hands back", withCloser("lib.Must(Box{}).held.Close()", BOX)],
  [
    "on a result of what a library hands back",
    withCloser("lib.Must(Box{}).Held().Close()", `${BOX}\nfunc (b Box) Held() *Disk {\n\treturn b.held\n}`),
  ],
  ["on one of several results", withCloser("got, _ := open()\n\tgot.Close()", "func open() (*Disk, error) {}")],
  ["on an item of a list", withCloser("all[0].Close()", "var all []*Disk")],
  ["after an assertion", withCloser("lib.Get().(*Disk).Close()")],
  ["by an interface that is never called", withCloser("var _ Closer = disk", "type Closer interface{ Close() error }")],
])("a Go method is used %s", async (_, sketch) => {
  expect((await sectionsOf(sketch))[0]).toEqual([]);
});

test.each([
  ["a named interface", "type Sealed interface{ seal() }\nvar _ Sealed = &Disk{}"],
  ["an interface that is written in place", "var _ interface{ seal() } = &Disk{}"],
  ["a constraint", "func keep[T interface{ seal() }](value T) {}\nfunc init() { keep(&Disk{}) }"],
])("an unexported Go method that only %s declares is used", async (_, rest) => {
  expect((await sectionsOf(withCloser("disk.Close()", `func (d *Disk) seal() {}\n${rest}`)))[0]).toEqual([]);
});

test("another package cannot mean an unexported Go method", async () => {
  const sketch = withCloser("disk.Close()", "func (d *Disk) wipe() {}").replace("int) {}", "int) { unknown().wipe() }");
  expect((await sectionsOf(sketch))[0]).toEqual(["Disk.wipe"]);
});

test("a Go logger's Error does not make it an error", async () => {
  const withError = (signature: string): string => withCloser("disk.Error()", `func (d *Disk) Error${signature} {}`);
  expect((await sectionsOf(withError("(args ...any)")))[0]).toEqual(["Disk.Close"]);
  expect((await sectionsOf(withError("() string")))[0]).toEqual([]);
});
