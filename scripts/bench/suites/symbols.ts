import { rmSync } from "node:fs";
import { join } from "node:path";
import { againstCodegraph, type Contest } from "../codegraph.ts";
import { type Bench, LENS, median, megabytesIn, race, startServer, tokensOf } from "../harness.ts";

/** A well-known definition in each repository, and the file that it must be found in. */
const LOOKUPS = {
  flask: { name: "AppContext", file: "src/flask/ctx.py" },
  gin: { name: "Engine", file: "gin.go" },
  zod: { name: "ZodString", file: "packages/zod/src/v3/types.ts" },
  tokio: { name: "JoinHandle", file: "tokio/src/runtime/task/join.rs" },
};
const COLD_ROUNDS = 3;
const MAX_COLD_CALLS = 5;
const WARM_ROUNDS = 101;
const PEER = "codegraph";

interface Subject extends Contest {
  repository: string;
  name: string;
  file: string;
}

interface Usage {
  ms: number;
  cpuMs: number;
  mb: number;
  stdout: string;
}

export async function run(bench: Bench): Promise<void> {
  for (const [repository, lookup] of Object.entries(LOOKUPS)) {
    const subject = { repository, ...lookup, ...againstCodegraph(bench, repository, "search") };
    await warm(bench, subject, cold(bench, subject));
  }
}

function measured(command: string[], cwd: string, env: Record<string, string>): Usage {
  const started = performance.now();
  const { exitCode, signalCode, stdout, stderr, resourceUsage } = Bun.spawnSync(command, { cwd, env, stdin: "ignore" });
  const ms = performance.now() - started;
  if (exitCode > 1 || signalCode) throw new Error(`${command.join(" ")}: ${stderr}`);
  const cpuMs = Number(resourceUsage.cpuTime.total) / 1000;
  return { ms, cpuMs, mb: resourceUsage.maxRSS / 2 ** 20, stdout: stdout.toString() };
}

/** On a slow machine the first call may run out of its wait; a user would then call again, and that counts too. */
function firstDefinition({ name, file, ours }: Subject, env: Record<string, string>): Usage {
  let total: Usage = { ms: 0, cpuMs: 0, mb: 0, stdout: "" };
  for (let call = 0; call < MAX_COLD_CALLS && !total.stdout.includes(file); call++) {
    const next = measured([LENS, "symbol", name], ours, env);
    total = { ...next, ms: total.ms + next.ms, cpuMs: total.cpuMs + next.cpuMs };
  }
  return total;
}

function expectFile(text: string, { name, file }: Subject): void {
  if (!text.includes(file)) throw new Error(`${name} was not found in ${file}:\n${text}`);
}

/** Returns the environment of a full index. */
function cold(bench: Bench, subject: Subject): Record<string, string> {
  const { repository, name, ours, theirs, peer, peerEnv } = subject;
  const runs: Record<"lookup" | "index" | "peerIndex" | "peerLookup", Usage>[] = [];
  let env = { PROJECT_LENS_CACHE_DIR: "" };
  for (let round = 0; round < COLD_ROUNDS; round++) {
    env = { ...bench.freshEnvironment(), PROJECT_LENS_CACHE_DIR: bench.newFolder() };
    rmSync(join(theirs, ".codegraph"), { recursive: true, force: true });
    const lookup = firstDefinition(subject, bench.freshEnvironment());
    const index = measured([LENS, "index"], ours, env);
    const peerIndex = measured([peer, "init", "--yes"], theirs, peerEnv);
    const peerLookup = measured([peer, "query", name], theirs, peerEnv);
    for (const { stdout } of [lookup, peerLookup]) expectFile(stdout, subject);
    runs.push({ lookup, index, peerIndex, peerLookup });
  }
  const compare = (measure: string, unit: string, pairs: number[][], target?: [text: string, share: number]): void => {
    const [our = 0, their = 0] = [0, 1].map((side) => median(pairs.map((pair) => pair[side] as number)));
    bench.report({
      measure: `${repository}: ${measure}`,
      unit,
      ours: our,
      peer: [PEER, their],
      target: target && [target[0], our <= their * target[1]],
    });
  };
  const first = (key: "ms" | "cpuMs") => runs.map((run) => [run.lookup[key], run.peerIndex[key] + run.peerLookup[key]]);
  const full = (key: "ms" | "cpuMs" | "mb") => runs.map((run) => [run.index[key], run.peerIndex[key]]);
  compare("no cache to first definition", "ms", first("ms"), ["10x sooner", 1 / 10]);
  compare("no cache to first definition, CPU", "ms", first("cpuMs"));
  compare("full index", "ms", full("ms"), ["2/3", 2 / 3]);
  compare("full index, CPU", "ms", full("cpuMs"));
  compare("full index, peak RSS", "MB", full("mb"), ["2/3", 2 / 3]);
  const disks = [env.PROJECT_LENS_CACHE_DIR, join(theirs, ".codegraph")].map(megabytesIn);
  compare("full index, on disk", "MB", [disks], ["1/2", 1 / 2]);
  return env;
}

async function warm(bench: Bench, subject: Subject, env: Record<string, string>): Promise<void> {
  const { repository, name, ours, theirs, peer, peerEnv } = subject;
  const lens = await bench.startLens(ours, env);
  const rival = await startServer([peer, "serve", "--mcp"], peerEnv, theirs);
  try {
    const lookups = {
      ours: () => lens.call("find_symbol", { name, project: repository }),
      theirs: () => rival.call("codegraph_search", { query: name }),
    };
    const [ourText, theirText] = [await lookups.ours(), await lookups.theirs()];
    for (const text of [ourText, theirText]) expectFile(text, subject);
    const ms = await race(WARM_ROUNDS, lookups);
    bench.report({
      measure: `${repository}: warm find_symbol`,
      unit: "ms",
      ours: ms.ours,
      peer: [PEER, ms.theirs],
      target: ["no slower", ms.ours <= ms.theirs],
    });
    const [ourTokens, theirTokens] = [tokensOf(ourText), tokensOf(theirText)];
    bench.report({
      measure: `${repository}: find_symbol reply`,
      unit: "tokens",
      ours: ourTokens,
      peer: [PEER, theirTokens],
      target: ["fewer", ourTokens < theirTokens],
    });
    if (repository !== "flask") return;
    const tokens = tokensOf(await lens.call("outline", { project: repository, relative_path: "src/flask/app.py" }));
    bench.report({
      measure: "flask: outline of app.py",
      unit: "tokens",
      ours: tokens,
      target: ["under 1,000", tokens < 1000],
    });
  } finally {
    await Promise.all([lens.close(), rival.close()]);
  }
}
