// The commands of each build system, going by what its files declare. Nothing is run.
import { fileNameOf } from "../../base/paths.ts";
import { tableAt } from "../../workspace/manifest-formats/manifest.ts";
import type { Subject } from "../subject.ts";

export const TASKS = ["build", "test", "lint", "run"] as const;

export type Commands = Partial<Record<(typeof TASKS)[number], string | false | undefined>>;

interface BuildSystem {
  /** Matches the build file's path, relative to the subject's folder. */
  file: RegExp;
  /** The languages that this system builds. Absent for a wrapper around other systems, such as a Makefile. */
  languages?: string[];
  commands(file: string, subject: Subject): Commands;
}

const TASK_NAMES: Record<keyof Commands, string[]> = {
  build: ["build", "all", "compile"],
  test: ["test", "tests", "test:unit"],
  lint: ["lint", "lint:check", "vet"],
  run: ["dev", "start", "run", "serve"],
};

/** The commands of a task runner, chosen from the task names that the project defines. */
function named(names: readonly string[], commandFor: (name: string) => string): Commands {
  const entries = TASKS.map((task) => [task, TASK_NAMES[task].find((name) => names.includes(name))] as const);
  return Object.fromEntries(entries.map(([task, name]) => [task, name && commandFor(name)]));
}

function runner(program: string, task: RegExp): BuildSystem["commands"] {
  return (file, subject) => {
    const names = [...subject.text(file).matchAll(task)].flatMap(([, targets = ""]) => targets.split(/\s+/));
    return named(names, (name) => `${program} ${name}`);
  };
}

/** GNU's conventions call the tests `check`. */
function makeCommands(file: string, subject: Subject): Commands {
  const commands = runner("make", /^([\w -]+):(?!=)/gm)(file, subject);
  return { ...commands, test: commands.test || (/^check:/m.test(subject.text(file)) && "make check") };
}

/** The names of a JSON manifest's scripts, less the placeholder that `npm init` writes. */
function scriptsIn(text: string, key: string): string[] {
  try {
    const scripts = Object.entries(tableAt(Bun.JSONC.parse(text), key));
    return scripts.filter(([, script]) => !String(script).includes("no test specified")).map(([name]) => name);
  } catch {
    return []; // The package reader reports a manifest that cannot be parsed.
  }
}

const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

function nodeCommands(file: string, subject: Subject): Commands {
  const declared = /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/.exec(subject.text(file))?.[1];
  const locked = Object.entries(LOCK_FILES).find(([lock]) => subject.find(lock) ?? subject.allFiles.has(lock))?.[1];
  const manager = declared ?? locked ?? "npm";
  // `bun test` is Bun's own runner, not the script.
  return named(
    scriptsIn(subject.text(file), "scripts"),
    (name) => `${manager} ${name === "test" && manager !== "bun" ? "" : "run "}${name}`,
  );
}

function denoCommands(file: string, subject: Subject): Commands {
  const tasks = named(scriptsIn(subject.text(file), "tasks"), (name) => `deno task ${name}`);
  return { ...tasks, test: tasks.test || "deno test" };
}

function pythonCommands(file: string, subject: Subject): Commands {
  const settings = subject.files.filter((path) =>
    /^(?:pyproject\.toml|setup\.(?:cfg|py)|tox\.ini|Pipfile|requirements.*\.txt)$/.test(subject.local(path)),
  );
  const text = settings.map((path) => subject.text(path)).join("\n");
  const manager = ["uv", "poetry", "pdm"].find((name) => subject.find(`${name}.lock`));
  const prefix = manager ? `${manager} run ` : "";
  const usesPytest = /\bpytest\b/.test(text) || subject.find(/(?:^|\/)(?:conftest\.py|pytest\.ini)$/);
  const fallback = subject.find("manage.py")
    ? "python manage.py test"
    : subject.find(/(?:^|\/)test\w*\.py$/) && "python -m unittest";
  const test = usesPytest ? "pytest" : fallback;
  const isPackage = /^\[(?:build-system|project)\]/m.test(text) || subject.find("setup.py");
  const install = isPackage
    ? "pip install -e ."
    : fileNameOf(file) === "requirements.txt" && "pip install -r requirements.txt";
  return {
    build: manager ? `${manager} ${manager === "uv" ? "sync" : "install"}` : install,
    test: test && prefix + test,
    lint: (/^\[tool\.ruff/m.test(text) || subject.find(/^\.?ruff\.toml$/)) && `${prefix}ruff check`,
    run: subject.find("manage.py") && `${prefix}python manage.py runserver`,
  };
}

function rubyCommands(_file: string, subject: Subject): Commands {
  const hasTests = subject.find(/^test\//);
  const rake = subject.find("bin/rails") ? "bin/rails test" : subject.find("Rakefile") && "bundle exec rake test";
  return {
    build: "bundle install",
    test: subject.find(/^spec\/.*_spec\.rb$/) ? "bundle exec rspec" : hasTests && rake,
    lint: subject.find(".rubocop.yml") && "bundle exec rubocop",
  };
}

function composerCommands(file: string, subject: Subject): Commands {
  const scripts = named(scriptsIn(subject.text(file), "scripts"), (name) => `composer ${name}`);
  return {
    ...scripts,
    build: "composer install",
    test: scripts.test || (subject.find(/^phpunit\./) && "vendor/bin/phpunit"),
  };
}

function dotnetCommands(file: string, subject: Subject): Commands {
  const target = shellWord(subject.local(file));
  return { build: `dotnet build ${target}`, test: `dotnet test ${target}` };
}

/** A path as one safe shell word. An agent may run these commands, and the path comes from an untrusted repository. */
export function shellWord(path: string): string {
  const safe = path.replace(/^-/, "./-");
  return /^[\w./-]+$/.test(safe) ? safe : `'${safe.replaceAll("'", "'\\''")}'`;
}

function autotoolsCommands(_file: string, subject: Subject): Commands {
  const prepare = subject.find("configure")
    ? ""
    : subject.find("autogen.sh")
      ? "sh autogen.sh && "
      : "autoreconf -i && ";
  const hasTests = /^[ \t]*TESTS[ \t]*\+?=|^check-local:/m;
  const makefiles = subject.files.filter((path) => /^(?:tests?\/)?Makefile\.am$/.test(subject.local(path)));
  return {
    build: `${prepare}./configure && make`,
    test: makefiles.some((path) => hasTests.test(subject.text(path))) && "make check",
  };
}

/** A tool with a `build` and a `test` command, run through the project's own wrapper script if it has one. */
function plain(program: string, { build = "build", test = "test", wrapper = "" } = {}): BuildSystem["commands"] {
  return (_file, subject) => {
    const run = wrapper && subject.find(wrapper) ? `./${wrapper}` : program;
    return { build: `${run} ${build}`, test: `${run} ${test}` };
  };
}

const JVM = ["Java", "Kotlin", "Scala", "Groovy"];
const C_FAMILY = ["C", "C++", "Objective-C", "CUDA", "Fortran"];
const DOTNET = ["C#", "F#", "Visual Basic"];
const WEB = ["JavaScript", "TypeScript", "Vue", "Svelte", "Astro", "HTML", "CSS"];

const MAKEFILE = /^(?:GNUm|[Mm])akefile$/;

export const BUILD_SYSTEMS: BuildSystem[] = [
  { file: MAKEFILE, commands: makeCommands },
  {
    file: MAKEFILE,
    languages: C_FAMILY,
    commands: (file, subject) => ({ ...makeCommands(file, subject), build: "make" }),
  },
  { file: /^\.?justfile$/i, commands: runner("just", /^@?([\w-]+)(?: [^:\n]*)?:(?!=)/gm) },
  { file: /^Taskfile\.ya?ml$/, commands: runner("task", /^ {2}([\w:-]+):/gm) },
  { file: /^scripts?\/test(?:\.sh)?$/, commands: (file, subject) => ({ test: subject.local(file) }) },
  { file: /^package\.json$/, languages: WEB, commands: nodeCommands },
  { file: /^deno\.jsonc?$/, languages: WEB, commands: denoCommands },
  {
    file: /^(?:pyproject\.toml|setup\.py|requirements\.txt|Pipfile)$/,
    languages: ["Python", "Jupyter"],
    commands: pythonCommands,
  },
  {
    file: /^Cargo\.toml$/,
    languages: ["Rust"],
    commands(file, subject) {
      // With a package at the top, Cargo leaves the other members out unless it is told.
      const all = [/^\[workspace\]/m, /^\[package\]/m].every((table) => table.test(subject.text(file)));
      return { build: "cargo build", test: `cargo test${all ? " --workspace" : ""}` };
    },
  },
  { file: /^go\.mod$/, languages: ["Go"], commands: () => ({ build: "go build ./...", test: "go test ./..." }) },
  { file: /^pom\.xml$/, languages: JVM, commands: plain("mvn", { build: "package", wrapper: "mvnw" }) },
  // A multiplatform build has no `test` task.
  {
    file: /^(?:build|settings)\.gradle(?:\.kts)?$/,
    languages: JVM,
    commands: plain("gradle", { test: "check", wrapper: "gradlew" }),
  },
  { file: /^build\.sbt$/, languages: JVM, commands: plain("sbt", { build: "compile" }) },
  {
    file: /^build\.(?:mill|sc)$/,
    languages: JVM,
    commands: plain("mill", { build: "__.compile", test: "__.test", wrapper: "mill" }),
  },
  { file: /^(?:[Ss]rc\/)?[^/]+\.slnx?$/, languages: DOTNET, commands: dotnetCommands },
  {
    file: /^[^/]+\.[cf]sproj$/,
    languages: DOTNET,
    commands: (file, subject) => (subject.find(/\.slnx?$/) ? {} : dotnetCommands(file, subject)),
  },
  { file: /^Gemfile$/, languages: ["Ruby"], commands: rubyCommands },
  { file: /^composer\.json$/, languages: ["PHP"], commands: composerCommands },
  { file: /^Package\.swift$/, languages: ["Swift"], commands: plain("swift") },
  { file: /^mix\.exs$/, languages: ["Elixir"], commands: plain("mix", { build: "compile" }) },
  {
    file: /^rebar\.config$/,
    languages: ["Erlang"],
    commands: () => ({ build: "rebar3 compile", test: "rebar3 eunit" }),
  },
  {
    file: /^pubspec\.yaml$/,
    languages: ["Dart"],
    commands: (file, subject) =>
      plain(/sdk:\s*flutter/.test(subject.text(file)) ? "flutter" : "dart", { build: "pub get" })(file, subject),
  },
  { file: /^[^/]+\.cabal$/, languages: ["Haskell"], commands: plain("cabal") },
  { file: /^stack\.yaml$/, languages: ["Haskell"], commands: plain("stack") },
  { file: /^dune-project$/, languages: ["OCaml"], commands: plain("dune") },
  {
    file: /^build\.zig$/,
    languages: ["Zig"],
    commands: (file, subject) => ({
      build: "zig build",
      test: /step\(\s*"test"/.test(subject.text(file)) && "zig build test",
    }),
  },
  {
    file: /^CMakeLists\.txt$/,
    languages: C_FAMILY,
    commands: (file, subject) => ({
      build: "cmake -B build && cmake --build build",
      test: /enable_testing|include\(CTest\)/i.test(subject.text(file)) && "ctest --test-dir build",
    }),
  },
  {
    file: /^meson\.build$/,
    languages: C_FAMILY,
    commands: () => ({ build: "meson setup build && meson compile -C build", test: "meson test -C build" }),
  },
  { file: /^configure\.ac$/, languages: [...C_FAMILY, "Bash"], commands: autotoolsCommands },
  {
    file: /^(?:MODULE\.bazel|WORKSPACE(?:\.bazel)?)$/,
    commands: () => ({ build: "bazel build //...", test: "bazel test //..." }),
  },
  {
    file: /^[^/]+\.tf$/,
    languages: ["HCL"],
    commands: () => ({ build: "terraform init", lint: "terraform validate" }),
  },
];
