// The questions that retrieval is scored on: a folder of labels, and commit subjects.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { languageOf } from "../../../src/languages/index.ts";
import { roleOf } from "../../../src/syntax/file-role.ts";
import { output } from "../../bench/harness.ts";

export interface Span {
  file: string;
  start: number;
  end: number;
}

export interface Case {
  query: string;
  targets: Span[];
  /** For a commit subject. */
  commit?: string;
}

export interface Labelled {
  name: string;
  /** The folder that the questions are about. */
  root: string;
  cases: Case[];
}

const CUTOFF = 10;
const CHORE =
  /^(?:chore|docs?|ci|build|tests?|style|release|revert|merge|bump|deps)\b|\b(?:typos?|lint\w*|clippy|changelog|readme|rustfmt|gofmt|bump|release|spelling|docs?|documentation|javadoc|comments?|docstrings?)\b/i;

export function readLabels(folder: string): Labelled[] {
  const repositories: { name: string; root: string }[] = JSON.parse(readFileSync(join(folder, "repos.json"), "utf8"));
  return repositories.map(({ name, root }) => {
    const lines = readFileSync(join(folder, `${name}.jsonl`), "utf8")
      .trim()
      .split("\n");
    const cases = lines
      .map((line) => JSON.parse(line))
      .map(({ q, rel, sec }) => ({ query: q, targets: [...rel, ...sec].map(spanOf) }));
    return { name, root, cases };
  });
}

function spanOf(target: string): Span {
  const [, file = target, start = 1, end = Infinity] = /^(.*):(\d+)-(\d+)$/.exec(target) ?? [];
  return { file, start: Number(start), end: Number(end) };
}

/** Recent commits of five words or more that are no chores, and change one or two source files. */
function recentSubjects(checkout: string, count: number): Case[] {
  const log = output(
    ["git", "log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%H %s", `-${count * 40}`],
    { cwd: checkout },
  );
  const isSource = (file: string): boolean => roleOf(file) === "source" && languageOf(file)?.grammar !== undefined;
  return log.split("\0").flatMap((entry): Case[] => {
    const [header = "", ...changed] = entry.trim().split("\n");
    const [commit, ...words] = header.replace(/\s*\(#\d+\)$/, "").split(" ");
    const [query, files] = [words.join(" "), changed.filter(isSource)];
    if (words.length < 5 || CHORE.test(query) || files.length < 1 || files.length > 2) return [];
    return [{ query, commit, targets: files.map(spanOf) }];
  });
}

/** Subjects to ask of the checkout as it is. The targets are the changed files, which must still exist. */
export function commitCases(checkout: string, count: number): Case[] {
  return recentSubjects(checkout, count)
    .filter(({ targets }) => targets.every(({ file }) => existsSync(join(checkout, file))))
    .slice(0, count);
}

/** Subjects to ask at each commit's parent. The targets are the lines there that the commit changed. */
export function parentCases(checkout: string, count: number): Case[] {
  return Iterator.from(recentSubjects(checkout, count))
    .map((each) => ({ ...each, targets: each.targets.flatMap(({ file }) => changedLines(checkout, each, file)) }))
    .filter(({ targets }) => targets.length > 0)
    .take(count)
    .toArray();
}

/** In the parent's numbering. An insertion marks the line above it, and a new file has no lines. */
function changedLines(checkout: string, { commit }: Case, file: string): Span[] {
  const patch = output(["git", "show", "--format=", "--no-renames", "-U0", `${commit}`, "--", file], { cwd: checkout });
  if (patch.includes("\n--- /dev/null")) return [];
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)].map(([, line, count = 1]) => {
    const start = Math.max(1, Number(line));
    return { file, start, end: start + Math.max(1, Number(count)) - 1 };
  });
}

export const overlaps = (a: Span, b: Span): boolean => a.file === b.file && a.start <= b.end && b.start <= a.end;

/** NDCG@10. A target counts at the first row that overlaps it, and a rank pays once. */
export function ndcg(rows: readonly Span[], targets: readonly Span[]): number {
  const gainOf = (ranks: Iterable<number>): number =>
    [...ranks].reduce((sum, rank) => sum + (rank >= 0 && rank < CUTOFF ? 1 / Math.log2(rank + 2) : 0), 0);
  return (
    gainOf(new Set(targets.map((target) => rows.findIndex((row) => overlaps(row, target))))) / gainOf(targets.keys())
  );
}

export const mean = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0) / values.length;
