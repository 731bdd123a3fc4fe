// Where each MCP client keeps its servers, and in what shape.
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { tryStat } from "../base/files.ts";
import type { Environment } from "../workspace/locations.ts";
import { type EntryFormat, type Fields, isTable, jsonFormat, tomlFormat } from "./entry-formats.ts";

/** How a client is to start the server. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface Client {
  id: string;
  name: string;
  file: string;
  isInstalled: boolean;
  format: EntryFormat;
  /** The fields of our entry. `old` is the entry so far, whose environment is kept. */
  fieldsFor(launch: Launch, old?: Fields): Fields;
  launchOf(entry: Fields): Launch;
}

type Shape = Pick<Client, "fieldsFor" | "launchOf">;

const tableOr = (value: unknown): Record<string, string> => (isTable(value) ? (value as Record<string, string>) : {});
const listOr = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);

function environmentField(key: string, { env }: Launch, old?: Fields): Fields {
  return Object.keys(env).length > 0 ? { [key]: { ...tableOr(old?.[key]), ...env } } : {};
}

function commandAndArgs(fixed: Fields = {}): Shape {
  return {
    fieldsFor: (launch, old) => ({
      ...fixed,
      command: launch.command,
      args: launch.args,
      ...environmentField("env", launch, old),
    }),
    launchOf: (entry) => ({ command: String(entry.command), args: listOr(entry.args), env: tableOr(entry.env) }),
  };
}

const OPENCODE_SHAPE: Shape = {
  fieldsFor: (launch, old) => ({
    type: "local",
    command: [launch.command, ...launch.args],
    ...environmentField("environment", launch, old),
  }),
  launchOf(entry) {
    const [command = "", ...args] = listOr(entry.command);
    return { command, args, env: tableOr(entry.environment) };
  },
};

/** OpenCode 2 nests its servers one level deeper. In version 1, `servers` could only be a server of that name. */
function openCodeServers(document: unknown): string[] {
  const servers = (document as { mcp?: { servers?: unknown } } | null | undefined)?.mcp?.servers;
  return isTable(servers) && typeof servers.type !== "string" ? ["mcp", "servers"] : ["mcp"];
}

function applicationFolder(env: Environment): string {
  if (process.platform === "win32") return env.APPDATA || join(homedir(), "AppData", "Roaming");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

/** The Microsoft Store build reads a private copy of AppData. */
function claudeDesktopFolder(env: Environment): string {
  const packages = join(env.LOCALAPPDATA ?? "", "Packages");
  const store =
    env.LOCALAPPDATA && tryStat(packages)
      ? readdirSync(packages).find((name) => name.startsWith("Claude_"))
      : undefined;
  return store ? join(packages, store, "LocalCache", "Roaming", "Claude") : join(applicationFolder(env), "Claude");
}

export function knownClients(env: Environment): Client[] {
  const home = homedir();
  const mcpServers = jsonFormat(() => ["mcpServers"]);
  const client = (
    id: string,
    name: string,
    file: string,
    rest: Partial<Client> & { program?: string; folder?: string },
  ): Client => {
    const { program, folder = dirname(file), ...overrides } = rest;
    const isOnPath = program !== undefined && Bun.which(program, { PATH: env.PATH ?? "" }) !== null;
    return {
      id,
      name,
      file,
      isInstalled: isOnPath || [file, folder].some(tryStat),
      format: mcpServers,
      ...commandAndArgs(),
      ...overrides,
    };
  };
  const stdio = commandAndArgs({ type: "stdio" });
  const openCode = join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode", "opencode.json");
  return [
    client("claude-code", "Claude Code", join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"), {
      program: "claude",
      folder: env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
      ...stdio,
    }),
    client("claude-desktop", "Claude Desktop", join(claudeDesktopFolder(env), "claude_desktop_config.json"), {}),
    client("cursor", "Cursor", join(home, ".cursor", "mcp.json"), { program: "cursor" }),
    client("codex", "Codex", join(env.CODEX_HOME || join(home, ".codex"), "config.toml"), {
      program: "codex",
      format: tomlFormat,
    }),
    client("gemini", "Gemini CLI", join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json"), {
      program: "gemini",
    }),
    client("vscode", "VS Code", join(applicationFolder(env), "Code", "User", "mcp.json"), {
      program: "code",
      format: jsonFormat(() => ["servers"]),
      ...stdio,
    }),
    client("opencode", "OpenCode", tryStat(`${openCode}c`) ? `${openCode}c` : openCode, {
      program: "opencode",
      format: jsonFormat(openCodeServers),
      ...OPENCODE_SHAPE,
    }),
  ];
}
