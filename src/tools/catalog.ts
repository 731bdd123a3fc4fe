import { LensError } from "../base/errors.ts";
import { didYouMean } from "../base/similarity.ts";
import { quoted } from "../base/text.ts";
import type { Config } from "../workspace/config.ts";
import { access } from "./access.ts";
import { brief } from "./brief.ts";
import { deps } from "./deps.ts";
import { endpoints } from "./endpoints.ts";
import { findProject } from "./find-project.ts";
import { findSymbol } from "./find-symbol.ts";
import type { Tool } from "./framework/define.ts";
import { git } from "./git.ts";
import { impact } from "./impact.ts";
import { insight } from "./insight.ts";
import { listFiles } from "./list-files.ts";
import { listGroups } from "./list-groups.ts";
import { listProjects } from "./list-projects.ts";
import { mapWorkspace } from "./map-workspace.ts";
import { notes } from "./notes.ts";
import { outline } from "./outline.ts";
import { projectInfo } from "./project-info.ts";
import { query } from "./query.ts";
import { readFile } from "./read-file.ts";
import { refreshRegistry } from "./refresh-registry.ts";
import { saveNote } from "./save-note.ts";
import { scaffoldProject } from "./scaffold-project.ts";
import { search } from "./search.ts";
import { status } from "./status.ts";
import { trace } from "./trace.ts";
import { writeFile } from "./write-file.ts";

/** Every tool, in the order clients list them. A definition imports its engine inside `run`, to keep start-up quick. */
export const TOOLS: readonly Tool[] = [
  mapWorkspace,
  listGroups,
  listProjects,
  findProject,
  projectInfo,
  search,
  readFile,
  listFiles,
  refreshRegistry,
  writeFile,
  scaffoldProject,
  outline,
  findSymbol,
  query,
  brief,
  git,
  trace,
  deps,
  impact,
  endpoints,
  status,
  notes,
  saveNote,
  insight,
  access,
];

export function registeredTools(config: Config): Tool[] {
  return TOOLS.filter(
    (tool) => (config.toolsets.includes(tool.toolset) || tool === access) && (tool.isEnabled?.(config) ?? true),
  );
}

export function registeredTool(config: Config, name: string): Tool {
  const tools = registeredTools(config);
  const tool = tools.find((tool) => tool.name === name);
  if (tool) return tool;
  if (TOOLS.some((tool) => tool.name === name)) {
    throw new LensError(
      `Tool ${quoted(name)} not found: it is off; see "toolsets", "allow_writes", "allow_notes" and "access" in the config.`,
    );
  }
  const names = tools.map((tool) => tool.name);
  throw new LensError(`Tool ${quoted(name)} not found.${didYouMean(name, names)} There are: ${names.join(", ")}.`);
}
