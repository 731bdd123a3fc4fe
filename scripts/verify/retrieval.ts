// Scores `query` by NDCG@10 on labelled questions and on commit subjects.
//
//   bun scripts/verify/retrieval.ts <corpus> <labels> [--held-out <checkout>]... [--ablate] [--mode auto] [--misses]
//
// <corpus> holds the checkouts that <labels>/repos.json names. Held-out checkouts are scored on commit subjects alone.
// The user's config applies, so one with `embeddings` scores semantic search.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { answerQuery, type QueryRequest } from "../../src/retrieval/query.ts";
import { SIGNALS } from "../../src/retrieval/ranking/signals.ts";
import type { Mode } from "../../src/retrieval/routes/route.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { type Case, commitCases, mean, ndcg, readLabels } from "./retrieval/cases.ts";
import { changedDefinitions } from "./retrieval/changed.ts";

interface Suite {
  checkout: string;
  root?: string;
  cases: Case[];
}

const COMMITS = 25;
const TARGETS: Record<string, number> = { "Inside root": 0.85, "Whole repository": 0.82, "Commit subjects": 0.8 };
const HELD_OUT_GAP = 0.03;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "held-out": { type: "string", multiple: true, default: [] },
    ablate: { type: "boolean" },
    misses: { type: "boolean" },
    mode: { type: "string", default: "auto" },
    cache: { type: "string" },
  },
});
const [corpus, labels] = positionals.map((path) => resolve(path));
if (!corpus || !labels) throw new Error("Usage: retrieval.ts <corpus> <labels> [--held-out <checkout>]... [--ablate]");

const labelled = readLabels(labels).map(({ name, root, cases }) => ({ checkout: join(corpus, name), root, cases }));
const subjectsOf = (checkout: string): Suite => ({ checkout, cases: commitCases(checkout, COMMITS) });
const heldOut = flags["held-out"].map((path) => subjectsOf(resolve(path)));
const sets: Record<string, Suite[]> = {
  "Inside root": labelled,
  "Whole repository": labelled.map(({ checkout, cases }) => ({ checkout, cases })),
  "Commit subjects": labelled.map(({ checkout }) => subjectsOf(checkout)),
  ...(heldOut.length > 0 && { "Held-out commit subjects": heldOut }),
};

const cache = flags.cache ?? mkdtempSync(join(tmpdir(), "lens-retrieval-"));
const roots = [...labelled, ...heldOut].map(({ checkout }) => checkout);
const config = loadConfig({ roots, fallBackOnCwd: false, env: { ...process.env, PROJECT_LENS_CACHE_DIR: cache } });
// A score must not depend on how busy the machine is.
const patience = { call_ms: 3_600_000, index_wait_ms: 3_600_000, parse_ms: 600_000 };
const workspace = new Workspace({ ...config, limits: { ...config.limits, ...patience } });

async function ask({ checkout, root }: Suite, query: string, options: Partial<QueryRequest>) {
  const job = workspace.newJob();
  const projects = [await workspace.registry.resolve(job, checkout)];
  const request = {
    query,
    projects,
    path_prefix: root || undefined,
    mode: flags.mode as Mode,
    limit: 8,
    max_tokens: 1800,
  };
  const { snippets } = await answerQuery(job, workspace, { ...request, ...options });
  return snippets.map(({ passage, start, end, symbol }) => ({ file: passage.path, start, end, symbol }));
}

async function score(suite: Suite, without: QueryRequest["without"] = []): Promise<number> {
  const scores: number[] = [];
  for (const { query, targets } of suite.cases) {
    const rows = await ask(suite, query, { limit: 10, max_tokens: 1_000_000, without });
    scores.push(ndcg(rows, targets));
    if (flags.misses && ndcg(rows, targets) < 0.65)
      console.error(
        query,
        targets[0]?.file,
        rows
          .slice(0, 3)
          .map(({ file }) => file)
          .join(" "),
      );
  }
  return mean(scores);
}

/** The share of commit subjects whose default reply overlaps a definition that the commit changed. */
async function rightLines(suites: Suite[]): Promise<number> {
  const hits: number[] = [];
  for (const suite of suites) {
    for (const each of suite.cases) {
      const [rows, changed] = [await ask(suite, each.query, {}), await changedDefinitions(suite.checkout, each)];
      hits.push(Number(ndcg(rows, changed) > 0));
    }
  }
  return mean(hits);
}

function report(name: string, value: number, target: number | undefined, details = ""): void {
  const verdict = target === undefined ? "" : `${target.toFixed(2)} ${value >= target ? "met" : "MISSED"}`;
  if (value < (target ?? 0)) process.exitCode = 1;
  console.log(`| ${name} | ${value.toFixed(3)} | ${verdict} | ${details} |`);
}

console.log("| Measure | Score | Target | By repository |\n|---|---|---|---|");
let floor = 0;
for (const [name, suites] of Object.entries(sets)) {
  const scores: number[] = [];
  for (const suite of suites) scores.push(await score(suite));
  const details = suites.map(({ checkout }, at) => `${basename(checkout)} ${scores[at]?.toFixed(3)}`);
  report(name, mean(scores), TARGETS[name] ?? floor, details.join(", "));
  floor = mean(scores) - HELD_OUT_GAP;
}
report("Right lines", await rightLines(sets["Commit subjects"] as Suite[]), 0.5);
if (heldOut.length > 0) report("Held-out right lines", await rightLines(heldOut), 0.5);

if (flags.ablate)
  console.log(`\n| Without | ${Object.keys(sets).join(" | ")} |\n|${"---|".repeat(Object.keys(sets).length + 1)}`);
for (const signal of flags.ablate ? SIGNALS.filter((each) => each !== "annotation") : []) {
  const row: string[] = [];
  for (const suites of Object.values(sets)) {
    const scores: number[] = [];
    for (const suite of suites) scores.push(await score(suite, [signal]));
    row.push(mean(scores).toFixed(3));
  }
  console.log(`| ${signal} | ${row.join(" | ")} |`);
}
await workspace.close();
if (!flags.cache) rmSync(cache, { recursive: true });
