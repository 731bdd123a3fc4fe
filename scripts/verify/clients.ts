// Runs `setup` for real clients in a scratch home, as far as their own `mcp list`; then has the MCP Inspector call every tool.
// Usage: bun scripts/verify/clients.ts <folder where these npm packages are installed>
//   @openai/codex @google/gemini-cli opencode-ai @modelcontextprotocol/inspector
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { LENS } from "../bench/harness.ts";
import { commitEverything } from "../bench/workspaces.ts";

const peers = process.argv[2];
if (!peers) throw new Error("Name the folder where the clients are installed.");
const home = mkdtempSync(join(tmpdir(), "lens-clients-"));
const root = join(home, "code");

const FILES = {
  "code/shop/app/a.py": "def greet():\n    pass\n\ngreet()\n",
  ".codex/config.toml": "check_for_update_on_startup = false\n\n[analytics]\nenabled = false\n",
  ".gemini/settings.json": JSON.stringify({
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
    security: { folderTrust: { enabled: false } },
  }),
  ".config/opencode/opencode.json": JSON.stringify({ autoupdate: false, share: "disabled" }),
  ".config/projects-mcp/config.json": JSON.stringify({ roots: [root], allow_writes: true }),
};
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), text);
}
commitEverything(join(root, "shop/app"));

const env = {
  HOME: home,
  PATH: `${resolve(peers, "node_modules/.bin")}:${process.env.PATH}`,
  DO_NOT_TRACK: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
};
let failed = 0;

function check(name: string, command: string[], expected: RegExp): string {
  const { stdout, stderr, success } = Bun.spawnSync(command, { cwd: home, env, stdin: "ignore", timeout: 120_000 });
  const said = Bun.stripANSI(`${stdout}${stderr}`);
  const ok = success && expected.test(said) && !said.includes('"isError": true');
  if (!ok) failed++;
  console.log(ok ? `pass  ${name}` : `FAIL  ${name}\n${said.slice(0, 600)}`);
  return stdout.toString();
}

check("setup", [LENS, "setup", "codex", "gemini", "opencode", "--yes"], /Done.*Done.*Done/s);
check("Codex lists it", ["codex", "mcp", "list"], /project-lens.*enabled/);
check("Gemini CLI connects", ["gemini", "mcp", "list"], /project-lens.*\bConnected/);
check("OpenCode connects", ["opencode", "mcp", "list"], /project-lens.*\bconnected/);

/** A value for each required parameter, and for the optional ones that a tool needs one of. */
const VALUES: Record<string, string> = {
  project: "app",
  relative_path: "a.py",
  query: "greet",
  name: "app",
  symbol: "greet",
  task: "greet",
  content: "x",
  group: "shop",
  kind: "memory",
  action: "log",
};
const EXTRA: Record<string, string[]> = {
  search: ["project=app"],
  deps: ["project=app", "relative_path=a.py"],
  save_note: ["content=x"],
};
const inspector = ["mcp-inspector", "--cli", LENS, "mcp", "--method"];
const { tools } = JSON.parse(check("Inspector lists the tools", [...inspector, "tools/list"], /find_project/));
for (const { name, inputSchema } of tools) {
  const required = (inputSchema.required ?? []).map(
    (key: string) => `${key}=${name === "scaffold_project" && key === "name" ? "fresh" : VALUES[key]}`,
  );
  const args = [...required, ...(EXTRA[name] ?? [])].flatMap((pair) => ["--tool-arg", pair]);
  check(`Inspector calls ${name}`, [...inspector, "tools/call", "--tool-name", name, ...args], /"type": "text"/);
}
rmSync(home, { recursive: true, force: true });
process.exit(failed > 0 ? 1 : 0);
