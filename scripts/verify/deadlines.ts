// Asks the costlier tools about real repositories, with the default limits, and fails if a call errs or outlasts `call_ms`.
// Usage: bun scripts/verify/deadlines.ts <checkout>...
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { DEFAULT_LIMITS } from "../../src/base/limits.ts";
import { LENS, output, residentMb, startServer } from "../bench/harness.ts";

const SLOW_MS = 2000;
const SYMBOLS = 4;

type Question = [tool: string, args: Record<string, unknown>];

/** The most shared method names are the hardest to trace, and their files the most depended on. */
function questionsFor(project: string, env: Record<string, string>): Question[] {
  const lens = (...args: string[]) => JSON.parse(output([LENS, ...args, "--json", "--root", project], { env }) || "{}");
  const symbols = ["get", "run", "create", "close", "read", "name"].flatMap((name) => {
    const { fields = [], rows = [] } = lens("symbol", name, "-n", "1");
    return rows.map((row: unknown[]) =>
      Object.fromEntries(fields.map((field: string, at: number) => [field, row[at]])),
    );
  });
  const questions: Question[] = [
    ["endpoints", {}],
    ["endpoints", { view: "services" }],
    ["insight", {}],
    ["insight", { topic: "unused" }],
    ["deps", { view: "cycles" }],
    ["deps", { view: "orphans" }],
    ["query", { query: "how are errors handled and retried" }],
    ["brief", { task: "add a timeout option" }],
    ["git", { action: "api", revision: "HEAD~50..HEAD" }],
    ["impact", { revision: "HEAD~5..HEAD" }],
    ...symbols.slice(0, SYMBOLS).flatMap(({ name: symbol, file: relative_path, line }): Question[] => [
      ["trace", { symbol, relative_path, line, depth: 3 }],
      ["trace", { symbol, relative_path, line, direction: "callees", depth: 3 }],
      ["impact", { relative_path }],
    ]),
  ];
  return questions.map(([tool, args]) => [tool, { project, ...args }]);
}

let failures = 0;
for (const project of process.argv.slice(2).map((path) => resolve(path))) {
  const env = { PATH: "", HOME: mkdtempSync(join(tmpdir(), "lens-deadlines-")) };
  output([LENS, "index", "--root", project], { env });
  const server = await startServer([LENS, "mcp", project], env);
  const questions = questionsFor(project, env);
  for (const [tool, args] of questions) {
    const started = performance.now();
    const error = await server.call(tool, args).then(() => "", String);
    const took = Math.round(performance.now() - started);
    const hasFailed = error !== "" || took > DEFAULT_LIMITS.call_ms;
    if (hasFailed) failures++;
    if (hasFailed || took > SLOW_MS)
      console.log(`${hasFailed ? "FAILED" : "slow"} ${took} ms ${tool} ${JSON.stringify(args)} ${error}`);
  }
  console.log(`${basename(project)}: ${questions.length} calls, peak ${Math.round(residentMb(server.pid, "peak"))} MB`);
  await server.close();
  rmSync(env.HOME, { recursive: true });
}
process.exit(failures > 0 ? 1 : 0);
