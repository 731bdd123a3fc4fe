// Runs a release's builds that this machine can emulate, on Linux x64.
// Usage: bun scripts/verify/builds.ts <release folder> [--musl-libs <folder>] [target...]
// Needs qemu-user, libc6-arm64-cross, musl and Wine 10. The musl build also needs a libstdc++ and libgcc_s made for musl.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { unzipSync } from "fflate";
import { output } from "../bench/harness.ts";
import { commitEverything } from "../bench/workspaces.ts";

const { values, positionals } = parseArgs({ options: { "musl-libs": { type: "string" } }, allowPositionals: true });
const [release, ...only] = positionals;
if (!release) throw new Error("Name the folder that scripts/release wrote.");

const RUNNERS: Record<string, string[]> = {
  // A CPU from before AVX2.
  "linux-x64": ["qemu-x86_64", "-cpu", "IvyBridge"],
  "linux-arm64": ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
  "linux-x64-musl": ["env", `LD_LIBRARY_PATH=${values["musl-libs"] ?? ""}`],
  "windows-x64": ["wine"],
};

const scratch = mkdtempSync(join(tmpdir(), "lens-builds-"));
const project = join(scratch, "code/app");
mkdirSync(join(project, "src"), { recursive: true });
writeFileSync(join(project, "src/a.py"), "def greet():\n    pass\n");
writeFileSync(join(project, "src/b.py"), "from a import greet\n\ngreet()\n");
commitEverything(project);

const initialize = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "verify", version: "0" } };
const STEPS: { name: string; args: string[]; expected: string; env?: Record<string, string>; stdin?: string }[] = [
  { name: "find", args: ["find", "app"], expected: "app\t(root)" },
  { name: "git state", args: ["projects", "--include=branch,is_clean"], expected: "main\ttrue" },
  { name: "search", args: ["search", "greet"], expected: "a.py:1:def greet():" },
  { name: "wasm search", args: ["search", "greet"], expected: "a.py:1:def greet():", env: { PROJECT_LENS_RG: "wasm" } },
  { name: "outline", args: ["outline", "app", "src/a.py"], expected: "greet" },
  { name: "symbol", args: ["symbol", "gret"], expected: "a.py:1:def greet()" },
  { name: "query", args: ["query", "how to greet someone"], expected: "def greet():" },
  { name: "trace", args: ["trace", "greet"], expected: "b.py:3:" },
  { name: "impact", args: ["impact", "app", "src/a.py"], expected: "b.py" },
  { name: "read", args: ["read", "app", "src/b.py"], expected: "import greet" },
  { name: "index", args: ["index", "--rebuild"], expected: "app" },
  { name: "overview", args: ["insight", "app"], expected: "Python" },
  { name: "save a note", args: ["notes", "save", "app", "memory", "Style", "Tabs only"], expected: "" },
  { name: "read a note", args: ["call", "notes", '{"project":"app","name":"Style"}'], expected: "Tabs only" },
  { name: "git blame", args: ["git", "app", "blame", "--relative-path=src/a.py"], expected: "Bench" },
  { name: "git log", args: ["git", "app", "log"], expected: "First commit" },
  {
    name: "mcp",
    args: ["mcp"],
    expected: '"serverInfo"',
    stdin: `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: initialize })}\n`,
  },
];

function unpack(target: string): string {
  const archive = join(
    release as string,
    readdirSync(release as string).find((name) => new RegExp(`${target}\\.(tar|zip)`).test(name)) ?? target,
  );
  const folder = mkdtempSync(join(scratch, target));
  if (archive.endsWith(".zip"))
    writeFileSync(join(folder, "project-lens.exe"), unzipSync(readFileSync(archive))["project-lens.exe"] as Uint8Array);
  else output(["tar", "-xzf", archive, "-C", folder]);
  return join(folder, archive.endsWith(".zip") ? "project-lens.exe" : "project-lens");
}

let failed = 0;
for (const [target, runner] of Object.entries(RUNNERS).filter(([name]) => only.length === 0 || only.includes(name))) {
  const executable = unpack(target);
  for (const { name, args, expected, env, stdin = "" } of STEPS) {
    const { stdout, stderr, success } = Bun.spawnSync([...runner, executable, ...args, "--root", "code"], {
      cwd: scratch,
      env: { PATH: process.env.PATH, HOME: scratch, WINEPREFIX: process.env.WINEPREFIX, WINEDEBUG: "-all", ...env },
      stdin: Buffer.from(stdin),
      timeout: 120_000,
    });
    const ok = success && stdout.toString().includes(expected);
    if (!ok) failed++;
    console.log(`${ok ? "pass" : "FAIL"}  ${target}  ${name}  ${`${ok ? "" : stdout}${stderr}`.trim().slice(0, 300)}`);
  }
}
rmSync(scratch, { recursive: true, force: true });
process.exit(failed > 0 ? 1 : 0);
