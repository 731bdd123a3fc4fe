import { expect, test } from "bun:test";
import { join } from "node:path";
import { version } from "../../package.json";
import { COMMANDS } from "../../src/cli/catalog.ts";
import { parseCommandLine } from "../../src/cli/flags.ts";
import { commitAll, git } from "../support/git.ts";
import { environment, executable, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";

const BIG = "0123456789 abcdefghij\n".repeat(20_000);
const root = makeWorkspace({
  "shop/cart": { "src/a.ts": "one\nneedle\nneedle\nfour\n", "README.md": "# Cart\n", "big.txt": BIG },
  "shop/tax": {
    "evil.txt": "trap \x1b]0;owned\x07\n",
    ...Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`f/${n}`, ""])),
  },
  tools: {},
});
const cart = join(root, "shop/cart");
writeFiles(root, { "tools/draft": "" });
git(root, ["clone", "--quiet", join(root, "tools"), "unpushed"]);
commitAll(join(root, "unpushed"));
const env = { PROJECT_LENS_PATH: root };
const run = (line, options) => lens(Array.isArray(line) ? line : line.split(" "), { env, ...options });

async function onTerminal(args, extraEnv = {}) {
  let screen = "";
  const closed = Promise.withResolvers();
  const terminal = {
    data: (_terminal, bytes) => {
      screen += Buffer.from(bytes);
    },
    exit: closed.resolve,
  };
  await Bun.spawn([executable(), ...args], { env: environment({ env: { ...env, ...extraEnv } }), terminal }).exited;
  await closed.promise;
  return screen.replaceAll("\r\n", "\n");
}

test("find prints rows, or one path for cd", () => {
  expect(run("find crat").stdout).toBe(`cart\tshop\t${cart}\n`);
  expect(run("find shop --path").stdout).toBe(`${cart}\n`);
  expect(run("find zzzzzz --path")).toMatchObject({ code: 1, stdout: "" });
});

test("search prints as grep does, and means everything without -p or -g", () => {
  expect(run("search needle")).toEqual({
    code: 0,
    stdout: `${cart}/src/a.ts:2:needle\n${cart}/src/a.ts:3:needle\n`,
    stderr: "",
  });
  expect(run("search -iC1 NEEDLE -g shop").stdout.replaceAll(`${cart}/src/a.ts`, "")).toBe(
    "-1-one\n:2:needle\n:3:needle\n-4-four\n",
  );
  expect(run("search needle -p tax")).toEqual({ code: 1, stdout: "", stderr: "" });
  expect(run("search needle --limit 1").stderr).toContain("raise --limit");
  expect(run("search needle --exclude src --exclude lib").code).toBe(1);
  expect(run("search --path_prefix src -- -?four").code).toBe(0);
});

test("-p . is the project you stand in, and so is none where one is needed", () => {
  const cwd = join(cart, "src");
  expect(JSON.parse(run("info --json", { cwd }).stdout).name).toBe("cart");
  for (const line of ["read README.md", "read -p . README.md", "read cart README.md"])
    expect(run(line, { cwd }).stdout).toBe("# Cart\n");
  expect(run("files -p . --glob *.ts", { cwd }).stdout).toBe("src/a.ts\n");
});

test("listings are tab-separated in a pipe, and whole", () => {
  expect(run("groups").stdout).toBe("shop\n");
  expect(run("map").stdout).toBe("(root)\ttools\n(root)\tunpushed\nshop\tcart\nshop\ttax\n");
  expect(run("projects -g shop --include branch,stack").stdout).toBe(
    "cart\tshop\tgit\tmain\t\ntax\tshop\tgit\tmain\t\n",
  );
  expect(run("files tax").stdout.trim().split("\n")).toHaveLength(601);
  const paged = { config: { limits: { listing_tokens: 1 } } };
  for (const line of ["map", "map --max-depth 3", "projects"]) expect(run(line, paged).stdout).toBe(run(line).stdout);
});

test("projects --dirty lists uncommitted and unpushed work", () => {
  expect(run("projects --dirty").stdout.match(/^\w+/gm)).toEqual(["tools", "unpushed"]);
  expect(
    JSON.parse(run("projects --dirty --json", { config: { limits: { listing_tokens: 1 } } }).stdout).rows,
  ).toHaveLength(2);
  expect(run("projects --dirty -g shop").code).toBe(1);
});

test("--json and call print the same data, and call exits only 0 or 2", () => {
  expect(run("--json find cart").stdout).toBe(run('call find_project {"query":"cart"}').stdout);
  expect(run('call read_file {"project":"cart","relative_path":"README.md"}').stdout).toBe('"# Cart\\n"\n');
  expect(run("call find_project -", { stdin: '{"query":"zzzzzz"}' }).code).toBe(0);
  expect(run("find zzzzzz --json")).toMatchObject({ code: 1, stdout: '{"query":"zzzzzz","matches":[]}\n' });
});

test.each([
  ["serach x", 'Did you mean "search"?'],
  ["search", "--query is required"],
  ["search a b", 'Unexpected argument "b"'],
  ["search x --limt 1", 'Did you mean "--limit"?'],
  ["search x --limit", "needs a value"],
  ["search x --limit nine", "--limit"],
  ["search ( -p cart", "Invalid regex"],
  ["search x -p cart -g shop", "Exactly one of"],
  ["read cart .env", "Refusing"],
  ["call", "Name a tool"],
  ["call search {", "not valid JSON"],
  ["call search [1]", "JSON object"],
  ["call write_file", "allow_writes"],
  ["/no/such/folder", "does not exist"],
])("%s exits 2 with one sentence", (line, fragment) => {
  const { code, stdout, stderr } = run(line);
  expect([code, stdout, stderr.trim().split("\n").length]).toEqual([2, "", 1]);
  expect(stderr).toContain(fragment);
});

test("long output arrives whole through a slow pipe, and a closed pipe ends it quietly", () => {
  const piped = (reader) =>
    Bun.spawnSync(["/bin/sh", "-c", `"$0" read cart big.txt --max-tokens 999999 | { ${reader}; }`, executable()], {
      env: environment({ env }),
    });
  expect(piped("/bin/sleep 0.3; /bin/cat").stdout.toString()).toBe(BIG);
  expect(piped("/usr/bin/head -n 1").stderr.toString()).toBe("");
});

test("a terminal gets colour and alignment, unless NO_COLOR is set", async () => {
  expect(await onTerminal(["search", "four"])).toContain("\x1b[35msrc/a.ts");
  expect(await onTerminal(["projects", "-g", "shop", "--include", "branch"], { NO_COLOR: "yes" })).toBe(
    "NAME  GROUP  VCS_TYPE  BRANCH\ncart  shop   git       main\ntax   shop   git       main\n",
  );
  expect(await onTerminal([], { NO_COLOR: "1" })).toContain("COMMANDS");
});

test("a repository's escape sequences are shown, not obeyed", async () => {
  for (const args of [
    ["search", "trap"],
    ["read", "tax", "evil.txt"],
  ]) {
    expect(await onTerminal(args, { NO_COLOR: "1" })).toEndWith("trap \\x1b]0;owned\\x07\n");
  }
});

test("--version and --help", () => {
  expect(run("--version").stdout).toBe(`${version}\n`);
  for (const name of Object.keys(COMMANDS)) expect(run("--help").stdout).toContain(` ${name} `);
});

test.each(Object.keys(COMMANDS))("%s --help shows examples that parse", async (name) => {
  const { command } = await COMMANDS[name].load();
  const { code, stdout } = run([name, "--help"]);
  expect([code, stdout.includes("\x1b"), command.examples.length > 0]).toEqual([0, false, true]);
  for (const example of command.examples) {
    expect(stdout).toContain(`project-lens ${example}`);
    const words = example
      .split(/ [|<>] /)[0]
      .match(/'[^']*'|"[^"]*"|\S+/g)
      .map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));
    expect(() => parseCommandLine(name, command, words.slice(1))).not.toThrow();
  }
});

test("a lone path means that file or folder in the project around it", () => {
  expect(run("read a.ts", { cwd: join(cart, "src") }).stdout).toBe("one\nneedle\nneedle\nfour\n");
  expect(run("outline README.md", { cwd: cart }).stdout).toBe(`${cart}/README.md:1:# Cart\n`);
  expect(run("outline src", { cwd: cart }).stdout).toStartWith("src/a.ts\t");
  expect(run("outline cart", { cwd: join(root, "shop") }).stdout).toContain("README.md\t");
});

test("a list comes whole, unless --limit asks for less", () => {
  const numbers = Array.from({ length: 250 }, (_, n) => n);
  const many = makeWorkspace({
    app: {
      "core.py": numbers.map((n) => `def step_number_${n}(first, second): pass\n`).join(""),
      ...Object.fromEntries(numbers.map((n) => [`user_${n}.py`, "import core\ncore.step_number_0(1, 2)\n"])),
    },
  });
  const options = { config: { roots: [many], limits: { index_wait_ms: 15_000 } } };
  const count = (line) => lens(line.split(" "), options).stdout.trimEnd().split("\n").length;
  for (const line of [
    "outline app core.py",
    "trace step_number_0",
    "deps app core.py --view importers",
    "impact app core.py",
  ])
    expect([line, count(line), count(`${line} --limit 2`)]).toEqual([line, 250, 2]);
});

test("a name too long for the disk is simply not found", () => {
  expect(run(`git cart blame ${"x".repeat(300)}`).stderr).toContain("File not found");
});

test("git takes a path where git would, from the folder you stand in", () => {
  const app = join(makeWorkspace({ app: { "src/a.ts": "a\n", "docs/b.md": "b\n" } }), "app");
  git(app, ["branch", "docs"]);
  writeFiles(app, { "docs/b.md": "c\n" });
  commitAll(app);
  const commits = (line, cwd = app) => lens(line.split(" "), { cwd }).stdout.split("\n").length - 1;
  expect(["git log", "git log src/a.ts", "git app log -- docs/b.md"].map((line) => commits(line))).toEqual([2, 1, 2]);
  // The branch beats the folder.
  expect(commits("git log docs")).toBe(1);
  expect(["git log a.ts", "git blame a.ts", "git log ../docs"].map((line) => commits(line, join(app, "src")))).toEqual([
    1, 1, 2,
  ]);
  expect(lens(["git", "log", "nowhere"], { cwd: app }).stderr).toContain("Unknown revision");
});

test("outside every project, the error says so", () => {
  expect(run("files", { cwd: root }).stderr).toMatch(/Project not found.*inside no project/);
});

test("a read that is cut ends its last line", () => {
  expect(run("read cart big.txt --max-tokens 500").stdout).toMatch(/\n\[truncated .*\]\n$/);
});
