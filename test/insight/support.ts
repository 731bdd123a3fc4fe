import { invoke } from "../../src/tools/framework/invoke.ts";
import { insight } from "../../src/tools/insight.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { scratchDir } from "../support/scratch.ts";

/** A report as `{section: rows, partial}`. */
export const bySection = ({ sections, partial }) => ({
  ...Object.fromEntries(sections.map(({ name, rows }) => [name, rows])),
  partial,
});

/** The tool in this process, for the many cases that differ only in a project's files. */
export function insightOn(root) {
  const home = scratchDir({ "config.json": '{"limits":{"index_wait_ms":15000}}' });
  const env = {
    PROJECTS_MCP_CONFIG: `${home}/config.json`,
    PROJECT_LENS_CACHE_DIR: `${home}/cache`,
    PROJECT_LENS_DATA_DIR: `${home}/data`,
  };
  const workspace = new Workspace(loadConfig({ roots: [root], fallBackOnCwd: false, env }));
  return {
    ask: async (project, topic, args) =>
      bySection((await invoke(insight, workspace, { project, topic, ...args })).data),
    close: () => workspace.close(),
  };
}
