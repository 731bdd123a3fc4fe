// Runs the MCP conformance scenarios that apply to our capabilities against `mcp --http` on loopback.
// Usage: bun scripts/verify/conformance.ts <folder where @modelcontextprotocol/conformance is installed>
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { LENS } from "../bench/harness.ts";

// The others need a capability that we do not declare, or fixture tools and resources with fixed names.
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "tools-call-simple-text",
  "tools-call-error",
  "resources-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

const peers = process.argv[2];
if (!peers) throw new Error("Name the folder where @modelcontextprotocol/conformance is installed.");
const home = mkdtempSync(join(tmpdir(), "lens-conformance-"));
const server = Bun.spawn([LENS, "mcp", home, "--http", "--port=0"], { env: { HOME: home } });
const url = Buffer.from((await server.stdout.getReader().read()).value ?? [])
  .toString()
  .trim();
const runner = [process.execPath, resolve(peers, "node_modules/.bin/conformance"), "server", "--url", url];

let failed = 0;
for (const scenario of SCENARIOS) {
  const { success, stdout } = Bun.spawnSync([...runner, "--scenario", scenario], { cwd: home, timeout: 60_000 });
  console.log(`${success ? "pass" : "FAIL"}  ${scenario}  ${/Passed: .*/.exec(Bun.stripANSI(stdout.toString()))?.[0]}`);
  if (!success) failed++;
}
server.kill();
rmSync(home, { recursive: true });
console.log(`${SCENARIOS.length - failed} passed, ${failed} failed`);
process.exit(failed > 0 ? 1 : 0);
