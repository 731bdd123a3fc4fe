// Asks each fix's subject at its parent commit, and sees whether the first five rows hold a line that the fix changed.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { mean, overlaps, parentCases } from "../../verify/retrieval/cases.ts";
import { spansIn } from "../../verify/retrieval/searchers.ts";
import { type Bench, median, output, tokensOf } from "../harness.ts";

const CASES = 40;
const ROWS = 5;

export async function run(bench: Bench): Promise<void> {
  const all = { found: [] as number[], shown: [] as number[], anywhere: [] as number[], tokens: [] as number[] };
  for (const name of readdirSync(bench.folders.corpus)) {
    const root = bench.newFolder();
    const clone = join(root, name);
    output(["git", "clone", "--quiet", "--shared", join(bench.folders.corpus, name), clone]);
    const server = await bench.startLens(root, bench.patientEnvironment());
    const found: number[] = [];
    for (const { query, commit, targets } of parentCases(clone, CASES)) {
      output(["git", "checkout", "--quiet", "--force", `${commit}^`], { cwd: clone });
      await server.call("status", { project: name });
      const text = await server.call("query", { query, project: name });
      const rows = spansIn(text).map((row) => ({ ...row, isRight: targets.some((target) => overlaps(row, target)) }));
      found.push(Number(rows.slice(0, ROWS).some(({ isRight }) => isRight)));
      all.shown.push(Number(rows.slice(0, ROWS).some(({ isRight, hasLines }) => isRight && hasLines)));
      all.anywhere.push(Number(rows.some(({ isRight }) => isRight)));
      all.tokens.push(tokensOf(text));
    }
    await server.close();
    all.found.push(...found);
    bench.report({ measure: `${name}: ${found.length} fixes localised`, unit: "%", ours: mean(found) * 100 });
  }
  const [found, tokens] = [mean(all.found), median(all.tokens)];
  bench.report({
    measure: "A changed line in the first five rows",
    unit: "%",
    ours: found * 100,
    target: ["≥ 50", found >= 0.5],
  });
  bench.report({ measure: "The same, among the lines that are printed", unit: "%", ours: mean(all.shown) * 100 });
  bench.report({ measure: "A changed line in any row", unit: "%", ours: mean(all.anywhere) * 100 });
  bench.report({ measure: "The median reply", unit: "tokens", ours: tokens, target: ["< 700", tokens < 700] });
}
