import { describe, expect, test } from "bun:test";
import { existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeRepo } from "../support/git.ts";
import { executable, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const root = makeWorkspace({ app: {} });
const E = { command: executable(), args: ["mcp", "--lean", root] };
const at =
  (HOME, env) =>
  (...args) =>
    lens(args, { env: { HOME, ...env } });
const read = (home, file) => readFileSync(join(home, file), "utf8");

describe("init", () => {
  const CONFIG = ".config/projects-mcp/config.json";

  test("finds likely roots, and never overwrites without --force", () => {
    const home = scratchDir({ "Music/": "" });
    for (const key of ["code/a", "code/team/b", "Documents/GitHub/c", "Downloads/d", ".vim/e"])
      makeRepo(join(home, key));
    expect(at(home)("init").stdout).toContain("2 projects");
    expect(JSON.parse(read(home, CONFIG))).toEqual({ roots: [join(home, "code"), join(home, "Documents/GitHub")] });
    const first = read(home, CONFIG);
    expect(at(home)("init", root)).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
    expect(at(home)("init", root, "--force").code).toBe(0);
    expect([JSON.parse(read(home, CONFIG)).roots, read(home, `${CONFIG}.bak`)]).toEqual([[root], first]);
  });

  test("with nothing to find, writes nothing and says what to do", () => {
    const home = scratchDir();
    expect(at(home)("init").stderr).toContain("project-lens init <folder>");
    expect(existsSync(join(home, CONFIG))).toBe(false);
  });
});

describe("setup", () => {
  const CLIENTS = {
    ".claude.json": { mcpServers: { "project-lens": { type: "stdio", ...E } } },
    ".config/Claude/claude_desktop_config.json": { mcpServers: { "project-lens": E } },
    ".cursor/mcp.json": { mcpServers: { "project-lens": E } },
    ".codex/config.toml": { mcp_servers: { "project-lens": E } },
    ".gemini/settings.json": { mcpServers: { "project-lens": E } },
    ".copilot/mcp-config.json": { mcpServers: { "project-lens": { type: "stdio", ...E } } },
    ".config/opencode/opencode.json": { mcp: { "project-lens": { type: "local", command: [E.command, ...E.args] } } },
  };
  const setup = (home, ...args) => at(home, { PROJECT_LENS_CACHE_DIR: "" })("setup", "--root", root, ...args);

  test("writes each installed client's own shape, once", () => {
    const home = scratchDir(
      Object.fromEntries(Object.keys(CLIENTS).map((file) => [file.replace(/(\/[^/]*|\.json)$/, "/"), ""])),
    );
    expect(setup(home, "--yes")).toMatchObject({ code: 0, stderr: "" });
    for (const [file, expected] of Object.entries(CLIENTS)) {
      expect((file.endsWith(".toml") ? Bun.TOML : JSON).parse(read(home, file))).toEqual(expected);
    }
    expect(setup(home, "--yes").stdout.match(/already set up/g)).toHaveLength(7);
  });

  test("changes nothing with --dry-run, --print, no consent or no client", () => {
    const home = scratchDir({ ".cursor/mcp.json": "{}" });
    expect(setup(home, "--dry-run").stdout).toContain(`+      "command": "${E.command}"`);
    expect(JSON.parse(setup(home, "cursor", "--print").stdout)).toEqual(CLIENTS[".cursor/mcp.json"]);
    expect(setup(home)).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
    expect([read(home, ".cursor/mcp.json"), setup(scratchDir()).code]).toEqual(["{}", 1]);
    expect(setup(home, "cursr").stderr).toContain('Did you mean "cursor"?');
  });

  test.each([
    [
      "vscode",
      ".copilot/mcp-config.json",
      '\ufeff{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t// first\r\n\t\t"other": {"command": "x"}, // keep\r\n\t},\r\n}\r\n',
    ],
    ["cursor", ".cursor/mcp.json", '{"mcpServers":{"other":{"command":"x","args":["a","b"]}},"n":1.0}'],
    [
      "opencode",
      ".config/opencode/opencode.jsonc",
      '{\n  "mcp": {\n    "servers": {\n      "other": {"type": "local"}\n    }\n  }\n}\n',
    ],
    ["codex", ".codex/config.toml", '# mine\nmodel = "m"\n\n[mcp_servers.other] # keep\nargs = [\n  ["x"],\n]\n'],
  ])("%s: adding and removing our entry gives back the very same file", (client, file, original) => {
    const home = scratchDir({ [file]: original });
    expect(setup(home, client, "--yes").code).toBe(0);
    expect([read(home, file).includes(E.command), read(home, `${file}.bak`)]).toEqual([true, original]);
    expect(setup(home, client, "--yes").stdout).toContain("already set up");
    expect(setup(home, client, "--remove", "--yes").code).toBe(0);
    expect(read(home, file)).toBe(original);
  });

  test("updates our entry, keeping what the user added to it, and the file's link and mode", () => {
    const home = scratchDir({
      "dotfiles/mcp.json": JSON.stringify({
        mcpServers: { "project-lens": { command: "old", env: { A: "1" }, timeout: 5 } },
      }),
      ".cursor/": "",
      ".codex/config.toml":
        '[mcp_servers."project-lens"]\n# why\ncommand = "old"\n[mcp_servers.project-lens.env]\nA = "1"\n\n# next\n[tui]\nx = 1\n',
    });
    symlinkSync("../dotfiles/mcp.json", join(home, ".cursor/mcp.json"));
    const { mode } = statSync(join(home, "dotfiles/mcp.json"));
    expect(at(home, { PROJECT_LENS_PATH: root, PROJECT_LENS_CACHE_DIR: "/c" })("setup", "--yes").code).toBe(0);
    const entry = { ...E, env: { A: "1", PROJECT_LENS_CACHE_DIR: "/c" } };
    expect(JSON.parse(read(home, "dotfiles/mcp.json")).mcpServers["project-lens"]).toEqual({ ...entry, timeout: 5 });
    expect([
      lstatSync(join(home, ".cursor/mcp.json")).isSymbolicLink(),
      statSync(join(home, "dotfiles/mcp.json")).mode,
    ]).toEqual([true, mode]);
    expect(Bun.TOML.parse(read(home, ".codex/config.toml"))).toEqual({
      mcp_servers: { "project-lens": entry },
      tui: { x: 1 },
    });
    expect(read(home, ".codex/config.toml")).toMatch(/# why.*# next\n\[tui\]/s);
  });

  test.each([
    [".cursor/mcp.json", '{"mcpServers": {'],
    [".cursor/mcp.json", '{"mcpServers": []}'],
    [".codex/config.toml", "model = "],
    [".codex/config.toml", 'mcp_servers = { other = { command = "x" } }'],
  ])("leaves %s untouched when it holds %s, and goes on to the others", (file, text) => {
    const home = scratchDir({ [file]: text, ".gemini/": "" });
    expect(setup(home, "--yes")).toMatchObject({ code: 2, stderr: expect.stringContaining("untouched") });
    expect([read(home, file), existsSync(join(home, ".gemini/settings.json"))]).toEqual([text, true]);
  });
});

describe("doctor", () => {
  const findings = (home, env) => {
    const { code, stdout } = at(home, env)("doctor", "--json");
    return { code, ...Object.fromEntries(JSON.parse(stdout).checks.map((finding) => [finding.check, finding])) };
  };

  test("passes on a sound set-up, handshake and client included", () => {
    const home = scratchDir({ ".cursor/": "" });
    at(home)("init", root);
    at(home)("setup", "--yes");
    const { code, ...checks } = findings(home);
    expect([code, Object.values(checks).filter(({ state }) => state !== "ok")]).toEqual([0, []]);
    expect(checks).toContainKeys([
      "config",
      "roots",
      "native ripgrep",
      "wasm ripgrep",
      "grammars",
      "cache",
      "notes",
      "Cursor",
      "handshake",
    ]);
  });

  test("gives each failure its fix", () => {
    const home = scratchDir({
      ".cursor/mcp.json": '{"mcpServers":{"project-lens":{"command":"/gone"}}}',
      ".gemini/": "",
      file: "",
    });
    const failed = (fix) => ({ state: "fail", fix: expect.stringContaining(fix) });
    expect(findings(home, { PROJECT_LENS_CACHE_DIR: join(home, "file/cache") })).toMatchObject({
      code: 2,
      roots: failed("init"),
      "native ripgrep": { state: "warn" },
      cache: failed("PROJECT_LENS_CACHE_DIR"),
      Cursor: failed("setup cursor"),
      "Gemini CLI": { state: "warn" },
      handshake: { state: "fail" },
    });
    writeFiles(home, { ".config/projects-mcp/config.json": "{" });
    expect(findings(home).config).toMatchObject(failed("init --force"));
  });
});
