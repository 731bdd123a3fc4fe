// Compares `search` with `syntax` to native ast-grep, by the number of hits in each file, and times both in turns.
// Usage: bun scripts/verify/shapes.ts <ast-grep> <workspace of real repositories>
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LENS, output, race, startServer } from "../bench/harness.ts";

const PATTERNS: Record<string, string[]> = {
  go: [
    "if err != nil { return $$$A }",
    "defer $A.Close()",
    "panic($A)",
    "for $K, $V := range $M { $$$B }",
    "time.Since($A) > $B",
  ],
  python: [
    "isinstance($A, str)",
    "raise ValueError($$$A)",
    "$A.get($K, None)",
    "with open($$$A) as $F: $$$B",
    "$A is not None and $B",
  ],
  typescript: [
    "JSON.parse($A)",
    "await Promise.all($A)",
    "throw new Error($A)",
    "Object.keys($A).length",
    "$A instanceof RegExp",
  ],
  rust: [
    "$A.unwrap_or_default()",
    "Box::pin($A)",
    "assert_eq!($A, 0)",
    "impl Drop for $T { $$$B }",
    "$A.lock().unwrap()",
  ],
  java: [
    "Objects.requireNonNull($A)",
    "throw new IllegalStateException($$$A);",
    "$A.isEmpty()",
    "new StringBuilder()",
    "synchronized ($A) { $$$B }",
  ],
  ruby: ["raise ArgumentError, $A", "$A.each { |$B| $$$C }", "$A.respond_to?($B)", "File.join($$$A)", "$A ||= {}"],
};

/** A pattern is selective if it matches in no more files than this. */
const SELECTIVE_FILES = 20;
const ROUNDS = 5;

const [astGrep = "", root = ""] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "lens-shapes-"));
const config = join(scratch, "config.json");
writeFileSync(config, JSON.stringify({ limits: { call_ms: 55_000, search_tokens: 1_000_000 } }));
const env = { PATH: "", HOME: scratch, PROJECTS_MCP_CONFIG: config };
output([LENS, "index", "--root", root], { env });
const lens = await startServer([LENS, "mcp", root], env);

async function ours(syntax: string, query: string): Promise<Set<string>> {
  const hits = new Set<string>();
  for (let cursor: string | undefined, isFirst = true; isFirst || cursor; isFirst = false) {
    const page = JSON.parse(
      output(
        [
          LENS,
          "call",
          "search",
          JSON.stringify({ query, syntax, scope: "all", format: "files", limit: 500, cursor }),
          "--root",
          root,
        ],
        { env },
      ),
    );
    if (/^Unfinished/.test(page.partial?.[0])) console.error(page.partial[0]);
    // ast-grep knows a language only by its extensions, and so not a Rakefile.
    for (const [project, file, count] of page.rows) if (/\.\w+$/.test(file)) hits.add(`${project}/${file} ${count}`);
    cursor = page.next_cursor;
  }
  return hits;
}

console.log(
  "| Language | Pattern | Files with hits | Files that differ | Ours, ms | ast-grep, ms | Ratio |\n|---|---|---|---|---|---|---|",
);
for (const [syntax, patterns] of Object.entries(PATTERNS)) {
  for (const query of patterns) {
    const peer = () => Bun.spawnSync([astGrep, "run", "-l", syntax, "-p", query, "--json=stream"], { cwd: root });
    const stream = peer().stdout.toString();
    const matches = stream
      .split("\n")
      .filter(Boolean)
      .map((line): { file: string; range: { start: { line: number } } } => JSON.parse(line));
    const theirs = new Set(
      [...Map.groupBy(matches, ({ file }) => file)].map(
        ([file, own]) => `${file} ${new Set(own.map(({ range }) => range.start.line)).size}`,
      ),
    );
    const ms = await race(ROUNDS, {
      own: () => lens.call("search", { query, syntax, scope: "all", format: "count" }),
      peer,
    });
    const isSlow = theirs.size <= SELECTIVE_FILES && ms.own >= ms.peer;
    const differing = [...(await ours(syntax, query)).symmetricDifference(theirs)];
    console.log(
      `| ${syntax} | \`${query.replaceAll("|", "\\|")}\` | ${theirs.size} | ${differing.length} ${differing.slice(0, 2)} | ${ms.own.toFixed(0)} | ${ms.peer.toFixed(0)} | ${(ms.own / ms.peer).toFixed(2)}${isSlow ? " MISSED" : ""} |`,
    );
    if (differing.length > 0 || isSlow) process.exitCode = 1;
  }
}
await lens.close();
rmSync(scratch, { recursive: true, force: true });
