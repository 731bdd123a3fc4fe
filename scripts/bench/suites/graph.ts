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
const MAX_RATIO = 2;

/** The workspace is the whole corpus, since a trace also has to know which other projects depend on this one. */
export async function run(bench: Bench): Promise<void> {
  const { corpus } = bench.folders;
  const env = bench.freshEnvironment();
  for (const [project, { symbol, caller }] of Object.entries(TRACES)) {
    output([LENS, "index"], { cwd: join(corpus, project), env });
    const lens = await bench.startLens(corpus, env);
    try {
      const calls = {
        trace: () => lens.call("trace", { symbol, project }),
        find: () => lens.call("find_symbol", { name: symbol, project }),
      };
      const started = performance.now();
      await calls.trace();
      bench.report({ measure: `${project}: first trace, index built`, unit: "ms", ours: performance.now() - started });
      const ms = await race(WARM_ROUNDS, calls);
      const text = await calls.trace();
      if (!text.includes(caller)) throw new Error(`${symbol} has no caller in ${caller}:\n${text}`);
      bench.report({
        measure: `${project}: warm trace of ${symbol} (${tokensOf(text)} tokens)`,
        unit: "ms",
        ours: ms.trace,
        peer: ["find_symbol", ms.find],
        target: [`at most ${MAX_RATIO}x`, ms.trace <= MAX_RATIO * ms.find],
      });
    } finally {
      await lens.close();
    }
  }
}
