// Deletes what `insight unused` lists, runs a compiler or the tests, and counts the deleted names that they then miss.
// Usage: bun scripts/verify/unused.ts <a checkout that may be edited> <command>...
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extractFacts } from "../../src/syntax/extract.ts";
import { LENS, output } from "../bench/harness.ts";

const RIGHT_SHARE = 0.95;
const [root = "", ...command] = process.argv.slice(2);

function check(): Set<string> {
  const { stdout, stderr } = Bun.spawnSync(command, { cwd: root });
  return new Set(`${stdout}\n${stderr}`.split("\n").map((line) => line.replace(/[:(]\d+[:,]\d+/g, "")));
}

let report: { sections: { rows: [file: string, line: number, kind: string, name: string][] }[]; partial?: string[] };
do
  report = JSON.parse(
    output([LENS, "call", "insight", JSON.stringify({ project: root, topic: "unused", limit: 500 }), "--root", root]),
  );
while (/Call again/.test(String(report.partial)));
const rows = report.sections[0]?.rows ?? [];

const before = check();
const originals = new Map<string, string>();
for (const [file, own] of Map.groupBy(rows, ([path]) => path)) {
  const text = readFileSync(join(root, file), "utf8");
  const { definitions } = await extractFacts(file, text, { deadlineMs: 60_000 });
  const dead = definitions.filter(({ line, name }) => own.some((row) => row[1] === line && row[3] === name));
  originals.set(file, text);
  writeFileSync(
    join(root, file),
    text
      .split("\n")
      .map((code, at) => (dead.some(({ start, end }) => start <= at + 1 && at < end) ? "" : code))
      .join("\n"),
  );
}
// An import that is left over names what was deleted, but did not use it.
const faults = [...check().difference(before)].filter((line) => !/imported and not used|is declared but/.test(line));
for (const [file, text] of originals) writeFileSync(join(root, file), text);

const wrong = rows.filter(([, , , name]) =>
  faults.some((line) => line.split(/\W+/).includes(name.split(".").at(-1) as string)),
);
for (const line of faults.slice(0, 10)) console.log(`  ${line.slice(0, 200)}`);
console.log(`${rows.length - wrong.length} of ${rows.length} rows are right; ${faults.length} new lines of output.`);
process.exitCode = wrong.length <= rows.length * (1 - RIGHT_SHARE) ? 0 : 1;
