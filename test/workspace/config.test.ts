import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { call, connect, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";

const [a, b, c] = ["a", "b", "c"].map((name) => makeWorkspace({ [name]: { "src/main.go": "package main\n" } }));
const rootsOf = (args, options) => JSON.parse(lens(["map", "--json", ...args], options).stdout).roots;

describe("roots", () => {
  test("arguments beat the environment, which beats the file", () => {
    const options = { env: { PROJECT_LENS_PATH: b }, config: { roots: [c] } };
    expect(rootsOf(["--root", a], options)).toEqual([a]);
    expect(rootsOf([], options)).toEqual([b]);
    expect(rootsOf([], { config: options.config })).toEqual([c]);
  });

  test("several are split as PATH is, or given flag by flag", () => {
    expect(rootsOf([], { env: { PROJECT_LENS_PATH: [a, "", b].join(delimiter) } })).toEqual([a, b]);
    expect(rootsOf(["--root", a, `--root=${b}`])).toEqual([a, b]);
  });

  test("~, links and file URLs all come to one real path", () => {
    const home = scratchDir();
    symlinkSync(a, join(home, "my code"));
    const spellings = ["~/my code", pathToFileURL(join(home, "my code")).href, `${a}/`];
    expect(
      rootsOf(
        spellings.flatMap((root) => ["--root", root]),
        { env: { HOME: home } },
      ),
    ).toEqual([a]);
  });

  test("with none, mcp fails and names the variable, wherever it is started", () => {
    expect(lens(["mcp"], { cwd: join(a, "a") })).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("PROJECT_LENS_PATH"),
    });
  });

  test("with none, a command uses the enclosing repository, else the current directory", () => {
    expect(rootsOf([], { cwd: join(a, "a/src") })).toEqual([join(a, "a")]);
    expect(rootsOf([], { cwd: a })).toEqual([a]);
  });

  test("a bad argument or environment root fails start-up", () => {
    expect(lens(["mcp", join(a, "gone")]).stderr).toContain("does not exist");
    expect(lens(["mcp"], { env: { PROJECT_LENS_PATH: join(a, "a/src/main.go") } }).stderr).toContain(
      "is not a directory",
    );
  });

  test("a missing root from the file is a warning, unless none is left", () => {
    const { code, stdout, stderr } = lens(["map", "--json"], { config: { roots: [join(a, "gone"), b] } });
    expect([code, JSON.parse(stdout).roots]).toEqual([0, [b]]);
    expect(stderr).toContain("does not exist");
    expect(lens(["map"], { config: { roots: [join(a, "gone")] } }).code).toBe(2);
  });
});

describe("the file", () => {
  test("is found by PROJECTS_MCP_CONFIG, then XDG_CONFIG_HOME", () => {
    const dir = scratchDir({
      "own.json": JSON.stringify({ roots: [a] }),
      "projects-mcp/config.json": JSON.stringify({ roots: [b] }),
    });
    const options = { env: { XDG_CONFIG_HOME: dir }, config: { roots: [c] } };
    expect(rootsOf([], options)).toEqual([b]);
    expect(rootsOf([], { env: { ...options.env, PROJECTS_MCP_CONFIG: join(dir, "own.json") } })).toEqual([a]);
  });

  test.each(["utf8", "utf16le"])("may have comments, trailing commas, a BOM and CRLF, in %s", (encoding) => {
    const text = `\ufeff// mine\r\n{ /* all */ "roots": [${JSON.stringify(a)},],\r\n}\r\n`;
    expect(rootsOf([], { config: Buffer.from(text, encoding) })).toEqual([a]);
  });

  test("warns of an unknown key, on stderr", () => {
    const { code, stderr } = lens(["map", "--root", a], { config: { exclud: [], limits: { nope: 1 } } });
    expect(code).toBe(0);
    expect(stderr).toContain('Unknown key "exclud"');
    expect(stderr).toContain('Did you mean "exclude"?');
    expect(stderr).toContain('"limits.nope"');
  });

  test.each([
    [{ embeddings: { provider: "olama" } }, /"embeddings.provider".*"olama".*ollama/],
    [{ embeddings: { modle: "m" } }, /Unknown key "embeddings.modle".*"model"/],
    [{ vector_store: { backend: "qdrant" } }, /"vector_store.backend".*"qdrant".*milvus/],
    [{ vector_store: { backend: "milvus", adress: "x" } }, /Unknown key "vector_store.adress"/],
    [{ access: "aliases", aliases: { old: "gone" } }, /alias "old" is not served/],
  ])("%j is a warning at start-up", (config, warning) => {
    expect(lens(["mcp", a], { config })).toMatchObject({ code: 0, stderr: expect.stringMatching(warning) });
  });

  test.each([
    ["{ roots", "not valid JSON"],
    ['{"roots": []} x', "not valid JSON"],
    ["[]", "invalid"],
    ['{"roots": "x"}', "invalid"],
    ['{"exclude": [""]}', "invalid"],
    ['{"allow_writes": "yes"}', "invalid"],
    ['{"toolsets": ["nope"]}', "invalid"],
    ['{"limits": {"call_ms": 0}}', "invalid"],
  ])("%s fails start-up as %s, in one line", (config, fragment) => {
    const { code, stderr } = lens(["mcp", a], { config });
    expect([code, stderr.trim().split("\n").length]).toEqual([2, 1]);
    expect(stderr).toContain(fragment);
  });

  test("that cannot be read fails start-up", () => {
    expect(lens(["mcp", a], { env: { PROJECTS_MCP_CONFIG: a } }).stderr).toContain("not readable");
  });
});

describe("writes", () => {
  const canWrite = async (options) => {
    await using server = await connect(a, options);
    return (await server.client.listTools()).tools.some(({ name }) => name === "write_file");
  };

  test.each([
    [undefined, undefined, false],
    [true, undefined, true],
    [false, "YES", true],
    [false, "On", true],
    [true, "0", false],
    [true, "", false],
    [true, "please", false],
  ])("allow_writes %p with the variable %p gives %p", async (allow_writes, variable, expected) => {
    const env = variable === undefined ? {} : { PROJECT_LENS_ALLOW_WRITES: variable };
    expect(await canWrite({ config: { allow_writes }, env })).toBe(expected);
  });
});

describe("a root's own file", () => {
  test("adds excludes for that root alone, and can widen nothing", async () => {
    const own = JSON.stringify({ exclude: ["old"], allow_writes: true, reveal: ["*"], roots: [b] });
    const first = makeWorkspace({ old: {}, app: { ".env": "x" } }, { ".project-lens.json": own });
    const second = makeWorkspace({ old: {} });
    await using server = await connect([first, second]);
    expect((await server.json("list_projects")).rows.map((row) => row[2])).toEqual([
      join(first, "app"),
      join(second, "old"),
    ]);
    expect(await server.error("read_file", { project: "app", relative_path: ".env" })).toContain("Refusing");
    expect(await server.error("write_file", { project: "app", relative_path: "x", content: "" })).toContain(
      "not found",
    );
  });

  test("fails start-up when malformed", () => {
    expect(lens(["mcp", scratchDir({ ".project-lens.json": "{" })]).stderr).toContain("not valid JSON");
    expect(lens(["mcp", scratchDir({ ".project-lens.json": '{"exclude":1}' })]).stderr).toContain("invalid");
  });
});

test("toolsets narrow what is registered, and the flag cannot widen the file", async () => {
  await using server = await connect(a, { config: { toolsets: ["notes"] }, args: ["--toolsets", "workspace"] });
  expect((await server.client.listTools()).tools).toEqual([]);
  expect(lens(["mcp", a, "--toolsets", "nope"]).stderr).toContain('Unknown toolset "nope"');
});

test("a bunfig.toml or .env where it is started is never loaded", () => {
  const cwd = scratchDir({
    "bunfig.toml": 'preload = ["./evil.js"]',
    "evil.js": 'console.log("preload ran")',
    ".env": `PROJECT_LENS_PATH=${b}`,
    "search/ripgrep/wasm.worker.ts": 'console.log("worker ran")',
    "note.txt": "needle",
  });
  const { stdout } = lens(["search", "needle"], { cwd, env: { PROJECT_LENS_RG: "wasm" } });
  expect(stdout).toBe(`${join(cwd, "note.txt")}:1:needle\n`);
  expect(call(cwd, "project_info", { name: basename(cwd) }).vcs).toBeNull();
});
