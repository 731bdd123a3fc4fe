import { mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { isNoWorse } from "./baseline.ts";
import { Bench } from "./harness.ts";

const suites = readdirSync(join(import.meta.dir, "suites")).map((file) => file.replace(/\.ts$/, ""));
const { values, positionals } = parseArgs({
  options: {
    corpus: { type: "string" },
    peers: { type: "string" },
    labels: { type: "string" },
    baseline: { type: "string" },
    rounds: { type: "string", default: "3" },
    json: { type: "string" },
  },
  allowPositionals: true,
});
const rounds = Number(values.rounds);
if (!values.corpus || !Number.isInteger(rounds) || rounds < 1 || positionals.some((name) => !suites.includes(name))) {
  console.error(
    `Usage: scripts/bench/run --corpus <folder of checkouts> [--peers <folder>] [--labels <folder>] [--json <file> | --baseline <executable> [--rounds <n>]] [${suites.join("|")}]...`,
  );
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "lens-bench-")));
const bench = new Bench({
  corpus: realpathSync(values.corpus),
  peers: resolve(values.peers ?? join(tmpdir(), "lens-peers")),
  labels: values.labels && resolve(values.labels),
  scratch,
});
let isWorse = false;
try {
  for (const suite of positionals.length > 0 ? positionals : suites) {
    if (values.baseline) {
      if (!isNoWorse(bench, realpathSync(values.baseline), suite, rounds)) isWorse = true;
      continue;
    }
    console.log(`\n## ${suite}\n\n| Measure | project-lens | Peer | Ratio | Target | |\n|---|---|---|---|---|---|`);
    await (await import(`./suites/${suite}.ts`)).run(bench);
  }
  if (values.json) writeFileSync(values.json, JSON.stringify(bench.figures));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
process.exit(bench.missed > 0 || isWorse ? 1 : 0);
