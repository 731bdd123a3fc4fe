import { join } from "node:path";
import { type Bench, LENS, output, race, tokensOf } from "../harness.ts";

/** A function with callers in several files, and one of those files. */
const TRACES = {
  flask: { symbol: "AppContext.push", caller: "src/flask/app.py" },
  gin: { symbol: "Context.Set", caller: "auth.go" },
  zod: { symbol: "finalizeIssue", caller: "core/parse.ts" },
  gson: { symbol: "JsonReader.nextName", caller: "ReflectiveTypeAdapterFactory.java" },
  tokio: { symbol: "Budget.initial", caller: "coop/mod.rs" },
};
const WARM_ROUNDS = 101;
const WIDE_ROUNDS = 21;
const MAX_RATIO = 2;

export async function run(bench: Bench): Promise<void> {
  const { corpus } = bench.folders;
  const env = bench.freshEnvironment();
  for (const project of Object.keys(TRACES)) output([LENS, "index"], { cwd: join(corpus, project), env });
  for (const [project, { symbol, caller }] of Object.entries(TRACES)) {
    // Among others, a trace also checks their manifests, to know which depend on this one.
    for (const [setting, root] of Object.entries({ alone: join(corpus, project), "among the corpus": corpus })) {
      const lens = await bench.startLens(root, env);
      const label = `${project}, ${setting}`;
      try {
        const trace = (): Promise<string> => lens.call("trace", { symbol, project });
        const started = performance.now();
        await trace();
        if (root !== corpus)
          bench.report({
            measure: `${label}: first trace, index built`,
            unit: "ms",
            ours: performance.now() - started,
          });
        const ms = await race(WARM_ROUNDS, { trace, find: () => lens.call("find_symbol", { name: symbol, project }) });
        const text = await trace();
        if (!text.includes(caller)) throw new Error(`${symbol} has no caller in ${caller}:\n${text}`);
        compare(bench, `${label}: warm trace (${tokensOf(text)} tokens)`, ms);
        if (root !== corpus) continue;
        const wide = await race(WIDE_ROUNDS, {
          trace: () => lens.call("trace", { symbol }),
          find: () => lens.call("find_symbol", { name: symbol }),
        });
        compare(bench, `${label}: warm trace, no project named`, wide);
      } finally {
        await lens.close();
      }
    }
  }
}

function compare(bench: Bench, measure: string, ms: { trace: number; find: number }): void {
  bench.report({
    measure,
    unit: "ms",
    ours: ms.trace,
    peer: ["find_symbol", ms.find],
    target: [`at most ${MAX_RATIO}x`, ms.trace <= MAX_RATIO * ms.find],
  });
}
