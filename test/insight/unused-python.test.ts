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
  expect(await sectionsOf(TESTS)).toEqual([["spare", "store", "forgotten"], ["_tested"], []]);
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

test("a fixture is unused if no test, string or plug-in asks for it", async () => {
  const sketch = `
=== requirements.txt
pytest-redis
=== tests/conftest.py
@pytest.fixture
def asked(): pass
@pytest.fixture(scope="module")
def idle(): pass
@pytest.fixture
def marked(): pass
@pytest.fixture(autouse=True)
def always(): pass
@pytest.fixture(name="other")
def renamed(): pass
@pytest.fixture
def redis_port(): pass
@pytest.fixture
def event_loop(): pass
=== tests/test_a.py
@pytest.mark.usefixtures("marked")
def test_a(asked): pass
`;
  expect(await unusedIn(sketch)).toEqual(["idle"]);
  expect(await unusedIn(`${sketch}    request.getfixturevalue(f"id{kind}")\n`)).toEqual([]);
});

test("a test's constants and plain classes are judged, unless its module is read as settings", async () => {
  const sketch = `
=== tests/test_a.py
SIZES = [1]
STALE = 2
old_text = "x"
pytestmark = pytest.mark.slow
class Fake:
    def read(self): pass
class Checks:
    def test_b(self): pass
class Inherits(Base): pass
@pytest.mark.parametrize("size", SIZES)
def test_a(size): pass
`;
  expect(await unusedIn(sketch)).toEqual(["STALE", "old_text", "Fake"]);
  expect(await unusedIn(`${sketch}config.from_object(__name__)\n`)).toEqual(["Fake"]);
});

test("a decorator that only wraps a function is no use of it", async () => {
  const sketch = `
=== main.py
def locked(lock):
    def decorate(func):
        @functools.wraps(func)
        def call(*args):
            with lock:
                return func(*args)
        return call
    return decorate
def exposed(func):
    def call():
        return func()
    call.exposed = True
    return call
def listed(func):
    def call():
        return func()
    ALL.append(call)
    return call
def started(func):
    func()
    def call(): pass
    return call
@locked(LOCK)
def wrapped(): pass
@locked(LOCK)
def called(): pass
@locked(LOCK)
@exposed
def page(): pass
@listed
def command(): pass
@started
def first(): pass
@app.locked
def registered(): pass
@enum.unique
class Order(IntEnum): pass
called()
`;
  expect(await unusedIn(sketch)).toEqual(["wrapped", "Order"]);
});

test("binding an argument or queueing an object calls none of its methods", async () => {
  const sketch = `
=== main.py
import functools, queue, threading
class Jobs(queue.Queue):
    def _put(self, item): pass
    def put_many(self): pass
class Image:
    def as_text(self): pass
functools.partial(show, Image())
threading.Thread(target=work, args=(Jobs(),))
done.emit(Image())
=== static/site.css
.as_text { color: red }
`;
  expect(await unusedIn(sketch)).toEqual(["Jobs.put_many", "Image.as_text"]);
});

test("a script is no plug-in", async () => {
  const sketch = `
=== main.py
importlib.import_module(name)
=== tools/convert.py
#!/usr/bin/env python3
def spare(): pass
if __name__ == "__main__":
    print()
=== plugins/extra.py
def activate(): pass
print()
`;
  expect(await unusedIn(sketch)).toEqual(["spare"]);
});

test("Django reads an application's name beside its URLs", async () => {
  const sketch = `
=== shop/__init__.py
default_app_config = "shop.apps.Config"
=== shop/urls.py
app_name = "shop"
handler404 = "shop.views.missing"
urlpatterns = []
=== shop/about.py
app_name = "Shop"
`;
  expect(await unusedIn(sketch)).toEqual(["app_name"]);
});

test("a field that holds a callback is no library's method", async () => {
  const sketch = `
=== main.py
import yaml
class Tabs:
    def __init__(self, on_switch):
        self.on_switch = on_switch
    def switch(self):
        self.on_switch(self)
    def prepend_page(self): pass
class Report:
    def __init__(self):
        self.emitter = yaml.dump
    def save(self):
        self.emitter(self)
    def to_yaml(self): pass
Tabs(print).switch(), Report().save()
`;
  expect(await unusedIn(sketch)).toEqual(["Tabs.prepend_page"]);
});

test("a message, a comparison, an option and a label name no method", async () => {
  const sketch = `
=== main.py
class Queue:
    def drain(self): pass
    def discover(self): pass
    def verbose(self): pass
    def retry(self): pass
    def size(self): pass
    def flush(self): pass
    def pause(self): pass
logger.debug("Queue.drain() took {0.size}".format(Queue()))
if kind == "discover":
    run("--verbose", retry=True)
if method.__name__ == "flush":
    bind("pause")
`;
  expect(await unusedIn(sketch)).toEqual(["Queue.drain", "Queue.discover", "Queue.verbose", "Queue.retry"]);
});

test("a text can mean a module's function only if it leads to that module", async () => {
  const sketch = `
=== app/__init__.py
=== app/clock.py
def used(): pass
def current_time(): pass
def safe_path(): pass
def tick(): pass
def tock(): pass
def chime(): pass
=== app/views.py
from app.safe_path import join
render("feed.xml", {"current_time": 1})
=== main.py
from app import clock, views
clock.used(), schedule(module="clock", task="tick")
=== feed.xml
<updated>{{ current_time }} {{ helpers.tock() }}</updated>
=== jobs.yaml
module: clock
function: chime
`;
  expect(await unusedIn(sketch)).toEqual(["current_time", "safe_path"]);
  expect(await unusedIn(`${sketch}=== app/all.py\nfrom app.clock import *\n`)).toEqual(["safe_path"]);
});

test("a test case's helpers, and classes that inherit no tests, are judged", async () => {
  const sketch = `
=== tests/config/test_a.py
import unittest
KEYS = list(TABLE.keys())
APP = start()
class Checks(unittest.TestCase):
    def setUp(self): pass
    def make_user(self): pass
    def make_group(self): pass
    def test_a(self):
        self.make_user(), Fake()
class Again(Checks): pass
class Fake:
    def read_all(self): pass
class OtherFake(Fake): pass
`;
  expect(await unusedIn(sketch)).toEqual(["KEYS", "Checks.make_group", "OtherFake"]);
  expect(await unusedIn(`${sketch}def test_b(self): getattr(self, "make_" + kind)\n`)).toEqual(["KEYS", "OtherFake"]);
});

test("a project that is never packaged is an application, and its test helpers are its own", async () => {
  const sketch = `
=== pyproject.toml
[project]
name = "site"
=== shop/__init__.py
def spare(): pass
=== shop/tests/__init__.py
=== shop/tests/helpers.py
def make(): pass
def forgotten(): pass
=== shop/tests/test_a.py
from shop.tests.helpers import make
def test_a(): make()
`;
  expect(await sectionsOf(sketch)).toEqual([[], [], ["spare"]]);
  expect(await unusedIn(`${sketch}=== uv.lock\nsource = { virtual = "." }\n`)).toEqual(["spare", "forgotten"]);
});

test("a script beside a library is not part of its surface", async () => {
  const program = 'if __name__ == "__main__":\n    print()\n';
  const sketch = `
=== setup.py
setup(name="lib", py_modules=["single"])
=== single.py
def offered(): pass
${program}=== make.py
def spare(): pass
${program}`;
  expect(await sectionsOf(sketch)).toEqual([["spare"], [], ["offered"]]);
});

test("a file that is not indexed uses only the names that it holds", async () => {
  const sketch = `
=== main.py
class Tray:
    def on_click(self): pass
    def spare_part(self): pass
Tray()
=== ui.js
// Code generated by a tool. DO NOT EDIT.
tray.on_click();
`;
  expect(await unusedIn(sketch)).toEqual(["Tray.spare_part"]);
});

test("py.typed does not make a desktop's program a library", async () => {
  const sketch = (table: string): string => `
=== pyproject.toml
[project]
name = "paint"
[project.${table}]
paint = "paint:main"
=== paint/py.typed
=== paint/__init__.py
def main(): pass
def spare(): pass
`;
  expect(await unusedIn(sketch("scripts"))).toEqual([]);
  expect(await unusedIn(sketch("gui-scripts"))).toEqual(["spare"]);
});

test("conftest's constants and a test with a misspelt name are judged", async () => {
  const sketch = `
=== tests/conftest.py
HISTORY = ".history"
collect_ignore = ["old"]
def pytest_configure(config): pass
=== tests/test_a.py
import unittest
class Checks(unittest.TestCase):
    def testRead(self): pass
    def textWrite(self): pass
    def shortDescription(self): pass
`;
  expect(await unusedIn(sketch)).toEqual(["HISTORY", "Checks.textWrite"]);
});

test("a number beside a plug-in's classes is found only by its name", async () => {
  const sketch = `
=== main.py
print(getattr(importlib.import_module(name), "PRIORITY"))
=== plugins/bar.py
PRIORITY = 2
PAUSED = 0x8
class Bar:
    def __init__(self): pass
=== plugins/limits.py
MAX_SIZE = 10
`;
  expect(await unusedIn(sketch)).toEqual(["PAUSED"]);
});

test("a module's own strings name its plain value only if it looks up its names", async () => {
  const sketch = (code: string): string => `
=== main.py
import grammar
=== grammar.py
PREFIX = "p"
print(parse(["PREFIX"]))
${code}
`;
  expect(await unusedIn(sketch(""))).toEqual(["PREFIX"]);
  expect(await unusedIn(sketch("eval(word)"))).toEqual([]);
});

test("Qt only keeps the object that an index points to", async () => {
  const sketch = `
=== main.py
class Item:
    def add_children(self): pass
model.createIndex(0, 0, Item())
`;
  expect(await unusedIn(sketch)).toEqual(["Item.add_children"]);
});

test("a string or a pattern beside a plug-in's classes is found only by its name", async () => {
  const sketch = `
=== main.py
print(importlib.import_module(name).TITLE)
=== plugins/bar.py
TITLE = "Bar"
OLD_URL = "https://example.com"
OLD_LINK = re.compile("a")
HOOKS = [1]
class Bar:
    def __init__(self): pass
`;
  expect(await unusedIn(sketch)).toEqual(["OLD_URL", "OLD_LINK"]);
});

const withStore = (rest: string): string => `
=== main.py
class Store:
    def get_item(self): pass
Store()
${rest}
`;
const LACKING = "    def run(self): self.get_item()\nShell().run()";
const SHELL = `    def __init__(self): self.get_item = self.get_item\n${LACKING}`;

test.each([
  ["on self in a class that is no kin", withStore(`class Shell:\n    def get_item(self): pass\n${LACKING}`)],
  ["as another class's field", withStore(`class Shell:\n${SHELL}`)],
  ["as a local variable", withStore("def run(get_item): get_item()\nrun(1)")],
  ["as a key in a tool's config", withStore("=== setup.cfg\n[lint]\nget_item = 1")],
])("a Python method is not used by its name %s", async (_, sketch) => {
  expect(await unusedIn(sketch)).toEqual(["Store.get_item"]);
});

test.each([
  ["in a class that lacks it", withStore(`class Shell:\n${LACKING}`)],
  ["in a subclass", withStore(`class Shell(Store):\n${SHELL}`)],
  ["in a fellow mixin", withStore(`class Shell:\n${SHELL}\nclass Both(Shell, Store): pass\nBoth()`)],
  ["in a class whose base has another name", withStore(`Base = Store\nclass Shell(Base):\n${SHELL}`)],
  ["in a class that forwards", withStore(`class Shell:\n    def __getattr__(self, name): pass\n${SHELL}`)],
  ["where classes are made at run time", withStore(`class Shell:\n${SHELL}\ntype("Both", (Shell, Store), {})`)],
  ["in an entry point", withStore("=== setup.cfg\n[hooks]\nitem = main:Store.get_item")],
  ["in a page's script", withStore("=== page.js\nbridge.get_item();")],
])("a Python method is used by its name %s", async (_, sketch) => {
  expect(await unusedIn(sketch)).toEqual([]);
});

test("a plain word in a page's script or a guide means no method, and functools calls none", async () => {
  const sketch = `
=== pyproject.toml
[project]
name = "app"
scripts = { app = "app.cli:main" }
=== app/__init__.py
=== app/cli.py
import functools
class Mailer:
    def notify(self): pass
    def flush(self): pass
def main():
    functools.reduce(print, [], Mailer())
=== page.js
box.notify();
=== docs/options.md
Set \`notify\` to get mail.
=== docs/plugins.md
A Mailer has \`flush\`.
`;
  expect(await unusedIn(sketch)).toEqual(["Mailer.notify"]);
  expect(await unusedIn(sketch.replace("box.notify();", "{{box.notify}}"))).toEqual([]);
});

test("a value that a function declares global is used, though the function assigns it too", async () => {
  const sketch = `
=== main.py
import screen
screen.is_on()
=== screen.py
STATE = 0
SPARE = 0
def is_on():
    global STATE
    if ready("SPARE"):
        STATE = 1
    return STATE == 1
`;
  expect(await unusedIn(sketch)).toEqual(["SPARE"]);
});
