import { expect, test } from "bun:test";
import { call } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { CASES, TSCONFIG_CASES } from "./build-tool-cases.ts";
import { openProjects } from "./in-process.ts";

test.each(Object.entries(CASES))("%s", async (_, { projects, links }) => {
  await using lens = openProjects(projects);
  const found = (await lens.graph()).links.filter(({ from }) => from.project.key === "app");
  expect(
    found.map(({ to, requirement: { kind, version } }) => `${to.project.key} ${kind} ${version}`.trim()).sort(),
  ).toEqual(links);
});

const importsOf = (files, relative_path) => {
  const { fields, rows, partial } = call(makeWorkspace({ app: files }), "deps", {
    project: "app",
    relative_path,
  });
  return { files: rows.map((row) => row[fields.indexOf("file")]), via: rows.map((row) => row.at(-1)), partial };
};

test("a Go file is not blamed for a method named like the function that is called", () => {
  const files = {
    "go.mod": "module x.io/app\n",
    "k/register.go": "package k\n\nfunc Register() {}\n\nfunc Open() *Conn { return nil }\n",
    "k/w.go": "package k\n\ntype w struct{}\n\nfunc (w) Register() {}\n\nfunc (w) Close() {}\n",
    "k/close.go": "package k\n\nfunc (c *Conn) Close() {}\n",
    "main.go": 'package main\n\nimport "x.io/app/k"\n\nfunc main() {\n\tk.Register()\n\tk.Open().Close()\n}\n',
  };
  const used = importsOf(files, "main.go");
  expect(used.files.filter((_, at) => /Register|Close|Open/.test(used.via[at])).sort()).toEqual([
    "k/close.go",
    "k/register.go",
  ]);
});

test.each(Object.entries(TSCONFIG_CASES))("tsconfig: %s", (_, { files, imports: [from, to] }) => {
  expect(importsOf(files, from)).toMatchObject({ files: [to], partial: undefined });
});

test("tsconfig: a missing base is reported", () => {
  const files = { "tsconfig.json": '{"extends":"./gone.json"}', "a.ts": 'import "#x";\n' };
  expect(importsOf(files, "a.ts").partial.join()).toContain('"./gone.json"');
});
