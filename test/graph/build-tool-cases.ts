// biome-ignore-all lint/suspicious/noTemplateCurlyInString: manifests have variables of their own
// The links of the project `app`. `scripts/verify/build-tools.ts` puts those with a `tool` to that tool.

const goLib = { "go.mod": "module x.io/lib\n\ngo 1.21\n", "lib.go": "package lib\n" };
const goApp = (mod, work) => ({
  "go.mod": `module x.io/app\n\ngo 1.21\n${mod}\n`,
  "app.go": 'package app\n\nimport _ "x.io/lib"\n',
  ...(work && { "go.work": `go 1.21\n${work}\n` }),
});
const REQUIRE = "require x.io/lib v1.0.0";
const crate = (name, rest = 'version = "1.0.0"') => ({
  "Cargo.toml": `[package]\nname = "${name}"\n${rest}\n`,
  "src/lib.rs": "",
});
const usesCrate = (rest = "") => crate("app", `version = "1.0.0"\n[dependencies]\nacme-lib = "1"\n${rest}`);
const pom = (artifact, body = "", packaging = "pom") =>
  `<project><modelVersion>4.0.0</modelVersion><groupId>io.x</groupId><artifactId>${artifact}</artifactId><version>1</version><packaging>${packaging}</packaging>${body}</project>`;
const coordinates = (group, artifact, rest = "") =>
  `<groupId>${group}</groupId><artifactId>${artifact}</artifactId>${rest}`;
const dependencies = (...all) =>
  `<dependencies>${all.map((each) => `<dependency>${each}</dependency>`).join("")}</dependencies>`;
const parent = (path) =>
  `<parent>${coordinates("io.x", "base", `<version>1</version><relativePath>${path}</relativePath>`)}</parent>`;
const MANAGES = `<properties><g>io.x</g><v>1</v></properties><dependencyManagement>${dependencies(coordinates("${g}", "lib", "<version>${v}</version>"))}</dependencyManagement>`;
const mavenLib = { "pom.xml": pom("lib", "", "jar") };
const gradleApp = (line) => ({
  "build.gradle.kts": `dependencies {\n  ${line}\n}`,
  "gradle/libs.versions.toml":
    '[libraries]\nacme-lib = "io.x:lib:1"\nother = "o:o:2"\n[bundles]\nall-of-it = ["other", "acme-lib"]',
});
const pyLib = { "pyproject.toml": '[project]\nname = "my-lib"' };

export const CASES = {
  "go.work: use, with no require": {
    tool: "go",
    projects: { app: goApp("", "use (\n\t.\n\t../lib\n)"), lib: goLib },
    links: ["lib runtime"],
  },
  "go.work: use picks among clones": {
    tool: "go",
    projects: { app: goApp(REQUIRE, "use .\nuse ../far/fork"), lib: goLib, "far/fork": goLib },
    links: ["far/fork runtime v1.0.0"],
  },
  "go.work: its replace beats the module's": {
    tool: "go",
    projects: {
      app: goApp(`${REQUIRE}\nreplace x.io/lib => ../lib`, "use .\nreplace x.io/lib => ../far/fork"),
      lib: goLib,
      "far/fork": goLib,
    },
    links: ["far/fork runtime v1.0.0"],
  },
  "go.mod: a replace for another version is not applied": {
    tool: "go",
    projects: {
      app: goApp(`${REQUIRE}\nreplace x.io/lib v1.0.0 => ../lib\nreplace x.io/lib v0.9.0 => ../far/fork`),
      lib: goLib,
      "far/fork": goLib,
    },
    links: ["lib runtime v1.0.0"],
  },
  "Cargo: patch": {
    tool: "cargo",
    projects: {
      app: usesCrate('[patch.crates-io]\nacme-lib = { path = "../far/fork" }'),
      lib: crate("acme-lib"),
      "far/fork": crate("acme-lib"),
    },
    links: ["far/fork runtime 1"],
  },
  "Cargo: publish = []": {
    tool: "cargo",
    projects: { app: usesCrate(), lib: crate("acme-lib", 'version = "1.0.0"\npublish = []') },
    links: [],
  },
  "Cargo: publish.workspace": {
    tool: "cargo",
    projects: {
      app: usesCrate(),
      lib: crate(
        "acme-lib",
        'version.workspace = true\npublish.workspace = true\n[workspace.package]\nversion = "1.2.0"\npublish = false',
      ),
    },
    links: [],
  },
  "Maven: a parent in a sibling folder": {
    tool: "mvn",
    projects: {
      app: {
        "parent/pom.xml": pom("base", MANAGES),
        "web/pom.xml": pom("app", parent("../parent") + dependencies(coordinates("${g}", "lib"))),
      },
      lib: mavenLib,
    },
    links: ["lib runtime 1"],
  },
  "Maven: a parent in another repository": {
    tool: "mvn",
    projects: {
      app: { "pom.xml": pom("app", parent("") + dependencies(coordinates("${g}", "lib"))) },
      base: { "pom.xml": pom("base", MANAGES) },
      lib: mavenLib,
    },
    links: ["base runtime 1", "lib runtime 1"],
  },
  "Maven: an imported BOM": {
    tool: "mvn",
    projects: {
      app: {
        "pom.xml": pom(
          "app",
          `<properties><v>9</v></properties><dependencyManagement>${dependencies(coordinates("io.x", "bom", "<version>1</version><type>pom</type><scope>import</scope>"))}</dependencyManagement>${dependencies(coordinates("io.x", "lib"))}`,
        ),
      },
      bom: { "pom.xml": pom("bom", MANAGES) },
      lib: mavenLib,
    },
    links: ["bom runtime 1", "lib runtime 1"],
  },
  "Gradle: a bundle": {
    projects: { app: gradleApp("api(libs.bundles.all.of.it)"), lib: mavenLib },
    links: ["lib runtime 1"],
  },
  "Gradle: get()": {
    projects: { app: gradleApp("api(libs.acme.lib.get())"), lib: mavenLib },
    links: ["lib runtime 1"],
  },
  "Gradle: a group from a convention plugin": {
    projects: {
      app: gradleApp('api("io.x:core:3")'),
      lib: {
        "settings.gradle.kts": 'include(":core")',
        "core/build.gradle.kts": 'plugins {\n  id("acme.jvm")\n}',
        "build-logic/build.gradle.kts": "plugins {\n  `kotlin-dsl`\n}",
        "build-logic/src/main/kotlin/acme.jvm.gradle.kts": 'plugins {\n  id("acme.base")\n}',
        "build-logic/src/main/kotlin/acme.base.gradle.kts": 'group = "io.x"',
      },
    },
    links: ["lib runtime 3"],
  },
  "NuGet: GlobalPackageReference": {
    projects: {
      app: {
        "Directory.Packages.props":
          '<Project><ItemGroup><GlobalPackageReference Include="Lib" Version="2" /></ItemGroup></Project>',
      },
      lib: { "Lib.csproj": "<Project />" },
    },
    links: ["lib dev 2"],
  },
  "uv: a source spelled otherwise": {
    projects: {
      app: {
        "pyproject.toml": '[project]\ndependencies = ["my_lib"]\n[tool.uv.sources]\nmy-lib = { path = "../far/fork" }',
      },
      lib: pyLib,
      "far/fork": pyLib,
    },
    links: ["far/fork runtime"],
  },
  "pip: a git URL without .git": {
    projects: { app: { "requirements.txt": "git+ssh://git@example.com/acme/my-lib@fix/x" }, lib: pyLib },
    links: ["lib runtime git+ssh://git@example.com/acme/my-lib@fix/x"],
  },
  "PDM: a file URL": {
    projects: {
      app: {
        "pyproject.toml": '[tool.pdm.dev-dependencies]\nd = ["-e file:///${PROJECT_ROOT}/../far/fork#egg=my-lib"]',
      },
      lib: pyLib,
      "far/fork": pyLib,
    },
    links: ["far/fork dev ./../far/fork"],
  },
  "Poetry: the main group": {
    projects: { app: { "pyproject.toml": '[tool.poetry.group.main.dependencies]\nmy-lib = "^1"' }, lib: pyLib },
    links: ["lib runtime ^1"],
  },
};

const USE = 'import "#x";\n';
const aliased = (folder) =>
  JSON.stringify({ compilerOptions: { paths: { "#x": [`./${folder}/x.ts`] } }, include: [folder] });
const referenced = {
  "tsconfig.json": JSON.stringify({
    files: [],
    references: [{ path: "./tsconfig.web.json" }, { path: "./tsconfig.node.json" }],
  }),
  "tsconfig.web.json": aliased("web"),
  "tsconfig.node.json": aliased("node"),
  "web/a.ts": USE,
  "web/x.ts": "",
  "node/a.ts": USE,
  "node/x.ts": "",
};

/** `config` is the one that compiles the first file of `imports`, which imports the second. */
export const TSCONFIG_CASES = {
  "the first reference": { files: referenced, config: "tsconfig.web.json", imports: ["web/a.ts", "web/x.ts"] },
  "the second reference": { files: referenced, config: "tsconfig.node.json", imports: ["node/a.ts", "node/x.ts"] },
  "a base behind a package's exports": {
    files: {
      "tsconfig.json": JSON.stringify({ extends: "@acme/config/strict" }),
      "node_modules/@acme/config/package.json": JSON.stringify({ exports: { "./strict": "./bases/s.json" } }),
      "node_modules/@acme/config/bases/s.json": JSON.stringify({
        compilerOptions: { paths: { "#x": ["${configDir}/x.ts"] } },
      }),
      "a.ts": USE,
      "x.ts": "",
    },
    config: "tsconfig.json",
    imports: ["a.ts", "x.ts"],
  },
};
