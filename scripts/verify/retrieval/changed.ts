import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Definition } from "../../../src/languages/shared/facts.ts";
import { extractFacts } from "../../../src/syntax/extract.ts";
import { output } from "../../bench/harness.ts";
import type { Case, Span } from "./cases.ts";

const definitionsIn = async (file: string, text: string): Promise<Definition[]> =>
  (await extractFacts(file, text.replaceAll("\r\n", "\n"), { deadlineMs: 60_000 })).definitions;

/**
 * Where the innermost definitions that a commit changed are today. One that has members counts only up to its first,
 * or a change to a class's comment would make a hit of any of its methods.
 */
export async function changedDefinitions(checkout: string, { commit, targets }: Case): Promise<Span[]> {
  const spans: Span[] = [];
  for (const { file } of targets) {
    const git = (...args: string[]): string => output(["git", ...args], { cwd: checkout });
    const patch = git("show", "--format=", "--no-renames", "-U0", `${commit}`, "--", file);
    if (patch.includes("\n+++ /dev/null")) continue;
    const then = await definitionsIn(file, git("show", `${commit}:${file}`));
    const lines = [...patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].flatMap(([, start, count = 1]) =>
      Array.from({ length: Math.max(1, Number(count)) }, (_, offset) => Number(start) + offset),
    );
    const names = new Set(lines.map((line) => then.findLast(({ start, end }) => start <= line && line <= end)?.name));
    const now = await definitionsIn(file, readFileSync(join(checkout, file), "utf8"));
    for (const [index, { name, kind, line, start, end }] of now.entries()) {
      const member = kind === "function" || kind === "method" ? undefined : now.find(({ parent }) => parent === index);
      if (names.has(name)) spans.push({ file, start, end: member ? Math.max(line, member.start - 1) : end });
    }
  }
  return spans;
}
