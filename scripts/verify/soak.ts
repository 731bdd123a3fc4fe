// Eight clients make mixed calls while files are edited and branches switched. Linux only.
// Usage: bun scripts/verify/soak.ts [--http] [--poll] [calls]
// Each client has a server of its own, or with --http all share one. --poll turns the change feed off.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { KEPT } from "../../src/files/ripgrep/standby.ts";
import { connect, LENS, median, output, residentMb, type Server, startServer } from "../bench/harness.ts";

const CLIENTS = 8;
const FILES = 40;
const { values: flags, positionals } = parseArgs({
  options: { http: { type: "boolean" }, poll: { type: "boolean" } },
  allowPositionals: true,
});
const CALLS = Number(positionals[0] ?? 20_000);
const SAMPLES = 20;
const EXIT_MS = 2000;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "lens-soak-")));
const root = join(scratch, "root");
const config = join(scratch, "config.json");
writeFileSync(config, JSON.stringify(flags.poll ? { changes: "poll" } : {}));
const env = { PATH: "", HOME: scratch, PROJECTS_MCP_CONFIG: config };

/** A repository that one client edits and all read. Each file defines one function, whose name holds its version. */
class Repository {
  readonly path: string;
  private versions: Record<string, number[]> = { main: Array(FILES).fill(0), other: Array(FILES).fill(0) };
  private branch = "main";
  private lastVersion = 0;
  isClean = true;

  constructor(readonly name: string) {
    this.path = join(root, name);
    mkdirSync(this.path, { recursive: true });
    for (let file = 0; file < FILES; file++) this.write(file);
    this.git("init", "--quiet", "--initial-branch=main");
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message=First commit");
    this.git("branch", "other");
  }

  /** What is true of a file now. Names are of one length, so many edits keep the size. */
  truthOf(file: number): { path: string; symbol: string; line: number; branch: string } {
    const version = this.versions[this.branch]?.[file] as number;
    const symbol = `${this.name}_f${file}_v${String(version).padStart(6, "0")}`;
    return { path: `m${file}.py`, symbol, line: 1 + (version % 2), branch: this.branch };
  }

  edit(file: number): void {
    (this.versions[this.branch] as number[])[file] = ++this.lastVersion;
    this.write(file);
    this.isClean = false;
  }

  switchBranch(): void {
    this.git("commit", "--quiet", "--all", "--allow-empty", "--message=Save work");
    this.branch = this.branch === "main" ? "other" : "main";
    this.git("checkout", "--quiet", this.branch);
    this.isClean = true;
  }

  private write(file: number): void {
    const { path, symbol, line } = this.truthOf(file);
    writeFileSync(
      join(this.path, path),
      `${"\n".repeat(line - 1)}def ${symbol}():\n    return 1\n\ndef use${file}():\n    return ${symbol}()\n`,
    );
  }

  private git(...args: string[]): void {
    output(["git", "-c", "user.name=Soak", "-c", "user.email=soak@example.com", "-c", "gc.auto=0", ...args], {
      cwd: this.path,
    });
  }
}

type Check = [tool: string, args: Record<string, unknown>, ...expected: string[]];

/** Calls whose answers the owner of a repository knows, some of them across the others while those change. */
function checksFor(repository: Repository, file: number): Check[] {
  const { path, symbol, line, branch } = repository.truthOf(file);
  const project = repository.name;
  return [
    ["search", { query: `def ${symbol}`, scope: "all" }, `[[${line},"def ${symbol}():"]]`],
    ["read_file", { project, relative_path: path, symbol }, `def ${symbol}():`],
    ["project_info", { name: project }, `"branch":"${branch}","is_clean":${repository.isClean}`],
    ["list_files", { project }, `"count":${FILES}`],
    ["find_symbol", { name: symbol, project }, path, `${symbol}()`],
    ["find_symbol", { name: symbol }, path, `${symbol}()`],
    ["outline", { project, relative_path: path }, symbol],
    ["trace", { symbol, project }, `return ${symbol}()`],
    ["query", { query: symbol, project }, `def ${symbol}():`],
    ["git", { project, action: "status" }, branch],
    ["git", { project, action: "blame", relative_path: path }, "Soak"],
  ];
}

const usageOf = ({ pid }: Server): { mb: number; descriptors: number } => ({
  mb: residentMb(pid),
  descriptors: readdirSync(`/proc/${pid}/fd`).length,
});
const childrenOf = (pid: number): string[] =>
  readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
  );

async function callAfresh(tool: string, args?: Record<string, unknown>): Promise<string> {
  return Bun.spawn([LENS, "call", tool, JSON.stringify(args), "--root", root], { env }).stdout.text();
}

async function clientsOfOneServer(): Promise<Server[]> {
  const child = Bun.spawn([LENS, "mcp", "--http", "--port=0", root], { env, stderr: "ignore" });
  process.on("exit", () => child.kill());
  const { value } = await child.stdout.getReader().read();
  const url = new URL(new TextDecoder().decode(value).trim());
  return Promise.all(
    repositories.map(async () => ({ ...(await connect(new StreamableHTTPClientTransport(url))), pid: child.pid })),
  );
}

const wrong: string[] = [];

async function runClient(server: Server, repository: Repository, seed: number): Promise<ReturnType<typeof usageOf>[]> {
  let draws = 0;
  const below = (bound: number): number => Bun.hash.xxHash32(`${seed} ${draws++}`) % bound;
  const samples = [];
  const calls = Math.ceil(CALLS / CLIENTS);
  for (let call = 1; call <= calls; call++) {
    const file = below(FILES);
    if (below(3) === 0) repository.edit(file);
    if (below(50) === 0) repository.switchBranch();
    const checks = checksFor(repository, file);
    const [tool, args, ...expected] = checks[below(checks.length)] as Check;
    // A new process has nothing in memory, so it relies on what the others have left in the cache.
    const reply = await (tool === "find_symbol" && below(10) === 0 ? callAfresh : server.call)(tool, args).catch(
      (error) => `failed: ${String(error).replaceAll(repository.name, "")}`,
    );
    if (!expected.every((text) => reply.includes(text)))
      wrong.push(`${tool} ${JSON.stringify(args)} -> ${reply.slice(0, 300)}`);
    if (call % Math.ceil(calls / SAMPLES) === 0) samples.push(usageOf(server));
  }
  return samples;
}

const repositories = Array.from({ length: CLIENTS }, (_, index) => new Repository(`repo${index}`));
const servers = await (flags.http
  ? clientsOfOneServer()
  : Promise.all(repositories.map(() => startServer([LENS, "mcp", root], env))));
const histories = await Promise.all(
  servers.map((server, index) => runClient(server, repositories[index] as Repository, index)),
);
const pids = [...new Set(servers.map(({ pid }) => pid))];
await Bun.sleep(EXIT_MS);
const children = pids.map(childrenOf);
const mostChildren = Math.max(...children.map(({ length }) => length));
await Promise.all(servers.map((server) => server.close()));
if (flags.http) for (const pid of pids) process.kill(pid);
await Bun.sleep(EXIT_MS);
// A process that has ended, and that nothing has reaped yet, has no executable.
const orphans = children.flat().filter((pid) => existsSync(`/proc/${pid}/exe`)).length;
rmSync(scratch, { recursive: true });

// The first quarter is left out: grammars, workers and the JIT are still warming up.
const quarter = (index: number, field: "mb" | "descriptors"): number =>
  median(
    histories.flatMap((samples) =>
      samples.slice((index * SAMPLES) / 4, ((index + 1) * SAMPLES) / 4).map((sample) => sample[field]),
    ),
  );
const trend = (field: "mb" | "descriptors"): string =>
  [0, 1, 2, 3].map((index) => Math.round(quarter(index, field))).join(", ");
const results: [string, boolean][] = [
  [`${wrong.length} wrong or stale answers in ${CALLS} calls`, wrong.length === 0],
  [`at most ${mostChildren} children of an idle server, which keeps ${KEPT} ripgreps ready`, mostChildren <= KEPT],
  [`${orphans} children outlived their server`, orphans === 0],
  [`descriptors by quarter: ${trend("descriptors")}`, quarter(3, "descriptors") <= quarter(1, "descriptors") + 4],
  [`MB resident by quarter: ${trend("mb")}`, quarter(3, "mb") <= quarter(1, "mb") * 1.15],
];
for (const line of wrong.slice(0, 10)) console.log(line);
for (const [text, ok] of results) console.log(`${ok ? "pass" : "FAIL"}  ${text}`);
process.exit(results.every(([, ok]) => ok) ? 0 : 1);
