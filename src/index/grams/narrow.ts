import type { Job } from "../../base/job.ts";
import type { FileSet } from "../../files/snapshot.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { GramIndexes } from "./gram-indexes.ts";
import { requiredBy } from "./required.ts";

/** The candidates for a regex: of some sets, the files in which one of the patterns could match, in any case. */
export async function filesThatMayMatch(
  job: Job,
  workspace: Workspace,
  sets: readonly FileSet[],
  patterns: readonly string[],
): Promise<readonly FileSet[]> {
  // A search asks again for its dot-files, and the same object spares that a second pass over the signatures.
  const required =
    sets.length > 0 ? job.once(requiredBy, JSON.stringify(patterns), () => requiredBy(patterns)) : undefined;
  return required ? workspace.use(GramIndexes).narrow(job, sets, required) : sets;
}
