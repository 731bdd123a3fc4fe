// Runs suites for two executables in turns, and flags the rows in which the current one is worse.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Bench, type Figure, LENS, median, shown } from "./harness.ts";

/** Every figure is a cost: time, memory, disk or tokens. */
const MAX_RATIO = 1.1;

/** A suite's figures from a process of its own, with its table on stderr. Undefined when the suite fails. */
function figuresOf(bench: Bench, executable: string, suite: string): Figure[] | undefined {
  const { corpus, peers, labels } = bench.folders;
  const file = join(bench.newFolder(), "figures.json");
  const flags = ["--corpus", corpus, "--peers", peers, ...(labels ? ["--labels", labels] : []), "--json", file];
  console.error(`\n# ${executable}`);
  Bun.spawnSync([process.execPath, join(import.meta.dir, "main.ts"), ...flags, suite], {
    env: { ...process.env, LENS_EXECUTABLE: executable },
    stdio: ["ignore", 2, 2],
  });
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

/** Prints a table of each row's median over `rounds` runs. Returns whether every row was compared, and none is worse. */
export function isNoWorse(bench: Bench, baseline: string, suite: string, rounds: number): boolean {
  const [before, after]: [Figure[][], Figure[][]] = [[], []];
  const sides = [[baseline, before] as const, [LENS, after] as const];
  for (let round = 0; round < rounds; round++) {
    // The order alternates, so that a machine that slows down weighs on both.
    for (const [executable, runs] of round % 2 === 0 ? sides : sides.toReversed()) {
      const figures = figuresOf(bench, executable, suite);
      if (!figures) {
        console.log(`\n## ${suite}\n\nNOT COMPARED: the suite failed with ${executable}.`);
        return false;
      }
      runs.push(figures);
    }
  }
  console.log(`\n## ${suite}\n\n| Measure | Current | Baseline | Ratio | |\n|---|---|---|---|---|`);
  let worse = 0;
  // Rows are paired by position, because labels repeat, and some hold a figure.
  for (const [row, { measure, unit, isPeerAlone }] of (after[0] ?? []).entries()) {
    if (isPeerAlone) continue;
    const medianOf = (runs: Figure[][]): number => median(runs.map((figures) => (figures[row] as Figure).ours));
    const [was, is] = [medianOf(before), medianOf(after)];
    const isWorse = is > was * MAX_RATIO;
    if (isWorse) worse++;
    const cells = [measure, shown(is, unit), shown(was, unit), (is / was).toFixed(2), isWorse ? "WORSE" : ""];
    console.log(`| ${cells.join(" | ")} |`);
  }
  return worse === 0;
}
