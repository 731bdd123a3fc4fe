import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { importerCounts } from "../../src/graph/modules/importer-counts.ts";
import { modulesOf } from "../../src/graph/modules/modules.ts";
import { writeFiles } from "../support/scratch.ts";
import { openProjects } from "./in-process.ts";

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));

async function expectIn(lens, from, expected) {
  expect(await lens.resolve("app", from, Object.keys(expected))).toEqual(expected);
}

describe("JavaScript and TypeScript", () => {
  test("relative paths try extensions, compiled names and index files", async () => {
    await using lens = openProjects({
      app: empty(
        "index.js",
        "src/a.ts",
        "src/b.ts",
        "src/b.js",
        "src/b/index.ts",
        "src/c.mts",
        "src/d.css",
        "src/e.js",
      ),
      other: empty("x.ts"),
    });
    await expectIn(lens, "src/a.ts", {
      "./b": "src/b.ts",
      "./b.js": "src/b.ts",
      "./b/": "src/b/index.ts",
      "./c.mjs": "src/c.mts",
      "./d.css?inline": "src/d.css",
      "..": "index.js",
      "./missing": "",
      "../../other/x": "",
    });
    await expectIn(lens, "src/e.js", { "./b": "src/b.js", "./b.js": "src/b.js" });
  });

  test("paths and baseUrl come through extends, from the folder that declares them", async () => {
    await using lens = openProjects({
      app: {
        "config/base.json":
          '// shared\n{"compilerOptions":{"paths":{"#/*":["../gone/*","../lib/*"],"#/ui/*":["../ui/*"],},},}',
        "web/tsconfig.json": { extends: ["../config/base"] },
        "api/jsconfig.json": { extends: "./jsconfig.json", compilerOptions: { baseUrl: "src" } },
        "vite/tsconfig.json": { files: [], references: [{ path: "./tsconfig.app.json" }] },
        "vite/tsconfig.app.json": { compilerOptions: { paths: { "x/*": ["${configDir}/src/*"] } } },
        ...empty("lib/x.ts", "lib/ui/y.ts", "ui/y.ts", "web/a.ts", "api/src/db/pool.js", "vite/src/z.ts"),
      },
    });
    await expectIn(lens, "web/a.ts", { "#/x": "lib/x.ts", "#/ui/y": "ui/y.ts", "db/pool": "" });
    await expectIn(lens, "api/main.js", { "db/pool": "api/src/db/pool.js", "#/x": "" });
    await expectIn(lens, "vite/src/a.ts", { "x/z": "vite/src/z.ts" });
  });

  test("exports, imports and workspace members lead to sources, not to build output", async () => {
    await using lens = openProjects({
      app: {
        "package.json": {
          workspaces: ["packages/*"],
          imports: { "#db": "./dist/db.js" },
          dependencies: { react: "^19" },
        },
        "packages/ui/package.json": {
          name: "@acme/ui",
          exports: {
            ".": { types: "./dist/index.d.ts", import: "./dist/esm/index.js" },
            "./icons/*": "./dist/svg/*.js",
          },
        },
        "packages/events/package.json": { name: "events" },
        "test/fixtures/react/package.json": { name: "react" },
        ...empty("src/db.ts", "packages/ui/src/index.ts", "packages/ui/src/svg/ok.tsx"),
        ...empty("packages/events/index.js", "test/fixtures/react/index.js"),
      },
    });
    await expectIn(lens, "src/a.ts", {
      "@acme/ui": "packages/ui/src/index.ts",
      "@acme/ui/icons/ok": "packages/ui/src/svg/ok.tsx",
      "#db": "src/db.ts",
      "@/db": "src/db.ts",
      events: "",
      react: "",
    });
  });

  test("another project is reached only through a requirement", async () => {
    await using lens = openProjects({
      app: { "package.json": { dependencies: { money: "^1", cash: "npm:money@1" } } },
      money: { "package.json": { name: "money", main: "lib/main.js" }, ...empty("lib/main.js", "lib/tax.js") },
      dates: { "package.json": { name: "dates" }, "index.js": "" },
    });
    await expectIn(lens, "a.js", {
      money: "money:lib/main.js",
      "cash/lib/tax": "money:lib/tax.js",
      dates: "",
    });
  });

  test("an edit to a base config, a manifest or the file list shows in the next call", async () => {
    const aliasTo = (folder) => JSON.stringify({ compilerOptions: { paths: { "x/*": [`../${folder}/*`] } } });
    await using lens = openProjects({
      app: {
        "tsconfig.json": { extends: "./.config/ts.json" },
        ".config/ts.json": aliasTo("a"),
        ...empty("a/m.ts", "b/m.ts"),
      },
      lib: { "package.json": { name: "lib" }, "index.js": "" },
    });
    await Bun.sleep(60);
    await expectIn(lens, "i.ts", { "x/m": "a/m.ts", lib: "" });
    expect(await lens.modules("app")).toBe(await lens.modules("app"));
    writeFiles(lens.root, { "app/.config/ts.json": aliasTo("b") });
    await expectIn(lens, "i.ts", { "x/m": "b/m.ts" });
    writeFiles(lens.root, { "app/package.json": '{"dependencies":{"lib":"1"}}' });
    await expectIn(lens, "i.ts", { lib: "lib:index.js" });
    rmSync(join(lens.root, "lib/index.js"));
    await expectIn(lens, "i.ts", { lib: "" });
  });

  test("a config that the gate refuses is not read", async () => {
    const aliases = { compilerOptions: { paths: { x: ["./x.ts"] } } };
    await using lens = openProjects({
      app: {
        "tsconfig.json": { extends: ["./credentials.json", "../lib/base.json"] },
        "credentials.json": aliases,
        "x.ts": "",
      },
      lib: { "base.json": { compilerOptions: { baseUrl: "../app" } } },
    });
    await expectIn(lens, "a.ts", { x: "" });
  });
});

test("Python: src layouts, relative imports, and modules named like the standard library's", async () => {
  await using lens = openProjects({
    app: {
      "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["Py_Money[all]>=2; python_version > \'3\'"]',
      ...empty("src/shop/__init__.py", "src/shop/typing.py", "src/shop/web/views.py", "scripts/helper.py"),
    },
    money: {
      "pyproject.toml": '[project]\nname = "py-money"\n[tool.setuptools.packages.find]\nwhere = ["code"]',
      ...empty("code/money/__init__.py", "code/money/tax.py", "tests/__init__.py"),
    },
  });
  await expectIn(lens, "src/shop/web/views.py", {
    "..": "src/shop/__init__.py",
    "..typing": "src/shop/typing.py",
    "......far": "",
    typing: "",
    helper: "",
    "money.tax": "money:code/money/tax.py",
    tests: "",
  });
  await expectIn(lens, "scripts/run.py", { helper: "scripts/helper.py", "shop.web.views": "src/shop/web/views.py" });
});

test("Go: the longest module path wins, and tests are no part of an imported package", async () => {
  await using lens = openProjects({
    app: {
      "go.mod": "module x.io/app\nrequire (\n\tx.io/app/sdk v1.0.0 // indirect\n)",
      "db/a.go": "package db",
      "db/b.go": "// package other\npackage db",
      "db/gen.go": "package main",
      "db/a_test.go": "package db",
      "db/x_test.go": "package db_test",
    },
    sdk: { "go.mod": 'module "x.io/app/sdk"', "auth/auth.go": "package auth" },
  });
  await expectIn(lens, "main.go", {
    "x.io/app/db": "db/a.go db/b.go",
    "x.io/app/sdk/auth": "sdk:auth/auth.go",
    "x.io/appdb": "",
    db: "",
  });
  const modules = await lens.modules("app");
  expect(
    ["db/a.go", "db/a_test.go", "db/x_test.go"].map((path) =>
      [...modules.siblingsOf(path)].filter((other) => other !== path),
    ),
  ).toEqual([["db/b.go"], ["db/a.go", "db/b.go"], []]);
});

test("Rust: crate, super, self, workspace members and renamed crates", async () => {
  const crate = (name, rest = "") => `[package]\nname = "${name}"\nedition = "2021"\n${rest}`;
  await using lens = openProjects({
    app: {
      "Cargo.toml":
        '[workspace]\nmembers = ["crates/*"]\n[workspace.dependencies]\ncash = { package = "money", version = "1" }',
      "crates/web/Cargo.toml": crate("web", '[dependencies]\ncash.workspace = true\nmy-db = { path = "../db" }'),
      "crates/web/src/lib.rs": "mod net; mod io;",
      "crates/web/src/main.rs": "mod cli;",
      "crates/web/src/net.rs": "mod tcp;",
      "crates/web/tests/it.rs": "mod common;",
      "crates/db/Cargo.toml": crate("my-db", '[lib]\npath = "db.rs"'),
      ...empty("crates/web/src/net/tcp/mod.rs", "crates/web/src/io.rs", "crates/web/src/cli.rs"),
      ...empty("crates/web/tests/common/mod.rs", "crates/db/db.rs", "crates/db/pool.rs"),
    },
    money: { "Cargo.toml": crate("money"), ...empty("src/lib.rs", "src/tax.rs") },
  });
  await expectIn(lens, "crates/web/src/net/tcp/mod.rs", {
    crate: "crates/web/src/lib.rs",
    super: "crates/web/src/net.rs",
    "super::super::io": "crates/web/src/io.rs",
    "crate::io::Read": "",
    io: "",
    "my_db::pool": "crates/db/pool.rs",
    "cash::tax": "money:src/tax.rs",
    money: "",
  });
  await expectIn(lens, "crates/web/src/net.rs", { tcp: "crates/web/src/net/tcp/mod.rs" });
  await expectIn(lens, "crates/web/src/cli.rs", { crate: "crates/web/src/main.rs" });
  await expectIn(lens, "crates/web/tests/it.rs", {
    common: "crates/web/tests/common/mod.rs",
    "web::net": "crates/web/src/net.rs",
  });
});

test("Java and Kotlin: by declared package, wherever the file lies", async () => {
  await using lens = openProjects({
    app: {
      "build.gradle": 'dependencies { implementation "io.acme:money:1.0" }',
      "src/main/java/shop/Cart.java": "package shop; class Cart { class Line {} }",
      "src/main/kotlin/misc.kt": "package shop\n\nfun total() = 1\n",
      "src/test/java/shop/CartTest.java": "package shop; class CartTest {}",
    },
    money: {
      "pom.xml": "<project><groupId>io.acme</groupId><artifactId>money</artifactId></project>",
      "src/main/java/io/acme/Tax.java": "package io.acme; public class Tax {}",
    },
  });
  await expectIn(lens, "src/main/java/Main.java", {
    "shop.*": "src/main/java/shop/Cart.java src/main/kotlin/misc.kt",
    "shop.Cart.Line": "src/main/java/shop/Cart.java",
    "shop.total": "src/main/kotlin/misc.kt",
    "io.acme.Tax.*": "money:src/main/java/io/acme/Tax.java",
    "java.util.List": "",
  });
  expect([...(await lens.modules("app")).siblingsOf("src/main/java/shop/Cart.java")]).toEqual([
    "src/main/java/shop/Cart.java",
    "src/main/kotlin/misc.kt",
  ]);
});

test("C#: namespaces, enclosing namespaces and global usings", async () => {
  await using lens = openProjects({
    app: {
      "App.csproj": '<Project><ItemGroup><ProjectReference Include="..\\money\\Money.csproj" /></ItemGroup></Project>',
      "Usings.cs": "global using Shop.Util;",
      "Cart.cs": "namespace Shop.Web;\nclass Cart {}",
      "Root.cs": "namespace Shop { class Root {} }",
      "Db.cs": "namespace Shop { namespace Data { class Db {} } }",
      "Text.cs": "namespace Shop.Util { static class Text {} }",
    },
    money: { "Money.csproj": "<Project />", "Tax.cs": "namespace Money;\npublic class Tax {}" },
  });
  await expectIn(lens, "Cart.cs", {
    "Shop.Data": "Db.cs",
    Data: "Db.cs",
    "Shop.Util.Text": "Text.cs",
    Money: "money:Tax.cs",
    System: "",
  });
  expect([...(await lens.modules("app")).siblingsOf("Cart.cs")]).toEqual(
    expect.arrayContaining(["Root.cs", "Text.cs"]),
  );
});

test("C, PHP, Ruby, Dart, Lua and shell", async () => {
  await using lens = openProjects({
    app: {
      "composer.json": { require: { "acme/money": "^1" }, autoload: { "psr-4": { "App\\": "php/" } } },
      Gemfile: 'gem "money"',
      "pubspec.yaml": "name: app",
      ...empty("include/app/api.h", "src/util.h", "deps/z/zip.h", "compat/stdio.h", "a/twin.h", "b/twin.h"),
      ...empty("php/Http/Kernel.php", "lib/app/cli.rb", "lib/ui.dart", "lua/app/init.lua", "bin/lib.sh"),
    },
    money: {
      "composer.json": { name: "acme/money", autoload: { "psr-4": { "Acme\\Money\\": ["src"] } } },
      "money.gemspec": "",
      ...empty("src/Tax.php", "lib/money.rb"),
    },
  });
  await expectIn(lens, "src/main.c", {
    "util.h": "src/util.h",
    "app/api.h": "include/app/api.h",
    "zip.h": "deps/z/zip.h",
    "stdio.h": "",
    "twin.h": "",
  });
  await expectIn(lens, "index.php", {
    "App\\Http\\Kernel": "php/Http/Kernel.php",
    "Acme\\Money\\Tax": "money:src/Tax.php",
    "/php/Http/Kernel.php": "php/Http/Kernel.php",
  });
  await expectIn(lens, "bin/app.rb", { "app/cli": "lib/app/cli.rb", money: "money:lib/money.rb", json: "" });
  await expectIn(lens, "bin/app.dart", { "package:app/ui.dart": "lib/ui.dart", "dart:io": "" });
  await expectIn(lens, "plugin/a.lua", { app: "lua/app/init.lua" });
  await expectIn(lens, "bin/run.sh", { '$(dirname "$0")/lib.sh': "bin/lib.sh" });
});

test("importer counts count each importing file once", async () => {
  await using lens = openProjects({
    app: { "a.ts": 'import "./c"; import "./c.js";', "b.ts": 'import "./c";', "c.ts": "" },
  });
  const { project } = await lens.modules("app");
  const job = lens.workspace.newJob();
  expect([...(await importerCounts(job, await modulesOf(job, lens.workspace, project)))]).toEqual([["c.ts", 2]]);
});
