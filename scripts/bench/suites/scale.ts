// The same calls on 100 repositories and on 1,000, each of 200 files of real code.
import { rmSync } from "node:fs";
import { DEFAULT_LIMITS } from "../../../src/base/limits.ts";
import { type Bench, LENS, median, output, RG, race, residentMb, type Server } from "../harness.ts";
import { replicatedWorkspace } from "../workspaces.ts";

const SIZES = [100, 1000] as const;
/** Noise allowed on top of growth in step with the work. */
const SLACK = 1.25;

type Figures = Map<string, { value: number; unit: string }>;

export async function run(bench: Bench): Promise<void> {
  const root = bench.newFolder();
  const bySize: Figures[] = [];
  for (const [step, size] of SIZES.entries()) {
    replicatedWorkspace(root, bench.folders.corpus, SIZES[step - 1] ?? 0, size);
    output(["sync"]);
    bySize.push(await measure(bench, root, size));
  }
  rmSync(root, { recursive: true });
  const [small, large] = bySize as [Figures, Figures];
  for (const [name, { value, unit }] of large) {
    const before = small.get(name)?.value as number;
    const growth = SIZES[1] / SIZES[0];
    const target: [string, boolean] = [
      `≤ ${growth}, with ${(SLACK - 1) * 100}% for noise`,
      value <= before * growth * SLACK,
    ];
    bench.report({ measure: `${name}, 1,000 repositories`, unit, ours: value, peer: ["100", before], target });
  }
}

async function measure(bench: Bench, root: string, size: number): Promise<Figures> {
  const figures: Figures = new Map();
  const record = (name: string, value: number, unit = "ms"): void => void figures.set(name, { value, unit });
  const env = bench.freshEnvironment();
  await handshake(bench, root, size);

  let server = await bench.startLens(root, env);
  await calls(bench, server, root, `${size} repositories, no index`, (name, ms) => record(`${name}, no index`, ms));
  let peak = residentMb(server.pid, "peak");
  await server.close();

  const started = performance.now();
  const indexing = Bun.spawnSync([LENS, "index", "--root", root], { env });
  if (!indexing.success) throw new Error(indexing.stderr.toString());
  record("`index`", (performance.now() - started) / 1000, "s");
  record("Cache on disk", Number.parseInt(output(["du", "-sk", env.HOME as string]), 10) / 1024, "MB");

  server = await bench.startLens(root, env);
  await calls(bench, server, root, `${size} repositories, indexed`, (name, ms) => record(`${name}, indexed`, ms));
  peak = Math.max(peak, residentMb(server.pid, "peak"));
  await server.close();
  for (const [name, mb] of [
    ["the server", peak],
    ["`index`", indexing.resourceUsage.maxRSS / 2 ** 20],
  ] as const) {
    bench.report({
      measure: `Peak RSS of ${name}, ${size} repositories`,
      unit: "MB",
      ours: mb,
      target: ["< 500 MB", mb < 500],
    });
  }
  return figures;
}

/** Against an empty root, taking turns: times taken minutes apart differ by more than any growth would. */
async function handshake(bench: Bench, root: string, size: number): Promise<void> {
  const [env, nothing] = [bench.freshEnvironment(), bench.newFolder()];
  const times: Record<string, number[]> = { [root]: [], [nothing]: [] };
  for (let round = 0; round < 21; round++) {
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

async function calls(
  bench: Bench,
  server: Server,
  root: string,
  label: string,
  record: (name: string, ms: number) => void,
): Promise<void> {
  let slowest = 0;
  const ask = async (tool: string, args: Record<string, unknown>, expected: string): Promise<string> => {
    const started = performance.now();
    const reply = await server.call(tool, args);
    slowest = Math.max(slowest, performance.now() - started);
    if (!reply.includes(expected)) throw new Error(`${tool} did not find ${expected}: ${reply.slice(0, 500)}`);
    return reply;
  };
  const sweep = async (): Promise<void> => {
    let cursor: string | undefined;
    do
      cursor = JSON.parse(
        await ask("list_projects", { include: ["branch", "is_clean"], cursor }, '"main",true'),
      ).next_cursor;
    while (cursor);
  };
  const { rg, ...ours } = await race(3, {
    Sweep: sweep,
    "`search`": () => ask("search", { query: "start_service_42\\b", scope: "all" }, "entry.py"),
    "`find_symbol`": () => ask("find_symbol", { name: "start_service_42" }, "entry.py"),
    "`query`": () => ask("query", { query: "how are request headers parsed" }, "service-"),
    rg: () => output([RG, "--no-config", "-w", "start_service_42", root]),
  });
  for (const [name, ms] of Object.entries(ours)) record(name, ms);
  const symbol = ours["`find_symbol`"];
  bench.report({
    measure: `\`find_symbol\`, ${label}`,
    unit: "ms",
    ours: symbol,
    peer: ["`rg -w`", rg],
    target: ["≤ 1.2", symbol <= rg * 1.2],
  });
  bench.report({
    measure: `Slowest call, ${label}`,
    unit: "ms",
    ours: slowest,
    target: ["≤ `call_ms`", slowest <= DEFAULT_LIMITS.call_ms],
  });
}
