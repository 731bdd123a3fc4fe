// What a search's text costs beside `rg -n --heading` for the same lines.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Bench, LENS, output, RG, tokensOf } from "../harness.ts";

const SEARCHES = 40;

export async function run(bench: Bench): Promise<void> {
  const { corpus } = bench.folders;
  const env = bench.patientEnvironment();
  output([LENS, "index", "--root", corpus], { env });
  const server = await bench.startLens(corpus, env);
  const total = { rg: 0, text: 0, bare: 0 };
  for (const project of readdirSync(corpus)) {
    const rg = (...args: string[]): string => output([RG, ...args, "."], { cwd: join(corpus, project) });
    // Names of several words, spread evenly over those that have a page of hits or less.
    const words = rg("--only-matching", "--no-filename", String.raw`\b[A-Za-z][a-z]+([A-Z_][a-z]+)+\b`).split("\n");
    const names = [...Map.groupBy(words, String)]
      .filter(([, all]) => all.length >= 3 && all.length <= 40)
      .map(([name]) => name)
      .sort();
    for (const query of names.filter((_, at) => at % Math.ceil(names.length / SEARCHES) === 0)) {
      const text = await server.call("search", { query, project, word: true, format: "text" });
      if (/^\[/m.test(text)) continue; // It folded or left out lines, so they are not the same.
      total.rg += tokensOf(rg("-n", "--heading", "-w", query).replace(/^\.\//gm, ""));
      total.text += tokensOf(text);
      total.bare += tokensOf(text.replace(/^(\d+) [^\n]*?: /gm, "$1:"));
    }
  }
  await server.close();
  for (const [measure, ours, most] of [
    ["without symbols", total.bare, 1],
    ["with symbols", total.text, 1.15],
  ] as const) {
    const peer: [string, number] = ["rg -n --heading", total.rg];
    bench.report({
      measure: `search as text, ${measure}`,
      unit: "tokens",
      ours,
      peer,
      target: [`≤ ${most}x`, ours <= most * total.rg],
    });
  }
}
