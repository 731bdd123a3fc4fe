import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { manifestFormatOf } from "../../src/workspace/manifest-formats/index.ts";
import { writeFiles } from "../support/scratch.ts";
import { openProjects } from "./in-process.ts";

const described = ({ links }) =>
  links.map(({ from, to, requirement: { version, kind } }) =>
    `${from.project.key} > ${to.project.key} ${kind} ${version}`.trim(),
  );

async function linksOf(projects) {
  await using lens = openProjects(projects);
  return described(await lens.graph());
}

const npmLib = { "package.json": { name: "lib" } };
const pyLib = { "setup.py": 'from setuptools import setup\nNAME = "My.Lib"\nsetup(\n  # name="old",\n  name=NAME,\n)' };
const goLib = { "go.mod": "module x.io/lib\n" };
const cargoLib = { "Cargo.toml": '[package]\nname = "my_lib"' };
const mavenLib = {
  "pom.xml":
    "<project><groupId>io.x</groupId><artifactId>all</artifactId><modules><module>core</module></modules></project>",
  "core/pom.xml":
    "<project><parent><groupId>io.x</groupId><artifactId>all</artifactId></parent><artifactId>lib</artifactId></project>",
};
const gradleLib = {
  "settings.gradle.kts": 'rootProject.name = "core"',
  "build.gradle.kts": "",
  "gradle.properties": "group=io.x",
};
const nugetLib = {
  "src/Lib/Lib.csproj":
    "<Project><PropertyGroup><PackageId>X.$(MSBuildProjectName)</PackageId></PropertyGroup></Project>",
};
const gemLib = { "lib.gemspec": "Gem::Specification.new do |s|\n  s.name = 'my-lib'\nend" };

describe("each format links an app to its library, with the version asked for", () => {
  const cases = {
    npm: [npmLib, { "package.json": { peerDependencies: { lib: "^1.2" } } }, "peer ^1.2"],
    "pnpm catalog": [
      npmLib,
      { "pnpm-workspace.yaml": "catalog:\n  lib: ^3", "a/package.json": { dependencies: { lib: "catalog:" } } },
      "runtime ^3",
    ],
    "dependency groups": [
      pyLib,
      { "pyproject.toml": '[dependency-groups]\nt = ["my-lib~=1.0", {include-group = "x"}]' },
      "dev ~=1.0",
    ],
    poetry: [pyLib, { "pyproject.toml": '[tool.poetry.dependencies]\nmy_lib = { version = "^2" }' }, "runtime ^2"],
    requirements: [
      pyLib,
      { "requirements/dev.txt": "-r base.txt\n# x\nMY-LIB==1.0 \\\n  --hash=sha256:00 # pinned" },
      "dev ==1.0",
    ],
    "editable path": [pyLib, { "requirements.txt": "-e ../lib" }, "runtime ../lib"],
    "setup.py": [
      pyLib,
      { "setup.py": "setup(install_requires=['a[b]', 'my-lib>1'], extras_require={'my-lib': []})" },
      "runtime >1",
    ],
    "setup.cfg": [pyLib, { "setup.cfg": "[options]\ninstall_requires =\n    six\n    my-lib>=2\n" }, "runtime >=2"],
    pipfile: [pyLib, { Pipfile: '[packages]\nmy-lib = "*"' }, "runtime *"],
    go: [goLib, { "go.mod": "module app\nrequire x.io/lib v1.2.0" }, "runtime v1.2.0"],
    "go replace": [
      goLib,
      { "go.mod": "module app\nrequire y.io/old v1.0.0\nreplace y.io/old => ../lib" },
      "runtime v1.0.0",
    ],
    cargo: [cargoLib, { "Cargo.toml": "[target.'cfg(unix)'.dev-dependencies]\nmy-lib = \"0.3\"" }, "dev 0.3"],
    maven: [
      mavenLib,
      {
        "pom.xml":
          "<project><name>&copy;</name><properties><v>2.1</v></properties><dependencyManagement><dependencies><dependency><groupId>io.x</groupId><artifactId>lib</artifactId><version>${v}</version></dependency></dependencies></dependencyManagement></project>",
        "a/pom.xml":
          "<project><dependencies><dependency><groupId>io.x</groupId><artifactId>lib</artifactId><scope>test</scope></dependency></dependencies></project>",
      },
      "dev 2.1",
    ],
    gradle: [
      gradleLib,
      { "build.gradle": "def v = '4'\ndependencies {\n  // api 'io.x:core:0'\n  api \"io.x:core:${v}\"\n}" },
      "runtime 4",
    ],
    "gradle map": [
      gradleLib,
      { "build.gradle": "testImplementation group: 'io.x', name: 'core', version: '1'" },
      "dev 1",
    ],
    "gradle catalog": [
      mavenLib,
      {
        "gradle/libs.versions.toml":
          '[versions]\nx = "5"\n[libraries]\nx-lib = { module = "io.x:lib", version.ref = "x" }',
        "app/build.gradle.kts": "dependencies { implementation(libs.x.lib) }",
      },
      "runtime 5",
    ],
    nuget: [
      nugetLib,
      {
        "Directory.Packages.props":
          '<Project><ItemGroup><PackageVersion Include="X.Lib" Version="6.0" /></ItemGroup></Project>',
        "App/App.csproj": '\ufeff<Project>\r\n<ItemGroup><PackageReference Include="x.lib" /></ItemGroup></Project>',
      },
      "runtime 6.0",
    ],
    composer: [
      { "composer.json": { name: "x/lib" } },
      { "composer.json": { "require-dev": { "x/lib": "^7" } } },
      "dev ^7",
    ],
    gemfile: [gemLib, { Gemfile: "group :test do\n  gem 'my-lib', '~> 1', require: 'x'\nend\ngem 'rake'" }, "dev ~> 1"],
    gemspec: [gemLib, { "app.gemspec": "s.add_dependency('my-lib', '>= 1', '< 3')" }, "runtime >= 1, < 3"],
    pub: [{ "pubspec.yaml": "name: lib" }, { "pubspec.yaml": "dependencies:\n  lib: ^1.0.0" }, "runtime ^1.0.0"],
  };
  test.each(Object.entries(cases))("%s", async (_, [lib, app, expected]) => {
    expect(await linksOf({ app, lib })).toEqual([`app > lib ${expected}`]);
  });
});

describe("names that match are not enough", () => {
  const app = { "package.json": { dependencies: { lib: "^1" } } };

  test("a folder's name, another ecosystem, a fixture and vendored code publish nothing", async () => {
    const elsewhere = { "test/fixtures/package.json": { name: "lib" }, "vendor/lib/package.json": { name: "lib" } };
    expect(await linksOf({ app, lib: { "Cargo.toml": '[package]\nname = "lib"' }, elsewhere })).toEqual([]);
  });

  test("a private package is not what a registry serves, but may be required from source", async () => {
    await using lens = openProjects({
      app,
      tool: { "package.json": { dependencies: { lib: "github:acme/lib" } } },
      lib: { "package.json": { name: "lib", private: true } },
    });
    const graph = await lens.graph();
    expect(described(graph)).toEqual(["tool > lib runtime github:acme/lib"]);
    expect(graph.doubts[0].sentence).toContain("is private");
  });

  test("a monorepo's own member comes before a clone of it", async () => {
    const monorepo = { ...app, "packages/lib/package.json": { name: "lib" } };
    expect(await linksOf({ one: monorepo, two: monorepo })).toEqual([]);
  });

  test("of two clones the nearest is linked, and both when neither is nearer", async () => {
    expect(await linksOf({ "work/app": app, "work/lib": npmLib, "old/lib": npmLib, tool: app })).toEqual([
      "tool > old/lib runtime ^1",
      "tool > work/lib runtime ^1",
      "work/app > work/lib runtime ^1",
    ]);
  });

  test("what an example requires is for development", async () => {
    expect(await linksOf({ app: { "examples/a/package.json": app["package.json"] }, lib: npmLib })).toEqual([
      "app > lib dev ^1",
    ]);
  });
});

test("declared members are found at any depth, and edits show in the next call", async () => {
  await using lens = openProjects({
    app: { "package.json": { dependencies: { lib: "1" } } },
    mono: { "package.json": {}, "a/b/c/d/package.json": { name: "lib" } },
  });
  await Bun.sleep(60);
  expect(described(await lens.graph())).toEqual([]);
  expect(await lens.graph()).toBe(await lens.graph());
  writeFiles(lens.root, { "mono/package.json": '{"workspaces":["a/**"]}' });
  expect(described(await lens.graph())).toEqual(["app > mono runtime 1"]);
  writeFiles(lens.root, { "mono/package.json": "{}" });
  expect(described(await lens.graph())).toEqual([]);
});

test("a broken manifest is reported on every call, and the others still count", async () => {
  await using lens = openProjects({
    app: { "Cargo.toml": "[package", "package.json": { dependencies: { lib: "1" } } },
    lib: npmLib,
  });
  for (const job of [lens.workspace.newJob(), lens.workspace.newJob()]) {
    expect(described(await lens.graph(job))).toEqual(["app > lib runtime 1"]);
    expect(job.partial).toEqual([expect.stringContaining("app: Cargo.toml could not be parsed")]);
  }
});

test("fields of the wrong type are passed over", async () => {
  const keys = fc.constantFrom("name", "dependencies", "workspaces", "bin", "main", "require", "autoload", "catalog");
  const property = fc.asyncProperty(
    fc.dictionary(keys, fc.jsonValue()),
    fc.constantFrom("package.json", "composer.json"),
    (json, file) => {
      const { name = "", requires } = manifestFormatOf(file).parse(JSON.stringify(json), file);
      return typeof name === "string" && requires.every(({ version }) => typeof version === "string");
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 200 });
});
