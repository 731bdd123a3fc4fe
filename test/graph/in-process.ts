import { modulesOf } from "../../src/graph/modules/modules.ts";
import { projectGraph } from "../../src/graph/packages/project-graph.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { environment } from "../support/lens.ts";
import { scratchDir } from "../support/scratch.ts";

/** A root with a project at each key of `{key: files}`. An object is written as JSON. */
export function writeProjects(projects) {
  const files = Object.entries(projects).flatMap(([key, own]) => [
    [`${key}/.svn/`, ""],
    ...Object.entries(own).map(([path, text]) => [
      `${key}/${path}`,
      text.constructor === Object ? JSON.stringify(text) : text,
    ]),
  ]);
  return scratchDir(Object.fromEntries(files));
}

/** The graph's engines over such a root. Hold it with `await using`. */
export function openProjects(projects, config) {
  const root = writeProjects(projects);
  const env = environment({ config });
  env.XDG_CONFIG_HOME = `${env.HOME}/.config`;
  const workspace = new Workspace(loadConfig({ roots: [root], fallBackOnCwd: false, env }));
  const modules = async (name) => {
    const job = workspace.newJob();
    return modulesOf(job, workspace, await workspace.registry.resolve(job, name));
  };
  return {
    root,
    workspace,
    modules,
    graph: (job = workspace.newJob()) => projectGraph(job, workspace),
    /** What each source means in `from`, as space-separated paths; those in another project have its name in front. */
    async resolve(name, from, sources) {
      const found = await modules(name);
      const shown = ({ project, path }) => (project.label === name ? path : `${project.label}:${path}`);
      return Object.fromEntries(sources.map((source) => [source, found.resolve(from, source).map(shown).join(" ")]));
    },
    [Symbol.asyncDispose]: () => workspace.close(),
  };
}
