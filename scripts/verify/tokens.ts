// Compares the token estimate with o200k, file by file.
//
//   bun scripts/verify/tokens.ts <checkout>...
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { estimateTokens } from "../../src/base/tokens.ts";
import { languageOf } from "../../src/languages/index.ts";
import { median, output, tokensOf } from "../bench/harness.ts";

const TOLERANCE = 0.15;
/** About as much as one reply shows. */
const SAMPLE_LENGTH = { least: 1000, most: 8000 };
const FEWEST_FILES = 10;

const ratios = new Map<string, number[]>();
for (const checkout of process.argv.slice(2)) {
  for (const path of output(["git", "ls-files", "-z"], { cwd: checkout }).split("\0")) {
    const language = languageOf(path)?.name;
    if (!language || !statSync(join(checkout, path), { throwIfNoEntry: false })?.isFile()) continue;
    const text = readFileSync(join(checkout, path), "utf8").slice(-SAMPLE_LENGTH.most);
    if (text.length >= SAMPLE_LENGTH.least)
      ratios.getOrInsert(language, []).push(estimateTokens(text) / tokensOf(text));
  }
}

console.log("| Language | Files | Median estimate / o200k | Least | Most | Within 15% |\n|---|---|---|---|---|---|");
for (const [language, own] of [...ratios, ["All", [...ratios.values()].flat()] as const]) {
  if (own.length < FEWEST_FILES) continue;
  const within = own.filter((ratio) => Math.abs(ratio - 1) <= TOLERANCE).length / own.length;
  const figures = [median(own), Math.min(...own), Math.max(...own)].map((ratio) => ratio.toFixed(2));
  console.log(`| ${language} | ${own.length} | ${figures.join(" | ")} | ${(within * 100).toFixed(1)}% |`);
  if (within < 0.9) process.exitCode = 1;
}
