import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { IgnoreRules } from "../../src/workspace/ignore-rules.ts";
import { git, makeRepo } from "../support/git.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const PIECES = [
  ..."aAb./*?!# -é\\[]",
  "**",
  "**/",
  "/**",
  "*.b",
  "[a-b]",
  "[!a]",
  "[A-B]",
  "[]a]",
  "[[:upper:]]",
  "\r",
];
const NAMES = ["a", "A", "b", "ab", "a.b", ".b", "a.a.b", "é", "a b", "a ", "#a", "!a", "[", "]", "-", "*"];

const pattern = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));

function isIgnored(rules, path) {
  const names = path.split("/");
  return names.some((_, last) => rules.verdict(names.slice(0, last + 1).join("/"), last < names.length - 1));
}

test.each([false, true])("random rules ignore what git ignores (ignoreCase: %p)", (ignoreCase) => {
  const repo = makeRepo(scratchDir());
  const paths = NAMES.flatMap((name) => [name, `a/${name}`, `${name}/b`, `a/${name}/a.b`, `b/a/b/${name}`]);
  const check = ["-c", `core.ignoreCase=${ignoreCase}`, "check-ignore", "--no-index", "--stdin", "-z"];
  const stdin = paths.map((path) => `./${path}\0`).join("");
  const agrees = (lines) => {
    const text = lines.join("\n");
    writeFiles(repo, { ".gitignore": text });
    const rules = new IgnoreRules(text, { ignoreCase });
    const ours = paths.filter((path) => isIgnored(rules, path)).map((path) => `./${path}\0`);
    expect(ours.join("")).toBe(git(repo, check, { stdin, mayFail: true }));
  };
  fc.assert(fc.property(fc.array(pattern, { minLength: 1, maxLength: 6 }), agrees), { seed: 1, numRuns: 120 });
});

test("a verdict tells re-included from unmatched, and directories from files", () => {
  const rules = new IgnoreRules("\ufeff*.log\r\n!keep.log\nbuild/\n");
  const files = ["a.log", "x/keep.log", "build", "build/a"].map((path) => rules.verdict(path, false));
  expect(files).toEqual([true, false, undefined, undefined]);
  expect(rules.verdict("x/build", true)).toBe(true);
});

test("patterns that make a backtracking matcher hang get an answer", () => {
  const rules = new IgnoreRules(`${"**/a/".repeat(40)}?\n${"*a".repeat(40)}[b]\n`);
  expect(rules.verdict(`${"a/".repeat(200)}${"a".repeat(200)}`, false)).toBeUndefined();
  expect(rules.verdict(`${"a/".repeat(200)}x`, false)).toBe(true);
});
