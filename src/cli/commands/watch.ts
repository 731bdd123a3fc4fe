import { LensError } from "../../base/errors.ts";
import { terminationSignal } from "../../base/lifecycle.ts";
import { counted, quoted } from "../../base/text.ts";
import { Indexer } from "../../index/indexer.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Command, EXIT, type Invocation, valuesOf } from "../command.ts";
import { ProgressBar, SELECTION_ARGS, selectedProjects } from "../indexing.ts";

const DEFAULT_SECONDS = 1;
const MAX_SECONDS = 24 * 60 * 60;
/**
 * The pause between passes is at least this many times an idle pass's duration, to cap the load on a large workspace.
 */
const REST_FACTOR = 20;

export const command: Command = {
  args: {
    ...SELECTION_ARGS,
    interval: { type: "string", valueHint: "seconds", description: "Between checks", default: `${DEFAULT_SECONDS}` },
  },
  variadic: true,
  examples: ["watch", "watch billing --interval 10"],
  async run(invocation) {
    const intervalMs = secondsFrom(valuesOf(invocation.flags, "interval").at(-1)) * 1000;
    const workspace = await invocation.openWorkspace({ isServer: true });
    await Promise.race([terminationSignal(), keepIndexing(workspace, invocation, intervalMs)]);
    return EXIT.found;
  },
};

function secondsFrom(given: string | undefined): number {
  const seconds = Number(given ?? DEFAULT_SECONDS);
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  throw new LensError(`Invalid --interval ${quoted(given ?? "")}; give a number of seconds, up to ${MAX_SECONDS}.`);
}

/** Repeats the check that every call makes. */
async function keepIndexing(workspace: Workspace, invocation: Invocation, intervalMs: number): Promise<never> {
  const { out } = invocation;
  const indexer = workspace.use(Indexer);
  const bar = new ProgressBar();
  const noted = new Set<string>();
  for (let pass = 0; ; pass++) {
    const { projects, notes } = await selectedProjects(workspace, invocation);
    let idleMs = 0;
    for (const project of projects) {
      const began = performance.now();
      const { updated, partial } = await indexer.build(project, (progress) => bar.update(progress));
      bar.clear();
      notes.push(...partial);
      if (updated === 0) idleMs += performance.now() - began;
      else out.line([project.label, "cyan"], `\t${counted(updated, "file")} updated`);
      out.flush();
    }
    if (pass === 0) notes.push(`watching ${counted(projects.length, "project")}; Ctrl-C stops`);
    for (const note of new Set(notes).difference(noted)) {
      noted.add(note);
      out.note(note);
    }
    await Bun.sleep(Math.max(intervalMs, idleMs * REST_FACTOR));
  }
}
