// The same calls on 100 repositories and on 1,000, each of 200 files of real code.
import { rmSync } from "node:fs";
import { DEFAULT_LIMITS } from "../../../src/base/limits.ts";
import { type Bench, LENS, median, output, RG, race, residentMb, type Server } from "../harness.ts";
import { replicatedWorkspace } from "../workspaces.ts";

const SIZES = [100, 1000] as const;
const GROWTH = SIZES[1] / SIZES[0];
/** Noise allowed on top of growth in step with the work. */
const SLACK = 1.25;
const MAX_MB = 500;
const ROUNDS = 11;

/** A workspace of one size, and the home that holds its cache. */
interface Site {
  size: number;
  root: string;
  env: Record<string, string>;
}

type Ask = (tool: string, args: Record<string, unknown>, expected: string) => Promise<string>;

const FIND_SYMBOL = "`find_symbol`";
const PEER = "`rg -w`";

const CALLS: Record<string, (ask: Ask, site: Site, server: Server) => unknown> = {
  async Sweep(ask) {
    let cursor: string | undefined;
    do {
      const page = await ask("list_projects", { include: ["branch", "is_clean"], cursor }, '"main",true');
      cursor = JSON.parse(page).next_cursor;
    } while (cursor);
  },
  "`search`": (ask) => ask("search", { query: "start_service_42\\b", scope: "all" }, "entry.py"),
  [FIND_SYMBOL]: (ask) => ask("find_symbol", { name: "start_service_42" }, "entry.py"),
  [PEER]: (_, { root }, server) => whileStopped(server, [RG, "--no-config", "-w", "start_service_42", root]),
  "`query`": (ask) => ask("query", { query: "how are request headers parsed" }, "service-"),
};

/** Costlier calls, made once each. They count toward the slowest call and peak memory. */
const OTHER_CALLS: Parameters<Ask>[] = [
  ["find_symbol", { name: "new" }, "service-"],
  ["find_symbol", { name: "strat_service_42" }, "entry.py"],
  ["query", { query: "start_service_42" }, "entry.py"],
  ["trace", { symbol: "start_service_42" }, "No caller was found"],
  ["status", {}, "service-"],
];

export async function run(bench: Bench): Promise<void> {
  const sites = SIZES.map((size) => ({ size, root: bench.newFolder(), env: bench.freshEnvironment() }));
  const [small, large] = sites as [Site, Site];
  for (const { root, size } of sites) replicatedWorkspace(root, bench.folders.corpus, size);
  output(["sync"]);
  for (const site of sites) await handshake(bench, site);

  // One after the other, since with no index a server works on between calls.
  const cold = [...(await timeCalls(bench, [small], "no index")), ...(await timeCalls(bench, [large], "no index"))];
  reportGrowth(bench, cold, "no index");
  timeIndex(bench, small, large);
  reportGrowth(bench, await timeCalls(bench, sites, "indexed"), "indexed");
  for (const { root } of sites) rmSync(root, { recursive: true });
}

/** Against an empty root, taking turns: times taken minutes apart differ by more than any growth would. */
async function handshake(bench: Bench, { root, size }: Site): Promise<void> {
  const [env, nothing] = [bench.freshEnvironment(), bench.newFolder()];
  const times: Record<string, number[]> = { [root]: [], [nothing]: [] };
  for (let round = 0; round < 41; round++) {
    for (const [folder, taken] of Object.entries(times)) {
      const started = performance.now();
      const server = await bench.startLens(folder, env);
      await server.client.listTools();
      taken.push(performance.now() - started);
      await server.close();
    }
  }
  const [ours = 0, empty = 0] = Object.values(times).map(median);
  bench.report({
    measure: `Spawn to tool list, ${size} repositories`,
    unit: "ms",
    ours,
    peer: ["an empty root", empty],
    target: ["≤ 1, with 10% for noise", ours <= empty * 1.1],
  });
}

/** Background indexing would take the cores from the peer, and flatter us. */
function whileStopped({ pid }: Server, command: string[]): void {
  process.kill(pid, "SIGSTOP");
  try {
    output(command);
  } finally {
    process.kill(pid, "SIGCONT");
  }
}

/** For each site, the median of each of `CALLS`. The sites take turns. */
async function timeCalls(bench: Bench, sites: Site[], state: string): Promise<Record<string, number>[]> {
  const callers = await Promise.all(
    sites.map(async (site) => new Caller(site, await bench.startLens(site.root, site.env))),
  );
  const contenders = Object.entries(CALLS).flatMap(([name, call]) =>
    callers.map(({ ask, site, server }) => [`${site.size} ${name}`, () => call(ask, site, server)]),
  );
  const medians = await race<string>(ROUNDS, Object.fromEntries(contenders));
  const bySite: Record<string, number>[] = [];
  for (const caller of callers) {
    const { size } = caller.site;
    const own = Object.fromEntries(Object.keys(CALLS).map((name) => [name, medians[`${size} ${name}`] as number]));
    const [label, symbol, rg] = [`${size} repositories, ${state}`, own[FIND_SYMBOL] as number, own[PEER] as number];
    for (const call of OTHER_CALLS) await caller.ask(...call);
    bench.report({
      measure: `${FIND_SYMBOL}, ${label}`,
      unit: "ms",
      ours: symbol,
      peer: [PEER, rg],
      target: ["≤ 1.2", symbol <= rg * 1.2],
    });
    bench.report({
      measure: `Slowest call, ${label}`,
      unit: "ms",
      ours: caller.slowestMs,
      target: ["≤ `call_ms`", caller.slowestMs <= DEFAULT_LIMITS.call_ms],
    });
    reportPeak(bench, `the server, ${label}`, residentMb(caller.server.pid, "peak"));
    bySite.push({ ...own, "Peak RSS": residentMb(caller.server.pid, "peak") });
    await caller.server.close();
  }
  return bySite;
}

class Caller {
  slowestMs = 0;

  constructor(
    readonly site: Site,
    readonly server: Server,
  ) {}

  readonly ask: Ask = async (tool, args, expected) => {
    const started = performance.now();
    const reply = await this.server.call(tool, args);
    this.slowestMs = Math.max(this.slowestMs, performance.now() - started);
    if (!reply.includes(expected)) throw new Error(`${tool} did not find ${expected}: ${reply.slice(0, 500)}`);
    return reply;
  };
}

/** The small workspace is indexed before and after the large one, so that a machine that slows down weighs on both. */
function timeIndex(bench: Bench, small: Site, large: Site): void {
  const [before, ours, after] = [index(small), index(large), index(small)];
  for (const [key, measure, unit] of [
    ["seconds", "`index`", "s"],
    ["cpuSeconds", "CPU time of `index`", "s"],
    ["diskMb", "Cache on disk", "MB"],
  ] as const) {
    reportOneGrowth(bench, measure, unit, (before[key] + after[key]) / 2, ours[key]);
  }
  reportPeak(bench, `\`index\`, ${small.size} repositories`, Math.max(before.peakMb, after.peakMb));
  reportPeak(bench, `\`index\`, ${large.size} repositories`, ours.peakMb);
}

/** From an empty cache. */
function index({ root, env }: Site): Record<"seconds" | "cpuSeconds" | "diskMb" | "peakMb", number> {
  output([LENS, "cache", "clear"], { env });
  const started = performance.now();
  const { success, stderr, resourceUsage } = Bun.spawnSync([LENS, "index", "--root", root], { env });
  if (!success) throw new Error(stderr.toString());
  return {
    seconds: (performance.now() - started) / 1000,
    cpuSeconds: Number(resourceUsage.cpuTime.total) / 1e6,
    diskMb: Number.parseInt(output(["du", "-sk", env.HOME as string]), 10) / 1024,
    peakMb: resourceUsage.maxRSS / 2 ** 20,
  };
}

function reportPeak(bench: Bench, of: string, mb: number): void {
  bench.report({ measure: `Peak RSS of ${of}`, unit: "MB", ours: mb, target: [`< ${MAX_MB} MB`, mb < MAX_MB] });
}

function reportGrowth(bench: Bench, [small = {}, large = {}]: Record<string, number>[], state: string): void {
  for (const [name, value] of Object.entries(large)) {
    const [measure, before] = [`${name}, ${state}`, small[name] as number];
    if (name === PEER)
      bench.report({ measure, unit: "ms", ours: value, peer: [`${SIZES[0]}`, before], isPeerAlone: true });
    else reportOneGrowth(bench, measure, name in CALLS ? "ms" : "MB", before, value);
  }
}

function reportOneGrowth(bench: Bench, measure: string, unit: string, before: number, ours: number): void {
  bench.report({
    measure: `${measure}, ${SIZES[1]} repositories`,
    unit,
    ours,
    peer: [`${SIZES[0]}`, before],
    target: [`≤ ${GROWTH}, with ${(SLACK - 1) * 100}% for noise`, ours <= before * GROWTH * SLACK],
  });
}
