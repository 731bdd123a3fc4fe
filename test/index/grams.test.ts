import { expect, test } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { RG } from "../../scripts/bench/harness.ts";
import { filesThatMayMatch } from "../../src/index/grams/narrow.ts";
import { gramsOf, signatureOf } from "../../src/index/grams/signature.ts";
import { hangingRipgrep } from "../support/hanging-rg.ts";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace, TOKENS } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";
import { builtCache, filler, isolated, openWorkspace, until } from "./support.ts";

const WORDS = [
  "order",
  "Order",
  "total",
  "tötal",
  "TÖTAL",
  "ſtraße",
  "STRASSE",
  "\u212aelvin",
  "kelvin",
  "заказ",
  "ЗАКАЗ",
  "注文",
  "a.b(c)",
  "x-y_z",
  " ",
  "\t",
  "42",
];
const word = fc.constantFrom(...WORDS);
const text = fc
  .array(fc.array(word, { maxLength: 4 }), { maxLength: 3 })
  .map((lines) => lines.map((line) => `${line.join("")}\n`).join(""));
const literal = word.map((each) => each.replace(/[.()]/g, "\\$&"));
const { pattern } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 2 },
    literal,
    literal,
    fc.constantFrom(
      ".",
      "\\w",
      "\\b",
      "^",
      "[Oo]rder",
      "[^a]",
      "[a-z]",
      "[[:alpha:]]",
      "[]o]rder",
      "\\x6frder",
      "\\U0000006frder",
      "(?i)",
      "\\b{start}",
      "\\p{L}",
    ),
    fc.tuple(fc.constantFrom("(", "(?:", "(?i:"), tie("pattern")).map(([open, inside]) => `${open}${inside})`),
  ),
  piece: fc
    .tuple(tie("atom"), fc.constantFrom("", "", "", "?", "*", "+", "{0,2}", "{1,}", "+?"))
    .map((parts) => parts.join("")),
  pattern: fc
    .array(fc.array(tie("piece"), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((options) => options.map((parts) => parts.join("")).join("|")),
}));

test("for any pattern and edits, an indexed search finds what ripgrep does", async () => {
  const files = Object.fromEntries(
    (await fc.sample(text, { seed: 1, numRuns: 150 })).map((each, n) => [`f${n}.txt`, each]),
  );
  const root = makeWorkspace({ app: files });
  const cache = await builtCache(root);
  await using server = await connect(root, isolated({ cache }));
  await using workspace = openWorkspace(root, { cache });
  const project = await workspace.project("app");
  let narrowed = 0;
  const edit = fc.option(fc.tuple(fc.nat(160), text), { freq: 2 });
  const property = fc.asyncProperty(pattern, fc.boolean(), edit, async (query, ignore_case, edit) => {
    const rg = Bun.spawnSync([RG, "-l", ...(ignore_case ? ["-i"] : []), "-e", query, "."], { cwd: project.path });
    fc.pre(rg.exitCode !== 2);
    const found = await server.json("search", { query, ignore_case, project: "app", limit: 500 });
    expect(found.results.map(({ file }) => file)).toEqual((rg.stdout.toString().match(/f\d+\.txt/g) ?? []).sort());
    const [set] = await filesThatMayMatch(workspace.newJob(), workspace, [{ project }], [query]);
    if (!set || set.files?.length < 100) narrowed++;
    if (edit?.[0] % 4 === 0) writeFileSync(join(project.path, `f${edit[0]}.txt`), edit[1]);
  });
  await fc.assert(property, { seed: 17, numRuns: 300, endOnFailure: true });
  expect(narrowed).toBeGreaterThan(50);
});

test("files in other encodings, oversized ones and dot-files are found through the index", async () => {
  const root = makeWorkspace({
    app: {
      "latin1.txt": Buffer.from("die größe\r\n", "latin1"),
      "utf16.txt": Buffer.from("\ufeffdie größe\r\n", "utf16le"),
      "large.txt": `${"x".repeat(2000)} größe\n`,
      ".hidden/a.txt": "größe\n",
    },
  });
  const limits = { gram_file_bytes: 1000 };
  const options = isolated({ limits, cache: await builtCache(root, { limits }) });
  expect(
    call(root, "search", { query: "GRÖßE$", ignore_case: true, hidden: true, scope: "all" }, options).files_matched,
  ).toBe(4);
});

test("a server indexes what it searches, and a damaged index changes no answer", async () => {
  const root = makeWorkspace({ app: filler(150) });
  const options = isolated();
  await Bun.sleep(70);
  await using server = await connect(root, options);
  await server.text("search", { query: "filler_77", scope: "all" });
  const stored = () => readdirSync(options.cache, { recursive: true }).find((path) => path.endsWith(".grams"));
  await until(stored);
  const withoutRipgrep = { ...options, env: { ...options.env, ...hangingRipgrep().env } };
  expect(call(root, "search", { query: "absent_everywhere", scope: "all" }, withoutRipgrep).partial).toBeUndefined();
  const path = join(options.cache, stored());
  writeFiles("/", { [path]: readFileSync(path).fill(0, 6000, 7000) });
  expect(call(root, "search", { query: "filler_\\d+", scope: "all", limit: 500 }, options).files_matched).toBe(150);
});

test("a token leaves no trace in a signature", () => {
  const [one, other] = [TOKENS.github, TOKENS.aws].map((token) => signatureOf(Buffer.from(`key = "${token}"\n`)));
  expect([one, gramsOf("key = ").length]).toEqual([other, 3]);
});
