// Scores the executable's `trace`, over MCP, against call sites that compilers resolved.
// Usage: bun scripts/verify/callers.ts [--list] [--only=<repository>] [--codegraph=<executable>] <labels> <checkouts>...
// <labels> holds repos.json and a <name>.jsonl for each repository, as callers/label.ts makes them.
// Exits 1 if a figure is below its target.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { LENS, type Server, startServer } from "../bench/harness.ts";
import { codegraphCallers } from "./callers/codegraph.ts";

export interface Label {
  name: string;
  file: string;
  line: number;
  kind: "unique" | "shared";
  calls: [file: string, line: number][];
  unsure: [file: string, line: number][];
}

interface Score {
  kind: Label["kind"];
  f1: number;
  peerF1?: number;
  exact: number;
  exactWrong: number;
}

const TARGETS = { unique: 0.97, shared: 0.85, exact: 0.99 };

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { list: { type: "boolean" }, only: { type: "string" }, codegraph: { type: "string" } },
});
const [labelsFolder, ...checkouts] = positionals;
if (!labelsFolder || checkouts.length === 0) throw new Error("Give the labels folder and the checkouts folder.");

const places = (sites: Label["calls"]): Set<string> => new Set(sites.map((site) => site.join(":")));

function f1Of(label: Label, listed: Set<string>): number {
  const truth = places(label.calls);
  const counted = listed.difference(places(label.unsure).difference(truth));
  return (2 * counted.intersection(truth).size) / (counted.size + truth.size);
}

/** The confidence of each `file:line` in a reply, whose rows stand under a `project file` line. Guesses do not count. */
function rowsIn(reply: string): Map<string, string> {
  const rows = new Map<string, string>();
  let file = "";
  for (const text of reply.split("\n")) {
    const [, line, confidence = "exact"] = /^ (\d+).*?(?: \[(likely|name)\])?: /.exec(text) ?? [];
    if (!line) file = text.slice(text.indexOf(" ") + 1);
    else if (confidence !== "name") rows.set(`${file}:${line}`, confidence);
  }
  return rows;
}

async function score(lens: Server, root: string, label: Label, peer?: Set<string>): Promise<Score> {
  const args = { symbol: label.name, project: root, relative_path: label.file, line: label.line, limit: 500 };
  const reply = await lens.call("trace", args);
  const confidences = rowsIn(reply);
  const [truth, listed] = [places(label.calls), new Set(confidences.keys())];
  const wrong = listed.difference(truth).difference(places(label.unsure));
  const isExact = (place: string): boolean => confidences.get(place) === "exact";
  const f1 = f1Of(label, listed);
  if (flags.list && f1 < 1) {
    const shown = (place: string): string => {
      const [file = "", line] = place.split(":");
      return `${place} ${readFileSync(join(root, file), "utf8").split("\n")[Number(line) - 1]?.trim().slice(0, 110)}`;
    };
    console.log(`${label.kind} ${label.name} ${label.file}:${label.line} F1 ${f1.toFixed(2)}`);
    for (const place of [...truth.difference(listed)].slice(0, 3)) console.log(`  missed ${shown(place)}`);
    for (const place of [...wrong].slice(0, 3)) console.log(`  wrong, ${confidences.get(place)} ${shown(place)}`);
    if (listed.size === 0) console.log(`  ${reply.replaceAll("\n", " ").slice(0, 60)}`);
  }
  const exactWrong = [...wrong].filter(isExact).length;
  const exact = [...listed.intersection(truth)].filter(isExact).length + exactWrong;
  return { kind: label.kind, f1, peerF1: peer && f1Of(label, peer), exact, exactWrong };
}

async function scoreRepository(name: string, scratch: string): Promise<Score[]> {
  const root = checkouts.map((folder) => join(folder, name)).find((path) => existsSync(path));
  if (!root) throw new Error(`No checkout of ${name}.`);
  const lines = readFileSync(join(labelsFolder as string, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  const labels = lines.map((line): Label => JSON.parse(line));
  const peer = flags.codegraph ? codegraphCallers(flags.codegraph, root, scratch, labels) : [];
  const config = join(scratch, "config.json");
  // Accuracy is measured here, not speed.
  writeFileSync(config, JSON.stringify({ limits: { call_ms: 55_000, index_wait_ms: 55_000, parse_ms: 55_000 } }));
  const lens = await startServer([LENS, "mcp", root], { HOME: scratch, PROJECTS_MCP_CONFIG: config });
  const scores: Score[] = [];
  for (const [at, label] of labels.entries()) scores.push(await score(lens, root, label, peer[at]));
  await lens.close();
  return scores;
}

/** Prints a row, and returns whether it meets every target. */
function report(name: string, scores: Score[]): boolean {
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const mean = (kind: Label["kind"], key: "f1" | "peerF1"): number => {
    const values = scores.flatMap((found) => (found.kind === kind ? (found[key] ?? []) : []));
    return sum(values) / values.length;
  };
  const exact = sum(scores.map((found) => found.exact));
  const right = exact - sum(scores.map((found) => found.exactWrong));
  const means = [mean("unique", "f1"), mean("shared", "f1"), mean("unique", "peerF1"), mean("shared", "peerF1")];
  const cells = means.map((value) => (Number.isNaN(value) ? "" : value.toFixed(3)));
  console.log(`| ${[name, scores.length, ...cells, `${right} of ${exact}`].join(" | ")} |`);
  return (
    mean("unique", "f1") >= TARGETS.unique && mean("shared", "f1") >= TARGETS.shared && right >= exact * TARGETS.exact
  );
}

const scratch = mkdtempSync(join(tmpdir(), "lens-callers-"));
const repositories: { name: string }[] = JSON.parse(readFileSync(join(labelsFolder, "repos.json"), "utf8"));
const results = new Map<string, Score[]>();
try {
  for (const { name } of repositories) {
    if (!flags.only || flags.only === name) results.set(name, await scoreRepository(name, scratch));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
console.log(
  "| Repository | Functions | F1, unique | F1, shared | codegraph, unique | codegraph, shared | `exact` rows right |",
);
console.log("|---|---|---|---|---|---|---|");
for (const [name, scores] of results) report(name, scores);
process.exitCode = report("All", [...results.values()].flat()) ? 0 : 1;
