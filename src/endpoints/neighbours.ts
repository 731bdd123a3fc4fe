// One step past each end of an endpoint: what its handler calls, and what calls the function that makes the request.
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { localCallees } from "../graph/trace/local-callees.ts";
import { traceFrom } from "../graph/trace/trace.ts";
import { openIndex } from "../index/open-index.ts";
import { isCallable } from "../languages/shared/facts.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Site } from "./site.ts";

/** Each as `path:line name`, in the site's project. They are a hint, so a call that is short of time goes without. */
export async function neighboursOf(
  job: Job,
  workspace: Workspace,
  { role, kind, project, symbol }: Site,
): Promise<string[]> {
  if (kind === "env" || !symbol || !isCallable(symbol.definition) || job.isHalfSpent) return [];
  try {
    if (role === "server") {
      const callees = await localCallees(job, workspace, await openIndex(job, workspace, project), [symbol]);
      // Helpers beside the handler are seen by whoever reads it.
      const elsewhere = callees.filter(({ path, definition }) => path !== symbol.path && isCallable(definition));
      return [...new Set(elsewhere.map(({ path, definition }) => `${path}:${definition.line} ${definition.name}`))];
    }
    const target = { project, path: symbol.path, definitions: [symbol.definition] as [typeof symbol.definition] };
    const { rows } = await traceFrom(job, workspace, [target], { tests: false });
    return rows
      .filter((row) => row.project.path === project.path)
      .map(({ file, line, definition }) => `${file}:${line} ${definition?.name ?? ""}`.trim());
  } catch (error) {
    job.throwIfCancelled();
    if (!(error instanceof LensError)) throw error;
    return [];
  }
}
