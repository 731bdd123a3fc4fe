// Lists what deadcode, vulture or knip finds and `insight unused` does not. Whether such a finding is right is left to the reader.
// Usage: bun scripts/verify/unused-peers.ts <checkout> <the output of `deadcode -test ./...`, `vulture .` or `knip --reporter json`>
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Definition } from "../../src/languages/shared/facts.ts";
import { extractFacts } from "../../src/syntax/extract.ts";
import { unusedSections } from "./unused-rows.ts";

type Finding = [file: string, line: number, name: string];
type KnipNames = { name: string; line: number }[];
interface KnipReport {
  files: string[];
  issues: { file: string; exports?: KnipNames; types?: KnipNames }[];
}

const [root = "", reportPath = ""] = process.argv.slice(2);
const report = readFileSync(reportPath, "utf8");
const textOf = (file: string): string => readFileSync(join(root, file), "utf8");
const parsed = new Map<string, Promise<Definition[]>>();
const definitionsIn = (file: string): Promise<Definition[]> =>
  parsed.getOrInsertComputed(
    file,
    async () => (await extractFacts(file, textOf(file), { deadlineMs: 60_000 })).definitions,
  );

/** An unused file counts as its exports. An export that its own file uses cannot be deleted, and does not count. */
async function knipFindings({ files, issues }: KnipReport): Promise<Finding[]> {
  const found: Finding[] = [];
  for (const file of files.filter((path) => /\.[cm]?[jt]sx?$/.test(path)))
    for (const { parent, exported, line, name } of await definitionsIn(file))
      if (parent < 0 && exported) found.push([file, line, name]);
  for (const { file, exports = [], types = [] } of issues) {
    const code = textOf(file).replace(/^export (?:type )?\{[^}]*\}|.*\.displayName =.*/gm, "");
    const definitions = await definitionsIn(file);
    for (const { name } of [...exports, ...types]) {
      const isDefault = name === "default";
      const own = isDefault ? /^export default (?:async )?(?:function |class )?(\w+)/m.exec(code)?.[1] : name;
      const definition = definitions.find((each) => each.name === own);
      const rest = isDefault ? code.replace(/^export default \w+;?$/m, "") : code;
      const mentions = rest.split(/[^\w$]+/).filter((word) => word === own).length;
      if (definition && mentions === 1) found.push([file, definition.line, definition.name]);
    }
  }
  return found;
}

/** vulture's local variables, attributes and imports are no definitions that `unused` judges. */
async function lineFindings(): Promise<Finding[]> {
  const found: Finding[] = [];
  const pattern =
    /^(.+?):(\d+):(?:\d+: unreachable func: | unused (function|method|class|property|variable) ')([\w.]+)/gm;
  for (const [, file = "", line, kind, name = ""] of report.matchAll(pattern))
    if (kind !== "variable" || textOf(file).split("\n")[Number(line) - 1]?.startsWith(name))
      found.push([file, Number(line), name]);
  return found;
}

const findings = report.startsWith("{") ? await knipFindings(JSON.parse(report)) : await lineFindings();
const sections = unusedSections(root);
let listed = 0;
for (const [file, line, name] of findings) {
  const definitions = await definitionsIn(file);
  // A type's row stands for its methods.
  const owner = name.includes(".")
    ? name.split(".")[0]
    : definitions.findLast(({ kind, start, end }) => kind === "class" && start <= line && line <= end)?.name;
  const section = sections.find(({ rows }) =>
    rows.some(([path, , , own]) => path === file && [name, owner, `${owner}.${name}`].includes(own)),
  );
  if (section === sections[0]) listed++;
  else
    console.log(
      `${file}:${line} ${owner && owner !== name && !name.includes(".") ? `${owner}.` : ""}${name} ${section?.name ?? ""}`,
    );
}
console.log(`${listed} of ${findings.length} findings are among the ${sections[0]?.rows.length} rows of unused.`);
