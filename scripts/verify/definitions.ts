// Compares our definitions with the functions, methods and types that universal-ctags finds.
// Usage: bun scripts/verify/definitions.ts [--list=missed,extra,errors,skipped] [--language=<id>] <repository>...
// CTAGS names the executable. Exits 1 if any language is below the target.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { DEFAULT_LIMITS } from "../../src/base/limits.ts";
import { decodeText, isBinary, normalizeLineEnds } from "../../src/base/text.ts";
import { extractFacts } from "../../src/syntax/extract.ts";
import type { Definition } from "../../src/syntax/facts.ts";
import { languageOf } from "../../src/syntax/languages/index.ts";
import { skipReason } from "../../src/syntax/skip.ts";

const TARGET = 0.99;
const COMPARED_KINDS = new Set(["function", "method", "class", "interface", "type", "enum"]);
const CTAGS_KINDS = new Set(
  "function func method methodSpec singletonMethod generator getter setter class struct union interface trait protocol enum typedef typealias talias type record annotation object table view procedure".split(
    " ",
  ),
);
/** Kinds whose meaning depends on the language. */
const CTAGS_OWN_KINDS = new Set(["Python member", "TypeScript alias", "Ruby module", "Elixir module", "Elixir macro"]);

interface Tag {
  name: string;
  path: string;
  line: number;
  kind: string;
  language: string;
  extras?: string;
}

const newTally = () => ({ files: 0, withErrors: 0, ours: 0, theirs: 0, found: 0, bytes: 0, ms: 0 });
type Tally = ReturnType<typeof newTally>;

const { values: options, positionals: repositories } = parseArgs({
  options: { list: { type: "string", default: "" }, language: { type: "string" } },
  allowPositionals: true,
});

function list(what: string, line: string): void {
  if (options.list.split(",").includes(what)) console.log(`${what} ${line.slice(0, 240)}`);
}

function output(command: string[], cwd: string, stdin?: string): string {
  const result = Bun.spawnSync(command, { cwd, stdin: stdin === undefined ? "ignore" : Buffer.from(stdin) });
  if (!result.success) throw new Error(`${command[0]} failed: ${result.stderr}`);
  return result.stdout.toString();
}

function tagsByFile(repository: string, paths: string[]): Map<string, Tag[]> {
  const command = [
    process.env.CTAGS ?? "ctags",
    "--options=NONE",
    "--output-format=json",
    "--fields=NFnKlE",
    "-L",
    "-",
  ];
  const tags = output(command, repository, paths.join("\n"))
    .split("\n")
    .filter((line) => line !== "")
    .map((line) => JSON.parse(line) as Tag)
    .filter(({ kind, language }) => CTAGS_KINDS.has(kind) || CTAGS_OWN_KINDS.has(`${language} ${kind}`))
    .filter(({ name, extras }) => !extras?.includes("anonymous") && !/^(?:__anon|anonymous|<lambda>)/i.test(name));
  return Map.groupBy(tags, ({ path }) => path);
}

/** The two tools differ in how they space an operator and how much of a dotted name they keep. */
function agree(tag: Tag, definition: Definition): boolean {
  const bare = (name: string): string => name.replace(/^operator\b|[\s`]/g, "").replace(/^.+[.:](?=\w)|^~(?=\w)/, "");
  return tag.line === definition.line && bare(tag.name) === bare(definition.shortName);
}

async function compareFile(file: string, tags: Tag[], tallies: Map<string, Tally>): Promise<void> {
  const bytes = readFileSync(file);
  const text = normalizeLineEnds(decodeText(bytes));
  const skipped =
    isBinary(bytes) || bytes.length > DEFAULT_LIMITS.parse_bytes ? "binary or large" : skipReason(file, text);
  if (skipped) return list("skipped", `${file}: ${skipped}`);

  const began = performance.now();
  const { language, definitions, hasErrors } = await extractFacts(file, text, { deadlineMs: DEFAULT_LIMITS.parse_ms });
  const tally = tallies.getOrInsertComputed(language, newTally);
  tally.ms += performance.now() - began;
  const ours = definitions.filter(({ kind }) => COMPARED_KINDS.has(kind));
  const missed = tags.filter((tag) => !definitions.some((definition) => agree(tag, definition)));
  tally.files++;
  tally.bytes += bytes.length;
  tally.withErrors += Number(hasErrors);
  tally.ours += ours.length;
  tally.theirs += tags.length;
  tally.found += tags.length - missed.length;

  const lines = text.split("\n");
  if (hasErrors) list("errors", file);
  for (const { line, kind, name } of missed)
    list("missed", `${file}:${line} ${kind} ${name} | ${lines[line - 1]?.trim()}`);
  for (const extra of ours.filter((definition) => !tags.some((tag) => agree(tag, definition)))) {
    list("extra", `${file}:${extra.line} ${extra.kind} ${extra.name} | ${extra.signature}`);
  }
}

async function compareRepository(repository: string): Promise<Map<string, Tally>> {
  const paths = output(["git", "ls-files", "--stage", "-z"], repository)
    .split("\0")
    .filter((entry) => entry.startsWith("100"))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1))
    .filter((path) => ![undefined, "markdown"].includes(languageOf(path)?.id))
    .filter((path) => !options.language || options.language.split(",").includes(languageOf(path)?.id ?? ""));
  const tags = tagsByFile(repository, paths);
  const tallies = new Map<string, Tally>();
  for (const path of paths) await compareFile(join(repository, path), tags.get(path) ?? [], tallies);
  return tallies;
}

const rows = [["repository", "language", "files", "with errors", "ours", "ctags", "found", "share", "MB/s"]];
for (const repository of repositories) {
  for (const [language, { files, withErrors, ours, theirs, found, bytes, ms }] of await compareRepository(repository)) {
    const share = theirs > 0 ? `${((100 * found) / theirs).toFixed(2)}%` : "-";
    const speed = (bytes / ms / 1000).toFixed(1);
    rows.push([basename(repository), language, files, withErrors, ours, theirs, found, share, speed].map(String));
    if (found < TARGET * theirs) process.exitCode = 1;
  }
}
for (const row of rows) console.log(row.map((cell, at) => (at < 2 ? cell.padEnd(18) : cell.padStart(12))).join(""));
