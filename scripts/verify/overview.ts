// Counts the overview's tokens, and times it with an empty cache: bun scripts/verify/overview.ts [--show] <repository>...
// Exits 1 if one reaches the budget. Whether it is right has to be judged by reading it.
import { rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer";
import { connect } from "../../test/support/lens.ts";
import { scratchDir, scratchRoot } from "../../test/support/scratch.ts";

const BUDGET_TOKENS = 800;

const { values, positionals } = parseArgs({ options: { show: { type: "boolean" } }, allowPositionals: true });
for (const project of positionals.map((path) => resolve(path))) {
  await using server = await connect(project, { env: { PROJECT_LENS_CACHE_DIR: scratchDir() } });
  const started = performance.now();
  const text = await server.text("insight", { project });
  const [ms, tokens] = [performance.now() - started, countTokens(text)];
  console.log(`${basename(project)}: ${tokens} tokens, ${ms.toFixed(0)} ms${values.show ? `\n${text}\n` : ""}`);
  if (tokens >= BUDGET_TOKENS) process.exitCode = 1;
}
rmSync(scratchRoot, { recursive: true });
