import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { RG } from "../../scripts/bench/harness.ts";
import { patternsOf } from "../../src/search/patterns.ts";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

test("a word boundary finds the lines that it does in ripgrep, beside any letter", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "b", "é", "1", " ", "-", "注", "—"), maxLength: 5 });
  const lines = await fc.sample(line, { seed: 3, numRuns: 120 });
  const root = makeWorkspace({ app: { "a.txt": `${lines.join("\n")}\n` } });
  const piece = fc
    .tuple(
      fc.constantFrom("a", "é", "\\w", "\\d", "[a-z]", "[a-]", "[^a]", "-", " ", "(a|-)"),
      fc.constantFrom("", "", "", "?", "*", "+", "{2}", "{0,1}", "+?", "{1}*"),
    )
    .map((parts) => parts.join(""));
  const side = fc.array(piece, { maxLength: 2 }).map((parts) => parts.join(""));
  await using server = await connect(root);
  const property = fc.asyncProperty(side, side, async (before, after) => {
    const query = `${before}\\b${after}`;
    const rg = Bun.spawnSync([RG, "-n", "-e", query, `${root}/app/a.txt`]);
    const text = await server.text("search", { query, project: "app", format: "text", limit: 500 });
    expect(text.match(/^\d+:/gm)).toEqual(rg.stdout.toString().match(/^\d+:/gm));
  });
  await fc.assert(property, { seed: 5, numRuns: 120, endOnFailure: true });
});

test("wide classes find the lines that they do in ripgrep, in UTF-8 and in Latin-1", async () => {
  const linesOf = (...letters) =>
    fc.sample(fc.string({ unit: fc.constantFrom("a", "K", "1", " ", "-", ...letters), maxLength: 6 }), {
      seed: 7,
      numRuns: 150,
    });
  const [wide, latin] = [await linesOf("é", "注", "😀", "—", "\u212a"), await linesOf("é", "ß", " §")].map(
    (all) => `${all.join("\n")}\n`,
  );
  const root = makeWorkspace({
    wide: { "a.txt": wide },
    latin: { "a.txt": Buffer.from(latin, "latin1") },
    decoded: { "a.txt": latin },
  });
  const piece = fc
    .tuple(
      fc.constantFrom("a", "k", "-", ".", "\\w", "\\W", "\\S", "\\D", "[^a]", "[\\w-]", "[^\\w]", "[\\w--a]", "^", "$"),
      fc.constantFrom("", "", "", "?", "*", "+", "{2}", "{3}"),
    )
    .map((parts) => parts.join(""));
  await using server = await connect(root);
  const property = fc.asyncProperty(
    fc.array(piece, { minLength: 1, maxLength: 4 }),
    fc.boolean(),
    async (pieces, ignore_case) => {
      const query = pieces.join("");
      for (const [project, oracle] of [
        ["wide", "wide"],
        ["latin", "decoded"],
      ]) {
        const rg = Bun.spawnSync([RG, "-n", ignore_case ? "-i" : "-s", "-e", query, `${root}/${oracle}/a.txt`]);
        const text = await server.text("search", { query, project, ignore_case, format: "text", limit: 500 });
        expect(text.match(/^\d+:/gm)).toEqual(rg.stdout.toString().match(/^\d+:/gm));
      }
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 100, endOnFailure: true });
});

test("a boundary before a Latin-1 letter is found", () => {
  const root = makeWorkspace({ app: { "a.txt": Buffer.from("un été\n", "latin1") } });
  expect(call(root, "search", { query: "\\bété\\b", project: "app" }).files_matched).toBe(1);
});

test("the first pass has no Unicode boundary beside a word character", () => {
  expect(patternsOf({ query: "\\b[A-Z]\\w{40}\\b" }).raw[0].join()).not.toMatch(/\\b(?!\{)/);
});
