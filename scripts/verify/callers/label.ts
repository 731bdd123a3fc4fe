// Samples functions from what a compiler resolved, and prints their labels for callers.ts.
// Usage, in a checkout: <one of the programs beside this> | bun label.ts [--each=50] [--seed=1] [--bare] > <name>.jsonl
// `--bare` is for a language in which a call needs no parentheses.
// It reads tab-separated lines: `def name file line`, and `call name file line callee-file callee-line`.
import { parseArgs } from "node:util";
import { roleOf } from "../../../src/syntax/file-role.ts";
import { output } from "../../bench/harness.ts";
import type { Label } from "../callers.ts";

const { values: flags } = parseArgs({
  options: {
    each: { type: "string", default: "50" },
    seed: { type: "string", default: "1" },
    bare: { type: "boolean" },
  },
});
const records = [...new Set((await Bun.stdin.text()).split("\n"))].map((line) => line.split("\t"));
const definitions = records.filter(([kind]) => kind === "def");
const calls = records.filter(([kind]) => kind === "call");
const namesakes = Map.groupBy(definitions, ([, name]) => name);
const callsTo = Map.groupBy(calls, ([, , , , file, line]) => `${file}:${line}`);
const resolved = new Set(calls.map(([, name, file, line]) => `${name} ${file}:${line}`));

const siteOf = ([, , file = "", line]: string[]): Label["calls"][number] => [file, Number(line)];
/** Under another name it is an alias, or a parameter on the function's line; those are left unsure. */
const sitesOf = (name: string, file: string, line: unknown, isNamed = true): Label["calls"] =>
  (callsTo.get(`${file}:${line}`) ?? []).filter(([, called]) => (called === name) === isNamed).map(siteOf);

/** Lines that look like a use, where the compiler resolved no call: code that it did not build, a decorator, a macro. */
function unsureOf(name: string): Label["unsure"] {
  const word = RegExp.escape(name);
  const pattern = String.raw`(?<![\w$])${word}${flags.bare ? "(?!\\w)" : "\\s*(?:::)?[(<{]"}|^\s*@(?:\w+\.)*${word}\b|::${word}\b|,\s*["']${word}["']\]`;
  const lines = output(["git", "grep", "-InzP", "-e", pattern]).split("\n").filter(Boolean);
  return lines
    .map((line) => line.split("\0"))
    .filter(([file, line]) => !resolved.has(`${name} ${file}:${line}`))
    .map(([file = "", line]) => [file, Number(line)]);
}

const candidates = definitions
  .filter(([, name = "", file = "", line]) => {
    return roleOf(file) === "source" && !/^__|^constructor$/.test(name) && sitesOf(name, file, line).length > 0;
  })
  .map(([, name = "", file = "", line]) => ({
    name,
    file,
    line: Number(line),
    kind: namesakes.get(name)?.length === 1 ? "unique" : "shared",
    order: Bun.hash.xxHash32(`${file}:${line}`, Number(flags.seed)),
  }))
  .sort((a, b) => a.order - b.order);
for (const ofKind of Map.groupBy(candidates, ({ kind }) => kind).values()) {
  for (const { name, file, line, kind } of ofKind.slice(0, Number(flags.each))) {
    const unsure = [...unsureOf(name), ...sitesOf(name, file, line, false)];
    console.log(JSON.stringify({ name, file, line, kind, calls: sitesOf(name, file, line), unsure }));
  }
}
