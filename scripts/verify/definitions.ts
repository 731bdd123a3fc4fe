// Compares our definitions with the functions, methods and types that universal-ctags finds.
// Usage: bun scripts/verify/definitions.ts [--list=missed,wrong,extra,errors,skipped] [--language=<id>] <repository>...
// CTAGS names the executable. Exits 1 if any language is below the target.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { DEFAULT_LIMITS } from "../../src/base/limits.ts";
import { decodeText, isBinary, normalizeLineEnds } from "../../src/base/text.ts";
import { languageOf } from "../../src/languages/index.ts";
import type { Definition } from "../../src/languages/shared/facts.ts";
import { extractFacts } from "../../src/syntax/extract.ts";
import { skipReason } from "../../src/syntax/skip.ts";

const TARGET = 0.99;
const COMPARED_KINDS = new Set(["function", "method", "class", "interface", "type", "enum"]);
const CTAGS_KINDS = new Set(
  "function func method methodSpec singletonMethod generator getter setter class struct union interface trait protocol enum typedef typealias talias type record annotation object table view procedure subroutine message service rpc implementation filter".split(
    " ",
  ),
);
/** Kinds whose meaning depends on the language. */
const CTAGS_OWN_KINDS = new Set(["Python member", "TypeScript alias", "Ruby module", "Elixir module", "Elixir macro"]);

/** Tags that are no definition, told from the text alone. They are counted apart from our misses. */
const CTAGS_ERRORS: Record<string, (name: string, line: string, above: string[]) => boolean> = {
  // `import { type A }`, a variable called `type`, and the `extends` line of an interface
  TypeScript: (name, line) =>
    /^import\b|^export \{|^(?:type \w+(?: as \w+)?,?|\} from .*|extends .*)$/.test(line) ||
    (/\btype (?:instanceof|satisfies|as|in)\b/.test(line) && !line.includes(`type ${name} =`)),
  // Parameters of lambdas, variables of loops, and the name that a companion object has by default
  Kotlin: (name, line) =>
    !new RegExp(`\\b(?:fun|class|interface|object|typealias)\\b[^(={]*${RegExp.escape(name)}`).test(line),
  // Any assignment on a line that holds the word "function"
  Lua: (name, line) =>
    !new RegExp(`function\\s+[\\w.:]*${RegExp.escape(name)}\\s*\\(|${RegExp.escape(name)}\\s*=\\s*function\\b`).test(
      line,
    ) || name.includes("]"),
  // A variable that holds an anonymous class, and the receiver in `def object.name`
  Ruby: (name, line) =>
    /^[a-z_]/.test(name) && (/= *(?:Class|Module)\.new\b/.test(line) || line.includes(`def ${name}.`)),
  // Examples inside a documentation string
  Elixir: (_name, _line, above) => above.join("\n").split('"""').length % 2 === 0,
  // The keyword before a pattern synonym
  Haskell: (name) => name === "pattern",
  // `let ()`, extensions such as `let%test`, the keyword `nonrec`, and constraints on a module's types
  OCaml: (name, line) => /^(?:\(\)|%|nonrec)$/.test(name) || /\b(?:with|and) type\b/.test(line),
  // A forward declaration, the last member of an `NS_ENUM` or parameter of a block taken for the type's name, and a macro
  ObjectiveC: (name, line) =>
    /^@(?:protocol|class) [\w, ]+;|^};$/.test(line) ||
    (/^typedef .*\(\^/.test(line) && !line.includes(`^${name})`)) ||
    /^NS_[A-Z_]+$/.test(name),
  // `using A = B.C;`
  "C#": (_, line) => /^(?:global )?using \w+ =/.test(line),
};

interface Tag {
  name: string;
  path: string;
  line: number;
  kind: string;
  language: string;
  extras?: string;
}

const newTally = () => ({ files: 0, withErrors: 0, ours: 0, theirs: 0, wrong: 0, found: 0, bytes: 0, ms: 0 });
type Tally = ReturnType<typeof newTally>;

const { values: options, positionals: repositories } = parseArgs({
  options: { list: { type: "string", default: "" }, language: { type: "string" } },
  allowPositionals: true,
});

/** ctags names a method by its whole selector, and keeps a constructor's type parameters and an operator's quotes. */
const plainName = ({ name, language }: Tag): string =>
  /^(?:ObjectiveC|Julia|R)$/.test(language) ? name.replace(/(?<=\w):.*|\{.*|"/g, "") : name;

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
    .map((tag) => ({ ...tag, name: plainName(tag) }))
    .filter(({ kind, language }) => CTAGS_KINDS.has(kind) || CTAGS_OWN_KINDS.has(`${language} ${kind}`))
    .filter(({ name, extras }) => !extras?.includes("anonymous") && !/^(?:__anon|anonymous|<lambda>)/i.test(name));
  return Map.groupBy(tags, ({ path }) => path);
}

/** The two tools differ in how they space an operator and how much of a dotted name they keep. */
function agree(tag: Tag, definition: Definition): boolean {
  const bare = (name: string): string => name.replace(/^operator\b|[\s`]/g, "").replace(/^.+[.:](?=\w)|^~(?=\w)/, "");
  // A Haskell function is one definition to us, and a tag for each equation to ctags.
  const lastLine = /Haskell|ObjectiveC/.test(tag.language) ? definition.end : definition.line;
  return tag.line >= definition.line && tag.line <= lastLine && bare(tag.name) === bare(definition.shortName);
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
  const lines = text.split("\n").map((line) => line.trim());
  const unmatched = tags.filter((tag) => !definitions.some((definition) => agree(tag, definition)));
  const missed = unmatched.filter(
    (tag) => !CTAGS_ERRORS[tag.language]?.(tag.name, lines[tag.line - 1] ?? "", lines.slice(0, tag.line - 1)),
  );
  tally.files++;
  tally.bytes += bytes.length;
  tally.withErrors += Number(hasErrors);
  tally.ours += ours.length;
  tally.theirs += tags.length;
  tally.wrong += unmatched.length - missed.length;
  tally.found += tags.length - unmatched.length;

  if (hasErrors) list("errors", file);
  for (const tag of unmatched) {
    list(
      missed.includes(tag) ? "missed" : "wrong",
      `${file}:${tag.line} ${tag.kind} ${tag.name} | ${lines[tag.line - 1]}`,
    );
  }
  for (const extra of ours.filter((definition) => !tags.some((tag) => agree(tag, definition)))) {
    list("extra", `${file}:${extra.line} ${extra.kind} ${extra.name} | ${extra.signature}`);
  }
}

async function compareRepository(repository: string): Promise<Map<string, Tally>> {
  const paths = output(["git", "ls-files", "--stage", "-z"], repository)
    .split("\0")
    .filter((entry) => entry.startsWith("100"))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1))
    .filter((path) => {
      // Only its content tells Objective-C from MATLAB.
      const id = languageOf(path, path.endsWith(".m") ? readFileSync(join(repository, path), "utf8") : undefined)?.id;
      return id && id !== "markdown" && (!options.language || options.language.split(",").includes(id));
    });
  const tags = tagsByFile(repository, paths);
  const tallies = new Map<string, Tally>();
  for (const path of paths) await compareFile(join(repository, path), tags.get(path) ?? [], tallies);
  return tallies;
}

const rows = [
  ["repository", "language", "files", "with errors", "ours", "ctags", "its errors", "found", "share", "MB/s"],
];
for (const repository of repositories) {
  for (const [language, { files, withErrors, ours, theirs, wrong, found, bytes, ms }] of await compareRepository(
    repository,
  )) {
    const share = theirs > wrong ? `${((100 * found) / (theirs - wrong)).toFixed(2)}%` : "-";
    const speed = (bytes / ms / 1000).toFixed(1);
    rows.push(
      [basename(repository), language, files, withErrors, ours, theirs, wrong, found, share, speed].map(String),
    );
    if (found < TARGET * (theirs - wrong)) process.exitCode = 1;
  }
}
for (const row of rows) console.log(row.map((cell, at) => (at < 2 ? cell.padEnd(24) : cell.padStart(12))).join(""));
