import type { Project } from "../workspace/project.ts";

/** Says which of a project's paths may have changed since it was last asked. Their stamps still decide whether they did. */
export interface ChangeSource {
  sync(project: Project): ReadonlySet<string> | "unknown";
}

export const POLLING: ChangeSource = { sync: () => "unknown" };
