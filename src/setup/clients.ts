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

export interface ConfigFile {
  file: string;
  format: EntryFormat;
}

export interface Client extends ConfigFile {
  id: string;
  name: string;
  isInstalled: boolean;
  /** Files that the client reads besides `file`. An entry that is in one is kept up to date there. */
  otherFiles: ConfigFile[];
  /** The user's own instructions, which the client gives its model in every project. */
  instructionsFile?: string;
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

/**
 * The Microsoft Store build reads its private copy of a file if there is one, and else the file in AppData. Making a
 * private copy would hide that file, with the user's other servers.
 */
function claudeDesktopFile(env: Environment): string {
  const usual = join(applicationFolder(env), "Claude", "claude_desktop_config.json");
  const packages = join(env.LOCALAPPDATA ?? "", "Packages");
  const names = env.LOCALAPPDATA && tryStat(packages) ? readdirSync(packages) : [];
  const store = names.find((name) => name.startsWith("Claude_"));
  if (!store) return usual;
  const own = join(packages, store, "LocalCache", "Roaming", "Claude", "claude_desktop_config.json");
  return !tryStat(own) && tryStat(usual) ? usual : own;
}

export function knownClients(env: Environment): Client[] {
  const home = homedir();
  const mcpServers = jsonFormat(() => ["mcpServers"]);
  const client = (
    id: string,
    name: string,
    file: string,
    rest: Partial<Client> & { program?: string; folders?: string[] },
  ): Client => {
    const { program, folders = [dirname(file)], ...overrides } = rest;
    const isOnPath = program !== undefined && Bun.which(program, { PATH: env.PATH ?? "" }) !== null;
    return {
      id,
      name,
      file,
      isInstalled: isOnPath || [file, ...folders].some(tryStat),
      format: mcpServers,
      otherFiles: [],
      ...commandAndArgs(),
      ...overrides,
    };
  };
  const stdio = commandAndArgs({ type: "stdio" });
  const claude = env.CLAUDE_CONFIG_DIR || join(home, ".claude");
  const codex = env.CODEX_HOME || join(home, ".codex");
  const gemini = join(env.GEMINI_CLI_HOME || home, ".gemini");
  const copilot = env.COPILOT_HOME || join(home, ".copilot");
  const vsCode = join(applicationFolder(env), "Code", "User");
  const openCode = join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode", "opencode.json");
  const openCodeFiles = tryStat(`${openCode}c`) ? [`${openCode}c`, openCode] : [openCode];
  const openCodeFormat = jsonFormat(openCodeServers);
  return [
    client("claude-code", "Claude Code", join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"), {
      program: "claude",
      folders: [claude],
      instructionsFile: join(claude, "CLAUDE.md"),
      ...stdio,
    }),
    client("claude-desktop", "Claude Desktop", claudeDesktopFile(env), {}),
    client("cursor", "Cursor", join(home, ".cursor", "mcp.json"), { program: "cursor" }),
    client("codex", "Codex", join(codex, "config.toml"), {
      program: "codex",
      format: tomlFormat,
      // Codex reads the first of these that is not empty.
      instructionsFile: join(
        codex,
        tryStat(join(codex, "AGENTS.override.md"))?.size ? "AGENTS.override.md" : "AGENTS.md",
      ),
    }),
    client("gemini", "Gemini CLI", join(gemini, "settings.json"), {
      program: "gemini",
      instructionsFile: join(gemini, "GEMINI.md"),
    }),
    client("vscode", "VS Code", join(copilot, "mcp-config.json"), {
      program: "code",
      folders: [vsCode, copilot],
      otherFiles: [{ file: join(vsCode, "mcp.json"), format: jsonFormat(() => ["servers"]) }],
      ...stdio,
    }),
    client("opencode", "OpenCode", openCodeFiles[0] as string, {
      program: "opencode",
      format: openCodeFormat,
      otherFiles: openCodeFiles.slice(1).map((file) => ({ file, format: openCodeFormat })),
      ...OPENCODE_SHAPE,
    }),
  ];
}
