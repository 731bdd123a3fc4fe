import { groupsOf } from "../workspace/registry.ts";
import { defineTool } from "./framework/define.ts";

export const refreshRegistry = defineTool({
  name: "refresh_registry",
  toolset: "workspace",
  description: "Rescan for projects. Rarely needed: every call is fresh.",
  input: {},
  reference: "`{scanned_roots, groups, projects, duration_ms}`, all integers.",
  async run({ workspace, job }) {
    const started = performance.now();
    workspace.registry.forget();
    const projects = await workspace.registry.named(job);
    return {
      scanned_roots: workspace.config.roots.length,
      groups: groupsOf(projects).length,
      projects: projects.length,
      duration_ms: Math.round(performance.now() - started),
    };
  },
});
