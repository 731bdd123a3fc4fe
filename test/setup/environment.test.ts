import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";

const root = makeWorkspace({ app: {} });
const setup = (HOME, args, env) => lens(["setup", "--yes", "--root", root, ...args], { env: { HOME, ...env } });
const read = (home, file) => readFileSync(join(home, file), "utf8");
const OURS = { mcpServers: { "project-lens": { command: "old" } } };

describe("instructions", () => {
  const FILES = { ".claude/CLAUDE.md": "# Mine\r\nBe brief.", ".codex/AGENTS.md": "Mine.\n", ".gemini/GEMINI.md": "" };

  test("four lines are added once, and removed without a trace", () => {
    const home = scratchDir(FILES);
    const texts = () => Object.keys(FILES).map((file) => read(home, file));
    expect(setup(home, ["--instructions", "--dry-run"]).stdout).toContain("+- project-lens: ");
    expect(texts()).toEqual(Object.values(FILES));
    for (const _ of [1, 2]) expect(setup(home, ["--instructions"]).code).toBe(0);
    expect(texts().map((text) => text.match(/^- project-lens: /gm).length)).toEqual([4, 4, 4]);
    expect(texts()[0]).not.toMatch(/[^\r]\n/);
    setup(home, ["--instructions", "--remove"]);
    expect(texts()).toEqual(Object.values(FILES));
    expect(read(home, ".claude.json")).toContain("--lean");
    setup(home, ["--instructions"]);
    setup(home, ["--remove"]);
    expect([...texts(), read(home, ".claude.json").includes("--lean")]).toEqual([...Object.values(FILES), false]);
  });
});

describe("the file in use is the one edited", () => {
  const STORE = "Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json";
  const USUAL = ".config/Claude/claude_desktop_config.json";

  test.each([
    [{ [USUAL]: "{}" }, USUAL],
    [{ [USUAL]: "{}", [STORE]: "{}" }, STORE],
    [{}, STORE],
  ])("Claude Desktop from the Store, with %j", (files, edited) => {
    const home = scratchDir({ "Packages/Claude_abc/": "", ...files });
    setup(home, ["claude-desktop"], { LOCALAPPDATA: home });
    const has = (file) => existsSync(join(home, file)) && read(home, file).includes("project-lens");
    expect([USUAL, STORE].filter(has)).toEqual([edited]);
  });

  test("VS Code: COPILOT_HOME, unless its older file has our entry", () => {
    const home = scratchDir();
    setup(home, ["vscode"], { COPILOT_HOME: join(home, "co") });
    expect(JSON.parse(read(home, "co/mcp-config.json")).mcpServers).toContainKey("project-lens");
    const older = scratchDir({ ".config/Code/User/mcp.json": JSON.stringify({ servers: OURS.mcpServers }) });
    setup(older, ["vscode"]);
    expect([read(older, ".config/Code/User/mcp.json").includes("--lean"), existsSync(join(older, ".copilot"))]).toEqual(
      [true, false],
    );
  });

  test("OpenCode: removal reaches opencode.json beside a .jsonc", () => {
    const file = ".config/opencode/opencode.json";
    const home = scratchDir({ [file]: JSON.stringify({ mcp: OURS.mcpServers }), [`${file}c`]: "{}" });
    setup(home, ["opencode", "--remove"]);
    expect(JSON.parse(read(home, file))).toEqual({ mcp: {} });
  });
});

test("the entry gets the shell's switches and config folder; a key is named, not copied, and doctor misses it", () => {
  const home = scratchDir({ ".cursor/": "" });
  const kept = { PROJECT_LENS_ALLOW_WRITES: "0", XDG_CONFIG_HOME: join(home, "moved") };
  const env = { ...kept, PROJECT_LENS_EMBEDDINGS_KEY: "hush" };
  expect(setup(home, [], env).stderr).toContain("PROJECT_LENS_EMBEDDINGS_KEY");
  expect(JSON.parse(read(home, ".cursor/mcp.json")).mcpServers["project-lens"].env).toMatchObject(kept);
  expect(read(home, ".cursor/mcp.json")).not.toContain("hush");
  const { checks } = JSON.parse(lens(["doctor", "--json", "--root", root], { env: { HOME: home, ...env } }).stdout);
  expect(checks.find(({ check }) => check === "Cursor")).toMatchObject({
    state: "warn",
    detail: expect.stringContaining("PROJECT_LENS_EMBEDDINGS_KEY"),
  });
});
