import { expect, test } from "bun:test";
import { sectionsOf } from "./unused-support.ts";

const unusedIn = async (sketch: string): Promise<string[] | undefined> => (await sectionsOf(sketch))[0];

test("a decorator that is applied by hand may register its argument", async () => {
  const sketch = `
=== main.py
from common import Show, Hide, command, make
Show = command("show")(Show)
Hide = command(Hide)
spare = make("spare_part")
print()
`;
  expect(await unusedIn(sketch)).toEqual(["spare"]);
});

test("Python calls none of the methods that other languages call by name", async () => {
  const sketch = `
=== main.py
class Page:
    def __str__(self): pass
    def _repr_html_(self): pass
    def to_dict(self): pass
    def render(self): pass
    def __spare(self): pass
    def __peeked(self): pass
Page()._Page__peeked()
`;
  expect(await unusedIn(sketch)).toEqual(["Page.to_dict", "Page.render", "Page.__spare"]);
});

test("a name that is put together for self is sought only in that class's family", async () => {
  const sketch = `
=== main.py
class Shell:
    def run(self, verb):
        return getattr(self, "do_" + verb)()
class Verbs:
    def do_quit(self): pass
class Both(Shell, Verbs):
    def do_help(self): pass
class Other:
    def do_nothing(self): pass
    def on_load(self): pass
Both().run(verb), Other()
=== events.py
def fire(target, event):
    getattr(target, "on_" + event)()
fire(target, event)
=== keys.py
def get_spare(): pass
print("get_" + key, hasattr(key, "lower"))
`;
  expect(await unusedIn(sketch)).toEqual(["get_spare", "Other.do_nothing"]);
});

test("comments and sentences name nothing, but the fields of a format do", async () => {
  const sketch = `
=== main.py
class Store:
    def create(self): pass
    def drop(self): pass
    def merge(self): pass
    def purge(self): pass
    def size(self): pass
def main():
    '''
    drop() is slow.
    '''
    """merge() is too."""
    print(f"Could NOT create {path}", "It has {0.size}".format(Store()))  # purge() first
=== app.cfg
# Then create one.
`;
  expect(await unusedIn(sketch)).toEqual(["Store.create", "Store.drop", "Store.merge", "Store.purge"]);
});

const TESTS = `
=== setup.py
setup(name="lib")
=== lib/__init__.py
def _tested(): pass
=== tests/test_a.py
import helpers, plugin
from lib import _tested
def setup_module(): pass
def pytest_generate_tests(metafunc): pass
@pytest.fixture
def store(): pass
def check(): _tested()
def forgotten(): pass
def test_a():
    check(), helpers.make(), load(plugin)
=== tests/helpers.py
def make(): pass
def spare(): pass
=== tests/plugin.py
def activate(): pass
=== tests/input.py
def sample(): pass
`;

test("a helper that no test calls is unused", async () => {
  expect(await sectionsOf(TESTS)).toEqual([["spare", "forgotten"], ["_tested"], []]);
});

test("no helper is judged where pytest collects functions of other names", async () => {
  expect(await unusedIn(`${TESTS}=== pytest.ini\n[pytest]\npython_functions = for*\n`)).toEqual([]);
});

test("a package with an entry in the desktop's menu is an application", async () => {
  const sketch = `
=== setup.py
setup(name="paint")
=== paint/__init__.py
def spare(): pass
`;
  expect(await sectionsOf(sketch)).toEqual([[], [], ["spare"]]);
  expect(await sectionsOf(`${sketch}=== paint.desktop\nExec=paint\n`)).toEqual([["spare"], [], []]);
});

test("a table of messages is there for their translators", async () => {
  expect(await unusedIn('=== main.py\nUNITS = (\n    N_("kB"),\n)\nSPARE = 1\nprint()\n')).toEqual(["SPARE"]);
});
