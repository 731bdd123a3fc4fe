import { Job } from "../../src/base/job.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import type { Project } from "../../src/workspace/project.ts";
import { Workspace } from "../../src/workspace/workspace.ts";

const PATIENCE_MS = 600_000;

/** One repository as a workspace, with a job that waits for the whole index. */
export async function openPatiently(repository: string): Promise<{ job: Job; workspace: Workspace; project: Project }> {
  const workspace = new Workspace(loadConfig({ roots: [repository], fallBackOnCwd: false }));
  const job = new Job({ ...workspace.config.limits, call_ms: PATIENCE_MS, index_wait_ms: PATIENCE_MS });
  return { job, workspace, project: await workspace.registry.resolve(job, repository) };
}
