// Scores the executable's `query` by NDCG@10 on labelled questions and on commit subjects.
//
//   bun scripts/verify/retrieval.ts <corpus> <labels> [--held-out <checkout>]... [--ablate] [--misses] [--cache <folder>]
//                                   [--embeddings <the config's value, as JSON>] [--semble <python> [--semble-model <model>]]
//
// <corpus> holds the checkouts that <labels>/repos.json names. Held-out checkouts are scored on commit subjects alone.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { SIGNALS } from "../../src/retrieval/ranking/signals.ts";
import { DEFAULT_MODEL } from "../../src/semantic/model-folder.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { LENS, output, startServer } from "../bench/harness.ts";
import { type Case, commitCases, mean, ndcg, readLabels } from "./retrieval/cases.ts";
import { changedDefinitions } from "./retrieval/changed.ts";
import { check } from "./retrieval/check.ts";
import { ablated, executable, type Scope, type Searcher, semble, UNBOUND } from "./retrieval/searchers.ts";

interface Suite extends Scope {
  cases: Case[];
}

const COMMITS = 25;
const TARGETS = { "Inside root": 0.85, "Whole repository": 0.82, "Commit subjects": 0.8 };
const HELD_OUT_GAP = 0.03;
const RIGHT_LINES = 0.5;
const MISS = 0.65;
/** What the default reply to a question must show. */
const EXAMPLES = [
  ["flask", "how does request routing work", /^src\/flask\/app\.py:\S+ Flask\.dispatch_request/m],
  ["gin", "how does request routing work", /^gin\.go:\S+ Engine\.handleHTTPRequest/m],
  ["flask", "deploy with gunicorn behind nginx", /^docs\/deploying\//],
] as const;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "held-out": { type: "string", multiple: true, default: [] },
    ablate: { type: "boolean" },
    misses: { type: "boolean" },
    cache: { type: "string" },
    embeddings: { type: "string" },
    semble: { type: "string" },
    "semble-model": { type: "string", default: DEFAULT_MODEL },
  },
});
const [corpus, labels] = positionals.map((path) => resolve(path));
if (!corpus || !labels) throw new Error("See the top of this file for its usage.");

const labelled = readLabels(labels).map(({ name, root, cases }) => ({ checkout: join(corpus, name), root, cases }));
const subjectsOf = (checkout: string): Suite => ({ checkout, cases: commitCases(checkout, COMMITS) });
const heldOut = flags["held-out"].map((path) => subjectsOf(resolve(path)));
const sets = {
  "Inside root": labelled,
  "Whole repository": labelled.map(({ checkout, cases }) => ({ checkout, cases })),
  "Commit subjects": labelled.map(({ checkout }) => subjectsOf(checkout)),
  ...(heldOut.length > 0 && { "Held-out commit subjects": heldOut }),
};

const home = mkdtempSync(join(tmpdir(), "lens-retrieval-"));

function environmentWith(embeddings: object) {
  const file = join(mkdtempSync(join(home, "config")), "config.json");
  const roots = [...labelled, ...heldOut].map(({ checkout }) => checkout);
  // A score must not depend on how busy the machine is.
  const limits = { call_ms: 3_600_000, index_wait_ms: 3_600_000, parse_ms: 600_000, service_ms: 600_000 };
  writeFileSync(file, JSON.stringify({ roots, limits, embeddings }));
  return {
    PROJECTS_MCP_CONFIG: file,
    PROJECT_LENS_DATA_DIR: home,
    PROJECT_LENS_CACHE_DIR: flags.cache ?? join(home, "cache"),
  };
}

async function scoresOf(search: Searcher, suite: Suite): Promise<number[]> {
  const queries = suite.cases.map(({ query }) => query);
  const found = await search(suite, queries);
  return suite.cases.map(({ query, targets }, at) => {
    const [rows = [], score] = [found[at], ndcg(found[at] ?? [], targets)];
    if (flags.misses && score < MISS)
      console.error(query, "|", ...[targets[0], ...rows.slice(0, 3)].map((span) => span?.file));
    return score;
  });
}

/** Prints a row of the table, and gives the score of each repository in each set. */
async function row(name: string, search: Searcher): Promise<Map<string, number[]>> {
  const scores = new Map<string, number[]>();
  for (const [set, suites] of Object.entries(sets)) {
    for (const suite of suites) scores.getOrInsert(set, []).push(mean(await scoresOf(search, suite)));
  }
  console.log(`| ${[name, ...scores.values().map((each) => mean(each).toFixed(3))].join(" | ")} |`);
  return scores;
}

/** The share of commit subjects whose reply overlaps a definition that the commit changed. */
async function rightLines(search: Searcher, suites: Suite[]): Promise<number> {
  const hits: number[] = [];
  for (const { checkout, cases } of suites) {
    const changed: Case[] = [];
    for (const each of cases) changed.push({ ...each, targets: await changedDefinitions(checkout, each) });
    hits.push(...(await scoresOf(search, { checkout, cases: changed })).map((score) => Number(score > 0)));
  }
  return mean(hits);
}

const env = environmentWith({ provider: "none" });
output([LENS, "index"], { env });
const server = await startServer([LENS, "mcp"], env);
console.log(`| NDCG@10 | ${Object.keys(sets).join(" | ")} |\n|${"---|".repeat(Object.keys(sets).length + 1)}`);
const scores = await row("No model", executable(server, UNBOUND));

if (flags.embeddings) {
  const withModel = environmentWith(JSON.parse(flags.embeddings));
  output([LENS, "model", "embed"], { env: withModel });
  const semantic = await startServer([LENS, "mcp"], withModel);
  for (const mode of ["auto", "semantic"])
    await row(`With the model, ${mode}`, executable(semantic, { ...UNBOUND, mode }));
  await semantic.close();
}
if (flags.semble) await row("semble", semble(flags.semble, flags["semble-model"], home));
if (flags.ablate) {
  const workspace = new Workspace(loadConfig({ roots: [], fallBackOnCwd: false, env }));
  for (const signal of SIGNALS.filter((each) => each !== "annotation"))
    await row(`Without ${signal}`, ablated(workspace, signal));
  await workspace.close();
}

console.log();
for (const [set, suites] of Object.entries(sets)) {
  const own = scores.get(set) ?? [];
  const least = TARGETS[set as keyof typeof TARGETS] ?? mean(scores.get("Commit subjects") ?? []) - HELD_OUT_GAP;
  const details = suites.map(({ checkout }, at) => `${basename(checkout)} ${own[at]?.toFixed(3)}`).join(", ");
  check(`${set} reach ${least.toFixed(3)} (${details})`, mean(own) >= least);
  if (!/subjects/.test(set)) continue;
  const share = await rightLines(executable(server, {}), suites);
  check(`${set}: the right lines are in ${(share * 100).toFixed(0)}% of default replies`, share >= RIGHT_LINES);
}
for (const [project, query, expected] of EXAMPLES)
  check(
    `${project}: "${query}" shows ${expected.source}`,
    expected.test(await server.call("query", { query, project })),
  );
await server.close();
rmSync(home, { recursive: true });
