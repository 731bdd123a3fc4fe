// One step past each end of an endpoint: what its handler calls, and what calls the function that makes the request.
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { localCallees } from "../graph/trace/local-callees.ts";
import { traceFrom } from "../graph/trace/trace.ts";
import { openIndex } from "../index/open-index.ts";
import { isCallable } from "../languages/shared/facts.ts";
import { roleOf } from "../syntax/file-role.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Site } from "./site.ts";

/** Each as `path:line name`, in the site's project. They are a hint, so a call that is short of time goes without. */
export async function neighboursOf(
  job: Job,
  workspace: Workspace,
  { role, kind, project, path, line, symbol }: Site,
): Promise<string[]> {
  if (kind === "env" || !symbol || !isCallable(symbol.definition) || job.isHalfSpent) return [];
  try {
    if (role === "server") {
      // The function that declares a route whose handler is written in place also declares the others.
      if (symbol.path === path && symbol.definition.line < line && line <= symbol.definition.end) return [];
      const index = await openIndex(job, workspace, project);
      const callees = await localCallees(job, workspace, index, [symbol]);
      // Helpers beside the handler are seen by whoever reads it.
      const elsewhere = callees.filter((callee) => callee.path !== symbol.path && isCallable(callee.definition));
      // The handler's own work has few users, and logging and errors have many.
      const users = new Map(
        elsewhere.map((callee) => [callee, index.filesMentioning(callee.definition.shortName).length]),
      );
      elsewhere.sort((a, b) => (users.get(a) ?? 0) - (users.get(b) ?? 0));
      return [
        ...new Set(elsewhere.map((callee) => `${callee.path}:${callee.definition.line} ${callee.definition.name}`)),
      ];
    }
    const target = { project, path: symbol.path, definitions: [symbol.definition] as [typeof symbol.definition] };
    const { rows, unlisted = [] } = await traceFrom(job, workspace, [target], {});
    return [...rows, ...unlisted]
      .filter((row) => row.project.path === project.path && roleOf(row.file) !== "test")
      .map(({ file, line, definition, confidence }) =>
        [`${file}:${line}`, definition?.name, confidence === "name" && "[name]"].filter(Boolean).join(" "),
      );
  } catch (error) {
    job.throwIfCancelled();
    if (!(error instanceof LensError)) throw error;
    return [];
  }
}
