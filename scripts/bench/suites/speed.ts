// Warm calls across the corpus.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Bench, output } from "../harness.ts";
import { measure, NAME } from "../warm-calls.ts";
import { commitEverything } from "../workspaces.ts";

const SELECTIVE = [`${NAME}\\b`, "teardown_appcontext", "RetryPolicy", "fn \\w+_timeout_ms", "class .*Serializer\\("];

export async function run(bench: Bench): Promise<void> {
  const root = bench.newFolder();
  output(["cp", "-r", bench.folders.corpus, join(root, "oss")]);
  const planted = join(root, "team2/service-42");
  mkdirSync(planted, { recursive: true });
  writeFileSync(join(planted, "entry.py"), `def ${NAME}():\n    return 42\n`);
  commitEverything(planted);
  const label = `${readdirSync(bench.folders.corpus).length} real`;
  await measure(bench, { label, root, lead: 12, selective: SELECTIVE });
}
