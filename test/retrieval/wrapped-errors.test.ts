import { expect, test } from "bun:test";
import { call } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const root = makeWorkspace({
  app: {
    "load.go": 'package app\n\nfunc Load() error {\n\treturn fmt.Errorf("loading the config: %w", check())\n}\n',
    "check.go": 'package app\n\nfunc check() error {\n\treturn fmt.Errorf("ambiguous site name: %s", key)\n}\n',
    "save.rb": 'def save\n  notify("There was a problem while saving your gem: #{errors}")\nend\n',
    "typo.rb": "def typo\n  errors.add :name, \"'#{name}' is too similar to an existing gem named '#{other}'\"\nend\n",
    "notes.go": "package app\n\n// An ambiguous site name is refused.\nfunc Notes() {}\n",
    "check_test.go": 'package app\n\nvar want = "ambiguous site name: a"\n',
  },
});
const ask = (query) => call(root, "query", { project: "app", query });

test("a wrapped error leads to its cause, and then to what wrapped it", () => {
  const { route, rows } = ask("Error: loading the config: ambiguous site name: shop.example.com:8443");
  expect([route, rows.map((row) => row[4])]).toEqual(["exact", ["check", "Load"]]);
});

test("a long prefix does not hide a cause that has values in it", () => {
  const { rows } = ask(
    "There was a problem while saving your gem: Name 'a-b' is too similar to an existing gem named 'a_b'",
  );
  expect(rows.map((row) => row[4])).toEqual(["typo", "save"]);
});

test("a sentence with a colon that no string starts with is ranked", () => {
  expect(ask("sites: when is a name refused").route).toBe("ranked");
});
