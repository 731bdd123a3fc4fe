import { expect, test } from "bun:test";
import { insight } from "../../src/tools/insight.ts";
import { openSystem } from "../endpoints/support.ts";

const SITE = ".venv/lib/python3.12/site-packages";
const installed = (name: string, source: string): string => `
=== ${SITE}/${name}-1.0.dist-info/RECORD
${name}/__init__.py,,
=== ${SITE}/${name}/__init__.py
${source}
`;

const APPLICATION = `
=== .gitignore
.venv
=== main.py
import forms, login
class Base(forms.Form):
    def old_layout(self): pass
class Signup(Base):
    def on_submit(self): pass
    def clean_email(self): pass
    def get_id(self): pass
    def preview(self): pass
    def spare_part(self): pass
forms.show(Signup())
`;
const FORMS = `
class Widget:
    def send(self):
        self.on_submit()
class Form(Widget):
    def check(self, field):
        getattr(self, f"clean_{field}")()`;
const LOGIN = installed("login", "def remember(user): user.get_id()");

async function report(sketch: string, limits?: Record<string, number>): Promise<{ names: string[]; partial: string }> {
  await using system = openSystem({ app: sketch }, limits);
  const { sections, partial } = await system.run(insight, { project: "app", topic: "unused" });
  return { names: sections[0].rows.map(([, , , name]) => name), partial: String(partial) };
}

test("a subclass's method is unused if no installed library writes its name or puts it together", async () => {
  const { names } = await report(APPLICATION + installed("forms", FORMS) + LOGIN);
  expect(names).toEqual(["Base.old_layout", "Signup.spare_part"]);
});

test.each([
  ["is not installed", ""],
  ["has a base that is not installed", installed("forms", "from native import Core\nclass Form(Core): pass")],
  ["has a base that a call makes", installed("forms", "class Form(make_base()): pass")],
  ["lists its methods", installed("forms", "class Form:\n    def routes(self): return dir(self)")],
  [
    "calls a method that a message names",
    installed(
      "forms",
      "class Form:\n    def take(self, m):\n        run = getattr(self, m.type, None)\n        run(m)",
    ),
  ],
])("no method is judged if the base %s", async (_, forms) => {
  expect((await report(APPLICATION + forms + LOGIN)).names).toEqual([]);
});

test("a base is followed into another library", async () => {
  const forms = installed("forms", "from core import Form as Plain\nclass Form(Plain, dict): pass");
  const { names } = await report(APPLICATION + forms + installed("core", FORMS) + LOGIN);
  expect(names).toEqual(["Base.old_layout", "Signup.spare_part"]);
});

test("libraries that are over the limit are reported, and judge nothing", async () => {
  const { names, partial } = await report(APPLICATION + installed("forms", FORMS) + LOGIN, {
    library_source_bytes: 170,
  });
  expect(names).toEqual([]);
  expect(partial).toContain("over library_source_bytes");
});

test("a toolkit's stubs tell its methods in camel case, and it still connects others by name", async () => {
  const sketch = `
=== .gitignore
.venv
=== main.py
from PyQt6 import QWidget
class Tray(QWidget):
    def paintEvent(self): pass
    def visitLeaf(self): pass
    def addChildren(self): pass
    def on_button_clicked(self): pass
Tray()
`;
  const stubs = 'class QWidget:\n    def paintEvent(self): ...\ndef walk(it, kind): getattr(it, "visit" + kind)()';
  expect((await report(sketch + installed("PyQt6", stubs))).names).toEqual(["Tray.addChildren"]);
  expect((await report(sketch + installed("PyQt6", "class QWidget(QWidget): pass"))).names).toEqual([]);
});
