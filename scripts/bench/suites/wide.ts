// Warm calls across 1,000 repositories of 200 files.
import type { Bench } from "../harness.ts";
import { measure, NAME } from "../warm-calls.ts";
import { replicatedWorkspace } from "../workspaces.ts";

export async function run(bench: Bench): Promise<void> {
  const root = bench.newFolder();
  replicatedWorkspace(root, bench.folders.corpus, 1000);
  // Every file of the corpus is copied many times, so only a planted name is rare.
  const selective = [`${NAME}\\b`, "def start_service_7\\d\\("];
  await measure(bench, { label: "200,000 files", root, lead: 100, selective });
}
