// Counts the calls and o200k tokens of each side of a trial, by the kind of question.
// Usage: bun scripts/verify/trial.ts <questions> <log>...
// A question is a line `N. [kind] text`. A log has a line `{n, call, out}` for each call; a call that is repeated counts once.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

interface Logged {
  n: number;
  call: string;
  out: string;
}

const [questions = "", ...paths] = process.argv.slice(2);
const kinds = new Map(
  [...readFileSync(questions, "utf8").matchAll(/^(\d+)\. \[(\w+)\]/gm)].map(([, n, kind]) => [Number(n), kind]),
);
const logs = paths.map((path) => {
  const calls = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line): Logged => JSON.parse(line));
  return [...new Map(calls.map((logged) => [`${logged.n} ${logged.call}`, logged])).values()];
});

console.log(`| Kind | ${paths.map((path) => `${basename(path, ".jsonl")}: calls, tokens`).join(" | ")} |`);
for (const kind of [...new Set(kinds.values()), "all"]) {
  const cells = logs.map((log) => {
    const own = log.filter(({ n }) => kind === "all" || kinds.get(n) === kind);
    return `${own.length}, ${own.reduce((sum, { call, out }) => sum + countTokens(call) + countTokens(out), 0)}`;
  });
  console.log(`| ${kind} | ${cells.join(" | ")} |`);
}
