// Compares each function's complexity with gocyclo (Go), radon (Python) and lizard (other languages).
// Usage: bun scripts/verify/insight-complexity.ts [--list] <repository>...
// The three tools must be on PATH. Exits 1 if agreement on comparable functions is below the target in any language.
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { parseArgs } from "node:util";
import { decodeText, normalizeLineEnds } from "../../src/base/text.ts";
import { languageOf } from "../../src/languages/index.ts";
import { bareCode } from "../../src/languages/shared/bare-code.ts";
import { measureComplexity } from "../../src/syntax/complexity.ts";
import { roleOf } from "../../src/syntax/file-role.ts";

const TARGET = 0.98;

interface Theirs {
  file: string;
  line: number;
  end?: number;
  complexity: number;
}

const output = (command: string[]): string => Bun.spawnSync(command).stdout.toString();

function gocyclo(files: string[]): Theirs[] {
  return [...output(["gocyclo", ...files]).matchAll(/^(\d+) \S+ \S+ (.+):(\d+):\d+$/gm)].map(
    ([, complexity, file = "", line]) => ({
      file,
      line: Number(line),
      complexity: Number(complexity),
    }),
  );
}

function radon(files: string[]): Theirs[] {
  type Block = { type: string; lineno: number; complexity: number };
  const blocks: Record<string, Block[]> = JSON.parse(output(["radon", "cc", "--json", "--show-closures", ...files]));
  return Object.entries(blocks).flatMap(([file, found]) =>
    [found]
      .flat()
      .filter(({ type }) => type === "function" || type === "method")
      .map(({ lineno, complexity }) => ({ file, line: lineno, complexity })),
  );
}

function lizard(files: string[]): Theirs[] {
  return [...output(["lizard", "--csv", ...files]).matchAll(/^\d+,(\d+),.*@(\d+)-(\d+)@([^"]+)"/gm)].map(
    ([, complexity, line, end, file = ""]) => ({
      file,
      line: Number(line),
      end: Number(end),
      complexity: Number(complexity),
    }),
  );
}

/** Each tool, and the constructs that it defines otherwise, as docs/insight.md lists them. */
const PEERS: Record<string, [tool: (files: string[]) => Theirs[], differs?: RegExp]> = {
  ".go": [gocyclo],
  ".py": [radon, /^\s*assert\b|^( *)(?:async )?(?:for|while|except)\b.*\n(?:(?:\1 .*)?\n)*\1else:/m],
  ".c": [lizard, /^\s*#\s*(?:if|el)/m],
  ".java": [lizard],
  ".js": [lizard, /=>|\bfunction\b[\s\S]*\bfunction\b|^.*\([^)]*\w = |\{[^{}]*\w = [^{}]*\} =/],
  ".rs": [lizard, /\?|\bwhere\b/],
};

const { values, positionals } = parseArgs({ options: { list: { type: "boolean" } }, allowPositionals: true });
const sources = positionals.flatMap((repository) =>
  output(["git", "-C", repository, "ls-files", "-z"])
    .split("\0")
    .filter((path) => Object.hasOwn(PEERS, extname(path)) && roleOf(path) === "source")
    .map((path) => join(repository, path)),
);

for (const [extension, files] of Map.groupBy(sources, (path) => extname(path))) {
  const [tool, differs] = PEERS[extension] as (typeof PEERS)[string];
  const theirs = Map.groupBy(tool(files), ({ file }) => file);
  const counts = { paired: 0, equal: 0, comparable: 0, comparableEqual: 0 };
  for (const file of files) {
    const text = normalizeLineEnds(decodeText(readFileSync(file)));
    const lines = (extension === ".py" || extension === ".c" ? text : bareCode(languageOf(file), text)).split("\n");
    for (const ours of await measureComplexity(file, text, { deadlineMs: 60_000 })) {
      const peer = theirs.get(file)?.find(({ line, end = ours.end }) => line === ours.line && end === ours.end);
      if (!peer) continue;
      const isEqual = peer.complexity === ours.complexity;
      const isComparable = !differs?.test(lines.slice(ours.line - 1, ours.end).join("\n"));
      counts.paired++;
      counts.equal += Number(isEqual);
      counts.comparable += Number(isComparable);
      counts.comparableEqual += Number(isComparable && isEqual);
      if (values.list && isComparable && !isEqual)
        console.log(`${file}:${ours.line} ${ours.name}: ${ours.complexity}, not ${peer.complexity}`);
    }
  }
  console.log(
    `${extension} ${tool.name}: ${counts.equal} of ${counts.paired} equal; ${counts.comparableEqual} of ${counts.comparable} where the definitions agree`,
  );
  if (!(counts.comparableEqual / counts.comparable >= TARGET)) process.exitCode = 1;
}
