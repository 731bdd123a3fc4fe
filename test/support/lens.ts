// Drives the compiled executable as users have it: away from the checkout, with nothing on PATH.
import { constants, copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { Client as ModernClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { scratchDir, scratchRoot } from "./scratch.ts";

export const ERAS = ["2025", "2026-07-28"];

const sharedCache = scratchDir();

export function executable() {
  const name = process.platform === "win32" ? "project-lens.exe" : "project-lens";
  const copy = join(scratchRoot, name);
  if (!existsSync(copy)) copyFileSync(join(import.meta.dir, "../../dist", name), copy, constants.COPYFILE_FICLONE);
  return copy;
}

/** An empty home and PATH. `config` becomes the user's config file. */
export function environment({ env = {}, config } = {}) {
  const file = typeof config === "string" || config instanceof Uint8Array ? config : JSON.stringify(config);
  const home = scratchDir(config === undefined ? {} : { ".config/projects-mcp/config.json": file });
  return { PATH: "", HOME: home, GIT_CONFIG_NOSYSTEM: "1", PROJECT_LENS_CACHE_DIR: sharedCache, ...env };
}

/** Runs a command line to its end. */
export function lens(args, { cwd = scratchRoot, stdin = "", under = [], ...options } = {}) {
  const result = Bun.spawnSync([...under, executable(), ...args], {
    cwd,
    env: environment(options),
    stdin: Buffer.from(stdin),
    timeout: 50_000,
  });
  return { code: result.exitCode, stdout: result.stdout.toString(), stderr: result.stderr.toString() };
}

/** A real SDK client that speaks only this one of `ERAS`. */
export function clientOf(era) {
  const identity = { name: "test", version: "0" };
  return era === "2025"
    ? new LegacyClient(identity)
    : new ModernClient(identity, { versionNegotiation: { mode: { pin: era } } });
}

/** Starts `project-lens mcp` under a real SDK client. Hold it with `await using`, or `close` it. */
export async function connect(roots, { era = "2025", args = [], cwd = scratchRoot, under = [], ...options } = {}) {
  const [command, ...words] = [...under, executable(), "mcp", ...[roots].flat(), ...args];
  const launch = {
    command,
    args: words,
    env: environment(options),
    cwd,
    stderr: "ignore",
  };
  const [client, transport] = [clientOf(era), new (era === "2025" ? LegacyTransport : ModernTransport)(launch)];
  await client.connect(transport);
  return { ...toolCaller(client), pid: transport.pid };
}

/** Shorthand for calling tools through a connected client. */
export function toolCaller(client) {
  const reply = async (name, args, shouldFail) => {
    const result = await client.callTool({ name, arguments: args });
    const { text } = result.content[0];
    if (Boolean(result.isError) !== shouldFail)
      throw new Error(`${name} ${shouldFail ? "did not fail" : "failed"}: ${text}`);
    return text;
  };
  return {
    client,
    /** The reply's text. */
    text: (name, args) => reply(name, args, false),
    /** The reply, for a tool that answers in JSON. */
    json: async (name, args) => JSON.parse(await reply(name, args, false)),
    /** The message of a call that must fail. */
    error: (name, args) => reply(name, args, true),
    close: () => client.close(),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** A tool's data, through `project-lens call`. */
export function call(root, tool, args = {}, options = {}) {
  const { code, stdout, stderr } = lens(["call", tool, JSON.stringify(args), "--root", root], options);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
