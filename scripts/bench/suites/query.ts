import { commitCases } from "../../verify/retrieval/cases.ts";
import { againstCodegraph } from "../codegraph.ts";
import { type Bench, LENS, median, output, startServer, tokensOf } from "../harness.ts";

const REPOSITORIES = ["flask", "gin", "zod", "gson", "axum", "sinatra", "tokio"];
/** Of a repository's commit subjects, the first warm both servers up and the rest are timed. None is asked twice. */
const QUESTIONS = { warming: 25, timed: 25 };

export async function run(bench: Bench): Promise<void> {
  for (const repository of REPOSITORIES) {
    const { ours, theirs, peer, peerEnv } = againstCodegraph(bench, repository, "explore");
    const env = bench.freshEnvironment();
    output([LENS, "index"], { cwd: ours, env });
    output([peer, "init", "--yes"], { cwd: theirs, env: peerEnv });
    const lens = await bench.startLens(ours, env);
    const rival = await startServer([peer, "serve", "--mcp"], peerEnv, theirs);
    try {
      const pairs: [Reply, Reply][] = [];
      for (const { query } of commitCases(ours, QUESTIONS.warming + QUESTIONS.timed)) {
        pairs.push([
          await timed(() => lens.call("query", { query, project: repository })),
          await timed(() => rival.call("codegraph_explore", { query })),
        ]);
      }
      compare(bench, repository, pairs.slice(-QUESTIONS.timed));
    } finally {
      await Promise.all([lens.close(), rival.close()]);
    }
  }
}

interface Reply {
  ms: number;
  text: string;
}

async function timed(ask: () => Promise<string>): Promise<Reply> {
  const started = performance.now();
  const text = await ask();
  return { ms: performance.now() - started, text };
}

function compare(bench: Bench, repository: string, pairs: [Reply, Reply][]): void {
  const partial = pairs.find(([{ text }]) => /Still indexing|no match\]$/.test(text));
  if (partial) throw new Error(`A reply in ${repository} was not a full answer:\n${partial[0].text}`);
  const measures = [
    ["warm query", "ms", ({ ms }: Reply) => ms, "5x faster", 1 / 5],
    ["query reply", "tokens", ({ text }: Reply) => tokensOf(text), "under half", 1 / 2],
  ] as const;
  for (const [measure, unit, of, target, share] of measures) {
    const [ours, theirs] = [median(pairs.map(([reply]) => of(reply))), median(pairs.map(([, reply]) => of(reply)))];
    bench.report({
      measure: `${repository}: ${measure}`,
      unit,
      ours,
      peer: ["codegraph", theirs],
      target: [target, ours < theirs * share],
    });
  }
}
