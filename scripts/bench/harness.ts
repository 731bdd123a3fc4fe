// What every suite shares. A suite exports `run(bench: Bench)`.
import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const checkout = resolve(import.meta.dir, "../..");

/** The executable under test: the checkout's build, unless `LENS_EXECUTABLE` names another. */
export const LENS = resolve(process.env.LENS_EXECUTABLE ?? join(checkout, "dist/project-lens"));
/** The same ripgrep that the executable packs. */
export const RG = join(checkout, `node_modules/@vscode/ripgrep-universal/bin/${process.platform}-${process.arch}/rg`);

export interface Folders {
  /** Checkouts of real repositories. Never written to. */
  corpus: string;
  /** Where peers are installed, and kept between runs. */
  peers: string;
  labels?: string;
  scratch: string;
}

export interface Server {
  client: Client;
  pid: number;
  /** A reply's text; a failure throws. */
  call(tool: string, args?: Record<string, unknown>): Promise<string>;
  close(): Promise<void>;
}

export interface Figure {
  measure: string;
  unit: string;
  ours: number;
  peer?: [name: string, value: number];
  target?: [text: string, met: boolean];
  /** The row measures a peer and not the executable, so `--baseline` leaves it out. */
  isPeerAlone?: boolean;
}

export function shown(value: number, unit: string): string {
  return `${value >= 100 ? Math.round(value).toLocaleString("en-US") : Number(value.toPrecision(3))} ${unit}`;
}

export class Bench {
  missed = 0;
  readonly figures: Figure[] = [];

  constructor(readonly folders: Folders) {}

  newFolder(): string {
    return mkdtempSync(join(this.folders.scratch, "d"));
  }

  /** An environment with no config, an empty cache and nothing on PATH. */
  freshEnvironment(): Record<string, string> {
    return { PATH: "", HOME: this.newFolder() };
  }

  /** The same, with waits so long that an answer never depends on how busy the machine is. */
  patientEnvironment(config: object = {}): Record<string, string> {
    const file = join(this.newFolder(), "config.json");
    writeFileSync(file, JSON.stringify({ limits: { call_ms: 600_000, index_wait_ms: 600_000 }, ...config }));
    return { ...this.freshEnvironment(), PROJECTS_MCP_CONFIG: file };
  }

  startLens(root: string, env: Record<string, string> = this.freshEnvironment()): Promise<Server> {
    return startServer([LENS, "mcp", root], env);
  }

  /** Installs an npm package among the peers, unless it is there, and returns its folder. */
  npmPeer(name: string, version: string): string {
    const { peers } = this.folders;
    const folder = join(peers, "node_modules", name);
    if (!existsSync(folder)) {
      mkdirSync(peers, { recursive: true });
      if (!existsSync(join(peers, "package.json"))) writeFileSync(join(peers, "package.json"), "{}");
      output(["npm", "install", "--no-audit", "--no-fund", `${name}@${version}`], { cwd: peers });
    }
    return folder;
  }

  /** Prints a row of the results table. A missed target makes the run exit 1. */
  report(figure: Figure): void {
    const { measure, unit, ours, peer, target } = figure;
    this.figures.push(figure);
    if (target && !target[1]) this.missed++;
    const beside = peer ? [`${peer[0]}: ${shown(peer[1], unit)}`, shownRatio(ours / peer[1])] : ["", ""];
    console.log(
      `| ${[measure, shown(ours, unit), ...beside, target?.[0] ?? "", target ? (target[1] ? "met" : "MISSED") : ""].join(" | ")} |`,
    );
  }
}

/** Two decimals could not tell 70 times faster from 200. */
const shownRatio = (ratio: number): string => (ratio < 0.1 ? ratio.toPrecision(2) : ratio.toFixed(2));

export async function startServer(
  [command, ...args]: string[],
  env: Record<string, string>,
  cwd?: string,
): Promise<Server> {
  const transport = new StdioClientTransport({ command: command as string, args, env, cwd, stderr: "ignore" });
  return { ...(await connect(transport)), pid: transport.pid as number };
}

export async function connect(transport: Parameters<Client["connect"]>[0]): Promise<Omit<Server, "pid">> {
  const client = new Client({ name: "bench", version: "0" });
  await client.connect(transport);
  return {
    client,
    async call(name, args = {}) {
      const result = await client.callTool({ name, arguments: args });
      const text = (result.content as { text: string }[]).map((block) => block.text).join("\n");
      if (result.isError) throw new Error(`${name}: ${text}`);
      return text;
    },
    close: () => client.close(),
  };
}

/** A command's stdout. Exit code 1 is grep's "nothing found"; anything higher throws. */
export function output(command: string[], options: { cwd?: string; env?: Record<string, string> } = {}): string {
  const result = Bun.spawnSync(command, { ...options, stdin: "ignore" });
  if (result.exitCode > 1 || result.signalCode) throw new Error(`${command.join(" ")}: ${result.stderr}`);
  return result.stdout.toString();
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

/** The median milliseconds of each contender, taking turns so that noise falls on all alike, after one warm-up. */
export async function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => unknown>,
  pauseMs = 0,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(contenders).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { run, times } of entries) {
      if (pauseMs > 0) await Bun.sleep(pauseMs);
      const started = performance.now();
      await run();
      if (round > 0) times.push(performance.now() - started);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export function tokensOf(text: string): number {
  return countTokens(text, { disallowedSpecial: new Set() });
}

/** A Linux process's resident memory in MB: now, or at its peak. */
export function residentMb(pid: number, when: "now" | "peak" = "now"): number {
  const field = when === "now" ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/;
  return Number(field.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** The inotify watches that a Linux process holds. */
export function watchesOf(pid: number): number {
  const infos = output(["sh", "-c", `cat /proc/${pid}/fdinfo/*`]);
  return infos.match(/^inotify wd/gm)?.length ?? 0;
}

export function megabytesIn(folder: string): number {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.reduce((sum, path) => sum + lstatSync(join(folder, path)).size, 0) / 2 ** 20;
}
