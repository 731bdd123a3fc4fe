// One build with a home of its own, and the three ways to call its tools.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Server, startServer } from "../../bench/harness.ts";
import type { Reply } from "./compare.ts";

export type Call = [tool: string, args: Record<string, unknown>];
export type Ask = (call: Call) => Promise<Reply>;

/** Long enough that no reply is cut short on a busy machine. */
const PATIENT_LIMITS = { call_ms: 600_000, index_wait_ms: 600_000, parse_ms: 600_000, idle_ms: 600_000 };

export class Lens {
  readonly home: string;
  readonly configFile: string;
  readonly dataFolder: string;
  private readonly env: Record<string, string>;

  /** Whatever serves this build is stopped when `cleanup` is disposed of. */
  constructor(
    private readonly executable: string,
    scratch: string,
    private readonly cleanup: AsyncDisposableStack,
  ) {
    this.home = mkdtempSync(join(scratch, "home-"));
    this.configFile = join(this.home, ".config/projects-mcp/config.json");
    this.dataFolder = join(this.home, "data");
    this.env = {
      PATH: "",
      HOME: this.home,
      PROJECT_LENS_DATA_DIR: this.dataFolder,
      PROJECT_LENS_CACHE_DIR: join(this.home, "cache"),
    };
    mkdirSync(dirname(this.configFile), { recursive: true });
  }

  configure(config: Record<string, unknown>): void {
    writeFileSync(this.configFile, JSON.stringify({ limits: PATIENT_LIMITS, ...config }));
  }

  /** Runs a command line. Its data is the exit code and both streams; exit code 2 and above is an error. */
  async command(args: string[], env: Record<string, string> = {}): Promise<Reply> {
    const child = Bun.spawn([this.executable, ...args], {
      env: { ...this.env, ...env },
      cwd: this.home,
      stderr: "pipe",
    });
    const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return code > 1 ? { error: `${code}: ${stderr}` } : { data: { code, stdout: parsed(stdout), stderr } };
  }

  /** The stdout of a command line that must work. */
  async output(args: string[]): Promise<string> {
    return dataOf<{ stdout: string }>(await this.command(args)).stdout;
  }

  /** Calls a tool in a new process, with an empty cache. */
  readonly cold: Ask = ([tool, args]) =>
    this.command(["call", tool, JSON.stringify(args)], { PROJECT_LENS_CACHE_DIR: mkdtempSync(join(this.home, "c")) });

  /** Starts the explorer, whose API gives the data of every tool that reads, from one long-lived process. */
  async overHttp(): Promise<Ask> {
    const server = Bun.spawn([this.executable, "serve", "--port", "0"], { env: this.env, cwd: this.home });
    this.cleanup.defer(async () => {
      server.kill();
      await server.exited;
    });
    const { value } = await server.stdout.getReader().read();
    const { origin } = new URL(new TextDecoder().decode(value).trim());
    const headers = { Authorization: `Bearer ${readFileSync(join(this.dataFolder, "explorer-token"), "utf8").trim()}` };
    return async ([tool, args]) => {
      const response = await fetch(`${origin}/api/${tool}`, { method: "POST", headers, body: JSON.stringify(args) });
      return response.ok ? { data: await response.json() } : { error: `${response.status}: ${await response.text()}` };
    };
  }

  async startMcp(): Promise<Server> {
    const server = await startServer([this.executable, "mcp"], this.env, this.home);
    this.cleanup.defer(server.close);
    return server;
  }

  /** For the tools whose MCP text is binding: those of the toolset `workspace`. */
  async overMcp(): Promise<Ask> {
    const server = await this.startMcp();
    return (call) =>
      server.call(...call).then(
        (text) => ({ data: parsed(text) }),
        (error: Error) => ({ error: error.message }),
      );
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function dataOf<Data>(reply: Reply): Data {
  if ("error" in reply) throw new Error(reply.error);
  return reply.data as Data;
}
