// Compares the current build with an earlier one: interface.ts covers what they declare, writing.ts what they save, and
// reading.ts their data on real repositories. compare.ts has the rules. scripts/verify/compat is the entry point.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { LENS } from "../../bench/harness.ts";
import { executableOf } from "./build.ts";
import { Comparison } from "./comparison.ts";
import { compareInterfaces } from "./interface.ts";
import { Lens } from "./lens.ts";
import { checkoutsIn, compareReading } from "./reading.ts";
import { compareSaved, compareWriting, smallWorkspace } from "./writing.ts";

const USAGE = "Usage: scripts/verify/compat <commit or executable> <checkout or folder of checkouts>... [--exact]";

async function isCompatible(): Promise<boolean> {
  const { values, positionals } = parseArgs({
    options: { exact: { type: "boolean" } },
    allowPositionals: true,
  });
  const [earlier, ...folders] = positionals;
  if (!earlier || folders.length === 0) throw new Error(USAGE);
  const checkouts = folders.flatMap((folder) => checkoutsIn(resolve(folder)));

  await using cleanup = new AsyncDisposableStack();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "lens-compat-")));
  cleanup.defer(() => rmSync(scratch, { recursive: true, force: true }));
  const [before, after] = [executableOf(earlier, scratch), LENS];
  const comparison = new Comparison(() => [new Lens(before, scratch, cleanup), new Lens(after, scratch, cleanup)]);

  const small = smallWorkspace(scratch);
  const tools = await compareInterfaces(comparison, small);
  await compareSaved(comparison, small);
  await compareWriting(comparison);
  await compareReading(comparison, checkouts, join(scratch, "clones"));

  const worst = comparison.report();
  const unanswered = tools.filter((tool) => !comparison.answeredTools.has(tool));
  if (unanswered.length > 0) throw new Error(`No call of ${unanswered.join(", ")} gave data; add some to calls.ts.`);
  const passes = values.exact ? worst === "equal" : worst !== "broken";
  console.log(`\n${passes ? "Passed" : "FAILED"}: the worst verdict is "${worst}".`);
  return passes;
}

try {
  process.exit((await isCompatible()) ? 0 : 1);
} catch (error) {
  console.error((error as Error).message);
  process.exit(2);
}
