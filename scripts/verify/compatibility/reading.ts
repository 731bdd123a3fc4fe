// Compares the tools that read, on clones of real repositories that both builds share.
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { run } from "./build.ts";
import {
  callsAfterEdit,
  coldCalls,
  commandLines,
  failingCalls,
  projectCalls,
  type Sample,
  sampleOf,
  workspaceCalls,
} from "./calls.ts";
import { both, type Comparison, coldAsks } from "./comparison.ts";

const GROUP = "checkouts";
const ADDED_WORD = "addedBetweenCalls";

/** Leaves a staged change, an unstaged one and an untracked file, so that status, diff and impact have work to do. */
function makeDirty({ path, files }: Sample): void {
  for (const file of files.slice(0, 2)) appendFileSync(join(path, file), "\n");
  if (files[0]) run(["git", "add", "--", files[0]], path);
  writeFileSync(join(path, "untracked.txt"), "Not committed.\n");
}

/** Moves one file's definitions down, removes another file and adds a third, under servers that have read them. */
function editWorktree({ path, files: [moved, removed] }: Sample): void {
  if (moved) writeFileSync(join(path, moved), `\n\n${readFileSync(join(path, moved), "utf8")}`);
  if (removed) rmSync(join(path, removed));
  writeFileSync(join(path, "added.py"), `def ${ADDED_WORD}():\n    return 1\n`);
}

/** The folder itself if it is a git checkout, or else the checkouts directly inside it. */
export function checkoutsIn(folder: string): string[] {
  const isCheckout = (path: string): boolean => existsSync(join(path, ".git"));
  if (isCheckout(folder)) return [folder];
  const checkouts = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name))
    .filter(isCheckout);
  if (checkouts.length === 0) throw new Error(`${folder} is not a git checkout, and holds none.`);
  return checkouts;
}

export async function compareReading(comparison: Comparison, checkouts: string[], root: string): Promise<void> {
  const paths = checkouts.map((checkout) => {
    const clone = join(root, GROUP, basename(checkout));
    run(["git", "clone", "--quiet", checkout, clone], dirname(root));
    return clone;
  });
  const builds = comparison.newBuilds();
  for (const lens of builds) lens.configure({ roots: [root] });
  const index = (): Promise<unknown> => both(builds, (lens) => lens.output(["index"]));
  await index();

  const http = await both(builds, (lens) => lens.overHttp());
  const samples: Sample[] = [];
  for (const path of paths) samples.push(await sampleOf(path, http[0]));
  const first = samples[0] as Sample;
  samples.forEach(makeDirty);
  await index();

  await comparison.calls("warm calls", http, [["status", {}], ...samples.flatMap(projectCalls), ["deps", {}]]);
  await comparison.calls("bad calls", http, failingCalls(first));
  await comparison.calls("MCP text", await both(builds, (lens) => lens.overMcp()), workspaceCalls(first, GROUP));
  await comparison.commands("command lines", builds, commandLines(first));
  await comparison.calls("cold calls", coldAsks(builds), samples.flatMap(coldCalls));
  samples.forEach(editWorktree);
  const afterEdit = samples.flatMap((sample) => callsAfterEdit(sample, ADDED_WORD));
  await comparison.calls("calls after an edit", http, afterEdit);
}
