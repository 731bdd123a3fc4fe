// Deletes what `insight unused` lists, runs a compiler or the tests, and counts the deleted names that they then miss.
// Usage: bun scripts/verify/unused.ts <a checkout that may be edited> <command>...
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extractFacts } from "../../src/syntax/extract.ts";
import { unusedSections } from "./unused-rows.ts";

const RIGHT_SHARE = 0.95;
const [root = "", ...command] = process.argv.slice(2);

/** The lines of the checker's output, by their text without positions, durations and addresses. */
function check(): Map<string, string> {
  const { stdout, stderr } = Bun.spawnSync(command, { cwd: root });
  return new Map(
    `${stdout}\n${stderr}`.split("\n").map((line) => [line.replace(/[:(]\d+[:,]\d+|[\d.]+s\b|0x[\da-f]+/g, ""), line]),
  );
}

const originals = new Map<string, string>();
function edit(file: string, change: (text: string) => string): boolean {
  const text = readFileSync(join(root, file), "utf8");
  originals.getOrInsert(file, text);
  writeFileSync(join(root, file), change(text));
  return change(text) !== text;
}

/** Removes a deleted name from the imports, exports and labels of a file. A real use of it then fails in turn. */
function withoutBindings(text: string, name: string): string {
  const word = RegExp.escape(name);
  return text
    .replace(new RegExp(String.raw`^export default ${word};?$|^${word}\.displayName =\s*.*`, "gm"), "")
    .replace(/^(?:im|ex)port\s+(?:type\s+)?(?:\w+, )?\{[^}]*\}/gm, (list) =>
      list.replace(
        new RegExp(String.raw`(?<=[{,]\s*)(?:type )?(?:default as )?${word}(?: as \w+)?\s*(?:,|(?=\}))`),
        "",
      ),
    );
}

const rows = unusedSections(root)[0]?.rows ?? [];

const before = check();
for (const [file, own] of Map.groupBy(rows, ([path]) => path)) {
  const { definitions } = await extractFacts(file, readFileSync(join(root, file), "utf8"), { deadlineMs: 60_000 });
  // A type's row stands for its methods too, which Go declares apart from it.
  const dead = definitions.filter(({ line, name, parent }) =>
    own.some((row) => (row[1] === line && row[3] === name) || (parent < 0 && name.startsWith(`${row[3]}.`))),
  );
  const isDead = (at: number): boolean => dead.some(({ start, end }) => start <= at + 1 && at < end);
  // A Python class that loses its last method still needs a body.
  const remainsOf = (code: string, at: number): string =>
    file.endsWith(".py") && dead.some(({ line }) => line === at + 1) ? code.replace(/\S.*/, "pass") : "";
  edit(file, (text) => {
    const rest = text
      .split("\n")
      .map((code, at) => (isDead(at) ? remainsOf(code, at) : code))
      .join("\n");
    const left = dead.reduce((code, { name }) => withoutBindings(code, name), rest);
    // A module that loses its last export stays a module.
    return /\.tsx?$/.test(file) && /^export\b/m.test(text) ? `${left}\nexport {};\n` : left;
  });
}
const newLines = (): string[] => [...check()].flatMap(([key, line]) => (before.has(key) ? [] : line));
let faults = newLines();
for (let round = 0; round < 4; round++) {
  const edited = faults.filter((fault) => {
    const [, file, line, name] = /^(.+?)\((\d+),\d+\): .*no exported member (?:named )?'(\w+)'/.exec(fault) ?? [];
    if (!file || !name) return false;
    return edit(file, (text) => {
      const alias = /\bdefault as (\w+)/.exec(text.split("\n")[Number(line) - 1] ?? "")?.[1];
      return withoutBindings(text, name === "default" ? (alias ?? name) : name);
    });
  });
  if (edited.length === 0) break;
  faults = newLines();
}
// An import that is left over names what was deleted, but did not use it.
faults = faults.filter(
  (line) =>
    !/imported (?:and not used|but unused|as \w+ and not used)|is declared but|All imports in import declaration are unused|^# /.test(
      line,
    ),
);
for (const [file, text] of originals) writeFileSync(join(root, file), text);

const wrong = rows.filter(([, , , name]) =>
  faults.some((line) => line.split(/\W+/).includes(name.split(".").at(-1) as string)),
);
for (const line of faults.slice(0, 10)) console.log(`  ${line.slice(0, 200)}`);
console.log(`${rows.length - wrong.length} of ${rows.length} rows are right; ${faults.length} new lines of output.`);
for (const row of wrong) console.log(`  wrong: ${row.join(" ")}`);
// A test may fail without naming what it missed.
const isUnexplained = faults.length > 0 && wrong.length === 0;
if (isUnexplained) console.log("  The new output names no row: read it.");
process.exitCode = !isUnexplained && wrong.length <= rows.length * (1 - RIGHT_SHARE) ? 0 : 1;
